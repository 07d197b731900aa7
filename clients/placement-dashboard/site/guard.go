package site

import (
	"net"
	"net/http"
	"net/url"

	"github.com/cozystack/placement/services/platform/loopback"
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard keeps other sites from reading, framing or posting to the pages, and caches from keeping them.
func (s *site) guard(pages http.Handler) http.Handler {
	pages = http.NewCrossOriginProtection().Handler(pages)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		// A site that points its own name at 127.0.0.1 would be the same origin as an open dashboard.
		if s.Insecure && !isLoopback(r.Host) {
			http.Error(w, "With --insecure, the dashboard answers only as localhost or a loopback address.", http.StatusMisdirectedRequest)
			return
		}
		pages.ServeHTTP(w, r)
	})
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return loopback.Require(net.JoinHostPort(name, "0")) == nil
}
