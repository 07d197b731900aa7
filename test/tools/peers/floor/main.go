// Command floor is the least that a shim can be: it checks a review's JSON, makes one empty call to
// the command empty, and allows the pod as it is. It has no deadline, retry, metric or trace.
package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"io"
	"log"
	"net/http"
	"os"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/types/known/emptypb"
)

const allowed = `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"allowed":true}}`

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func handler(service *grpc.ClientConn) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(body)
		body.Reset()
		if _, err := body.ReadFrom(r.Body); err != nil || !jsontext.Value(body.Bytes()).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			http.Error(w, "the body is not JSON", http.StatusBadRequest)
			return
		}
		if err := service.Invoke(r.Context(), "/bench.Empty/Call", new(emptypb.Empty), new(emptypb.Empty)); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, allowed)
	}
}

func main() {
	listen := flag.String("addr", "127.0.0.1:8443", "address to serve on")
	cert := flag.String("tls-cert-file", "", "certificate, as a server and as a client")
	key := flag.String("tls-private-key-file", "", "its key")
	server := flag.String("server", "", "address of the command empty")
	caFile := flag.String("server-ca-file", "", "CAs that sign its certificate")
	flag.Parse()

	pair, pairErr := tls.LoadX509KeyPair(*cert, *key)
	ca, caErr := os.ReadFile(*caFile)
	config := &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(ca)
	service, dialErr := grpc.NewClient(*server, grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithStaticStreamWindowSize(1<<20), grpc.WithStaticConnWindowSize(1<<20))
	if err := errors.Join(pairErr, caErr, dialErr); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServeTLS(*listen, *cert, *key, handler(service)))
}
