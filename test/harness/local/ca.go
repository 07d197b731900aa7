package local

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"
)

// CA is a throw-away certificate authority.
type CA struct {
	// PEM is its certificate.
	PEM []byte

	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// KeyPair names the files of a certificate and its key.
type KeyPair struct{ Cert, Key string }

// NewCA returns a CA that nothing trusts yet.
func NewCA() (*CA, error) {
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "placement-test-ca-" + rand.Text()},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}
	der, key, err := sign(template, nil)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	return &CA{PEM: encode("CERTIFICATE", der), certificate: certificate, key: key}, err
}

// ClientConfig trusts this CA alone.
func (ca *CA) ClientConfig() *tls.Config {
	pool := x509.NewCertPool()
	pool.AddCert(ca.certificate)
	return &tls.Config{RootCAs: pool, MinVersion: tls.VersionTLS12}
}

// Issue writes, or replaces, a certificate for servers and clients. It is good for the names,
// localhost and 127.0.0.1.
func (ca *CA) Issue(files KeyPair, name string, more ...string) error {
	der, key, err := sign(&x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		DNSNames:    append([]string{name, "localhost"}, more...),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}, ca)
	if err != nil {
		return err
	}
	keyDER, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	return errors.Join(ReplaceFile(files.Key, encode("EC PRIVATE KEY", keyDER)), ReplaceFile(files.Cert, encode("CERTIFICATE", der)))
}

// Issue writes a new certificate from the sandbox's CA.
func (s *Sandbox) Issue(name string) (KeyPair, error) {
	cert, err := s.WriteFile(name+"-*.crt", nil)
	if err != nil {
		return KeyPair{}, err
	}
	files := KeyPair{Cert: cert, Key: cert + ".key"}
	return files, s.CA.Issue(files, name)
}

// ServerConfig issues a certificate for a server that runs in this process.
func (s *Sandbox) ServerConfig(name string) (*tls.Config, error) {
	files, err := s.Issue(name)
	if err != nil {
		return nil, err
	}
	pair, err := tls.LoadX509KeyPair(files.Cert, files.Key)
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, err
}

// sign makes a key and its certificate, which is self-signed if there is no issuer.
func sign(template *x509.Certificate, issuer *CA) ([]byte, *ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if issuer == nil {
		issuer = &CA{certificate: template, key: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(0, 1, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.certificate, &key.PublicKey, issuer.key)
	return der, key, err
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
