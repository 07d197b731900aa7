// Package certs builds TLS configurations from files that may be replaced at any time.
package certs

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

// rereadAfter spares a burst of handshakes from each parsing the same files.
const rereadAfter = time.Second

// reloading calls load now, and returns a function that gives its latest good result. Files are
// read when a handshake needs them, so nothing has to watch them.
func reloading[T any](load func() (T, error)) (func() T, error) {
	current, err := load()
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	readAt := time.Now()
	return func() T {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(readAt) < rereadAfter {
			return current
		}
		readAt = time.Now()
		if next, err := load(); err != nil {
			slog.Warn("keeping the TLS files that were last read whole", "error", err)
		} else {
			current = next
		}
		return current
	}, nil
}

// keyPair gives no certificate if neither file is named.
func keyPair(certFile, keyFile string) (func() []tls.Certificate, error) {
	return reloading(func() ([]tls.Certificate, error) {
		if certFile == "" && keyFile == "" {
			return nil, nil
		}
		pair, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return nil, fmt.Errorf("certificate %q with key %q: %w", certFile, keyFile, err)
		}
		return []tls.Certificate{pair}, nil
	})
}

// authorities gives a nil pool if there is neither a file nor inline PEM.
func authorities(file, inline string) (func() *x509.CertPool, error) {
	return reloading(func() (*x509.CertPool, error) {
		if file == "" && inline == "" {
			return nil, nil
		}
		pem, origin := []byte(inline), "the CA"
		if file != "" {
			var err error
			if pem, err = os.ReadFile(file); err != nil {
				return nil, err
			}
			origin = file
		}
		pool := x509.NewCertPool()
		if !pool.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", origin)
		}
		return pool, nil
	})
}
