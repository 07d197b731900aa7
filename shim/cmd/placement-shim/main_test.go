package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/cozystack/placement/test/harness/local"
)

var examples = filepath.Join(local.Root(), "deploy", "examples")

func podWithEnv(value string) []byte {
	return fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Pod",
		"metadata": {"name": "web", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "hunter2"}},
		"spec": {"containers": [{"name": "main", "args": ["hunter2"], "env": [{"name": "A", "value": %q}]}]}}`, value)
}

func review(t *testing.T, product *local.Product, path string, object, old []byte) *admissionv1.AdmissionResponse {
	t.Helper()
	request, err := local.NewRequest("tenant-acme", object, old)
	local.Check(t, err)
	response, err := product.Review(t.Context(), path, request)
	local.Check(t, err)
	return response
}

func TestBadBodiesAreRefusedInBoundedMemoryAndTheLargestGoodOneIsAnswered(t *testing.T) {
	product, err := local.ForTest(t).StartProduct(local.ProductOptions{Manifests: examples})
	local.Check(t, err)

	huge := []byte(strings.Repeat(" ", 20<<20))
	var senders sync.WaitGroup
	for _, c := range []struct {
		body          []byte
		senders, code int
		reason        string
	}{
		{nil, 1, 400, "empty"},
		{[]byte(`{"request": {"uid": "`), 1, 400, "unexpected EOF"},
		{[]byte(strings.Repeat(`{"a":`, 200_000)), 8, 400, "nested more than"},
		{huge, 16, 413, "larger than 8 MiB"},
	} {
		for range c.senders {
			senders.Go(func() {
				_, err := product.Post(t.Context(), "/mutate", c.body)
				if answer, ok := errors.AsType[*local.StatusError](err); !ok || answer.Code != c.code || !strings.Contains(answer.Body, c.reason) {
					t.Errorf("%d bytes: got %v, want %d and %q", len(c.body), err, c.code, c.reason)
				}
			})
		}
	}
	senders.Wait()

	large := podWithEnv(strings.Repeat("x", 3<<20))
	if response := review(t, product, "/validate", large, large); !response.Allowed {
		t.Errorf("an update of a 3 MiB pod got %+v", response.Result)
	}
	// The heap's address space is never given back, so this is its peak.
	heap, err := product.Shim.Metric(t.Context(), "go_memstats_heap_sys_bytes")
	if err != nil || heap == 0 || heap > 96<<20 {
		t.Errorf("the heap reached %.0f MiB: %v", heap/(1<<20), err)
	}
}

func TestEnvAndApplicationValuesReachNeitherTheServiceNorALog(t *testing.T) {
	sandbox := local.ForTest(t)
	product, err := sandbox.NewProduct(local.ProductOptions{Manifests: examples, Insecure: true, ShimArgs: []string{"--log-level=debug"}})
	local.Check(t, err)
	service, err := product.AddReplica("")
	local.Check(t, errors.Join(err, product.AwaitReplicas()))
	local.Check(t, product.StartShim(recordTraffic(t, service.Address, sandbox.Path("sent"))))

	application := func(kind string) []byte {
		return fmt.Appendf(nil, `{"apiVersion": "apps.cozystack.io/v1alpha1", "kind": %q, "metadata": {"name": "reports"},
			"spec": {"schedulingClass": "not-listed", "users": {"admin": {"password": "hunter2"}}}}`, kind)
	}
	for _, path := range []string{"/mutate", "/validate", "/shadow/mutate", "/shadow/validate"} {
		for _, object := range [][]byte{podWithEnv("hunter2"), application("Postgres"), application("Tenant")} {
			review(t, product, path, object, nil)
			review(t, product, path, object, object)
		}
		if _, err := product.Post(t.Context(), path, []byte(`{"request": {"object": {"env": "hunter2\x"`)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("a broken review got %v", err)
		}
	}
	sent, err := os.ReadFile(sandbox.Path("sent"))
	local.Check(t, err)
	for name, text := range map[string]string{"the traffic": string(sent), "the log": product.Shim.Log()} {
		if !strings.Contains(text, "not-listed") || strings.Contains(text, "hunter2") {
			t.Errorf("%s must have the class and no password: %q", name, text)
		}
	}
}

func TestShadowModeAllowsAPodWhetherTheServiceIsUpOrDown(t *testing.T) {
	product, err := local.ForTest(t).StartProduct(local.ProductOptions{Manifests: examples})
	local.Check(t, err)
	pod := podWithEnv("")
	expectNoEffect := func() {
		for _, path := range []string{"/shadow/mutate", "/shadow/validate"} {
			if response := review(t, product, path, pod, nil); !response.Allowed || response.Patch != nil {
				t.Errorf("%s answered %+v", path, response)
			}
		}
	}
	if review(t, product, "/mutate", pod, nil).Patch == nil {
		t.Error("enforcing gave no patch")
	}
	expectNoEffect()
	product.Replicas[0].Kill()
	expectNoEffect()
	if response := review(t, product, "/mutate", pod, nil); response.Allowed || response.Result.Code != 503 {
		t.Errorf("enforcing without the service answered %+v", response)
	}
}

// recordTraffic relays connections to a server, and writes to a file all that they send.
func recordTraffic(t *testing.T, server, file string) (address string) {
	record, err := os.Create(file)
	local.Check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	local.Check(t, err)
	t.Cleanup(func() { _ = errors.Join(listener.Close(), record.Close()) })
	relay := func(to io.Writer, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = from.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if upstream, err := net.Dial("tcp", server); err == nil {
				go relay(io.MultiWriter(record, upstream), client)
				go relay(client, upstream)
			}
		}
	}()
	return listener.Addr().String()
}
