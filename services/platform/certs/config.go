package certs

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/url"
	"slices"
)

// Files names one end's certificate, and the CAs that it trusts for the other end.
type Files struct {
	Cert, Key string
	CA        string
	// CAPEM stands in for CA where the caller has the text and no file.
	CAPEM string
}

// Server returns a server's configuration. Clients are asked for certificates, as clientAuth
// says, only if a CA is given.
func (f Files) Server(clientAuth tls.ClientAuthType) (*tls.Config, error) {
	if f.Cert == "" || f.Key == "" {
		return nil, errors.New("--tls-cert-file and --tls-key-file are required")
	}
	current, err := f.Client()
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			config := current()
			config.NextProtos = []string{"h2", "http/1.1"}
			if config.RootCAs != nil {
				config.ClientCAs, config.ClientAuth = config.RootCAs, clientAuth
			}
			return config, nil
		},
	}, nil
}

// Client returns a function that gives the configuration for the next handshake. With no CA it
// trusts the system's.
func (f Files) Client() (func() *tls.Config, error) {
	pair, err := keyPair(f.Cert, f.Key)
	if err != nil {
		return nil, err
	}
	pool, err := authorities(f.CA, f.CAPEM)
	if err != nil {
		return nil, err
	}
	return func() *tls.Config {
		return &tls.Config{MinVersion: tls.VersionTLS12, Certificates: pair(), RootCAs: pool()}
	}, nil
}

// Names reports whether a certificate has exactly this identity, as a DNS name or a URI or, if it
// has neither, as its common name.
func Names(certificate *x509.Certificate, identity string) bool {
	if len(certificate.DNSNames) == 0 && len(certificate.URIs) == 0 {
		return certificate.Subject.CommonName == identity
	}
	return slices.Contains(certificate.DNSNames, identity) ||
		slices.ContainsFunc(certificate.URIs, func(uri *url.URL) bool { return uri.String() == identity })
}

// OnlyFrom narrows a Server that requires client certificates to those with this identity.
func OnlyFrom(server *tls.Config, identity string) *tls.Config {
	narrowed := server.Clone()
	narrowed.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		config, err := server.GetConfigForClient(hello)
		if err != nil {
			return nil, err
		}
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if len(state.VerifiedChains) == 0 || !Names(state.VerifiedChains[0][0], identity) {
				return errors.New("the client's certificate does not name " + identity)
			}
			return nil
		}
		return config, nil
	}
	return narrowed
}
