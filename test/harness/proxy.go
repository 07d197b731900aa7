package harness

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
)

// Proxy stands in front of the apiserver, to count requests and to make them fail. It passes each
// caller's token on.
type Proxy struct {
	URL string
	*Link

	fault atomic.Pointer[Fault]
	reads atomic.Int64
}

// Fault returns the status with which a request is to fail, or 0 to let it through. It may block.
type Fault func(*http.Request) int

// StartProxy starts a proxy that ends with the sandbox.
func (c *Cluster) StartProxy() (*Proxy, error) {
	apiserver, err := url.Parse(c.Config.Host)
	if err != nil {
		return nil, err
	}
	serving, err := c.ServerConfig("proxy")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{URL: "https://" + listener.Addr().String(), Link: newLink(listener)}
	quiet := log.New(io.Discard, "", 0)
	transport := &http.Transport{TLSClientConfig: c.CA.ClientConfig(), ForceAttemptHTTP2: true}
	forward := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(apiserver) },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      quiet,
	}
	server := &http.Server{Handler: p.intercept(forward), TLSConfig: serving, ErrorLog: quiet}
	go func() { _ = server.ServeTLS(p.Link, "", "") }()
	c.OnClose(func() {
		p.Cut()
		_ = server.Close()
		transport.CloseIdleConnections()
	})
	return p, nil
}

// SetFault applies a fault to new requests. Nil lifts it.
func (p *Proxy) SetFault(fault Fault) { p.fault.Store(&fault) }

// Reads counts the requests so far that were not to keep a cache fresh.
func (p *Proxy) Reads() int64 { return p.reads.Load() }

func (p *Proxy) intercept(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsCacheUpkeep(r) {
			p.reads.Add(1)
		}
		if fault := p.fault.Load(); fault != nil && *fault != nil {
			if status := (*fault)(r); status != 0 {
				http.Error(w, "injected fault", status)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// IsCacheUpkeep reports whether a request lists or watches the whole of a kind that placementd caches.
func IsCacheUpkeep(r *http.Request) bool {
	switch strings.TrimSuffix(r.URL.Path, "/") {
	case "/api/v1/namespaces", "/api/v1/nodes",
		"/apis/cozystack.io/v1alpha1/schedulingclasses", "/apis/helm.toolkit.fluxcd.io/v2/helmreleases":
		return true
	case "/apis/helm.toolkit.fluxcd.io/v2/namespaces/default/helmreleases":
		return r.URL.Query().Get("limit") == "1" // The probe for the newest revision.
	}
	return false
}
