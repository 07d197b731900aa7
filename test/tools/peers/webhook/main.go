// Command webhook is what `make bench` compares Placement with: a single-process controller-runtime
// webhook that has all its data in memory, with each pod's owner already traced to its application.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

const (
	classKey  = "scheduler.cozystack.io/scheduling-class"
	scheduler = "cozystack-scheduler"
)

// world is the file that the benchmark writes. OPA gets the same one.
type world struct {
	Tenants map[string]struct {
		Class   string   `json:"class"`
		Allowed []string `json:"allowed"`
	} `json:"tenants"`
	Classes map[string]bool `json:"classes"`
	// Owners gives, by UID, the class that an owner's application names.
	Owners map[string]string `json:"owners"`
}

func (w *world) classOf(namespace string, pod *metav1.ObjectMeta) string {
	tenant := w.Tenants[namespace]
	var ofApplication string
	if len(pod.OwnerReferences) > 0 {
		ofApplication = w.Owners[string(pod.OwnerReferences[0].UID)]
	}
	for _, class := range []string{ofApplication, pod.Annotations[classKey], tenant.Class} {
		if w.Classes[class] && (class == tenant.Class || slices.Contains(tenant.Allowed, class)) {
			return class
		}
	}
	return ""
}

// The flags have the names of OPA's.
func main() {
	listen := flag.String("addr", "127.0.0.1:8443", "address to serve /usual and /tuned on")
	cert := flag.String("tls-cert-file", "", "serving certificate")
	key := flag.String("tls-private-key-file", "", "its key")
	data := flag.String("data", "", "the benchmark's world, in JSON")
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())

	var w world
	text, err := os.ReadFile(*data)
	if err == nil {
		err = json.Unmarshal(text, &w)
	}
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/usual", &admission.Webhook{Handler: admission.HandlerFunc(w.usual)})
	mux.Handle("/tuned", &admission.Webhook{Handler: admission.HandlerFunc(w.tuned)})
	server := http.Server{Addr: *listen, Handler: mux, ReadTimeout: 15 * time.Second, IdleTimeout: 2 * time.Minute}
	log.Fatal(server.ListenAndServeTLS(*cert, *key))
}
