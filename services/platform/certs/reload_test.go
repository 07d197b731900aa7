package certs

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net/url"
	"testing"
	"testing/synctest"
	"time"
)

func TestBrokenFilesLeaveTheLastGoodOnesInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		onDisk := "first"
		load := func() (string, error) {
			if onDisk == "broken" {
				return "", errors.New("the key does not match")
			}
			return onDisk, nil
		}
		current, err := reloading(load)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range [][2]string{{"second", "second"}, {"broken", "second"}, {"third", "third"}} {
			onDisk = step[0]
			if time.Sleep(rereadAfter); current() != step[1] {
				t.Errorf("with %s on disk it uses %s", onDisk, current())
			}
		}
		onDisk = "broken"
		if _, err := reloading(load); err == nil {
			t.Error("it started with broken files")
		}
	})
}

func TestAnIdentityMustMatchExactly(t *testing.T) {
	named := pkix.Name{CommonName: "shim"}
	for name, test := range map[string]struct {
		certificate x509.Certificate
		identity    string
		want        bool
	}{
		"a DNS name":                  {x509.Certificate{DNSNames: []string{"other", "shim"}}, "shim", true},
		"a URI":                       {x509.Certificate{URIs: []*url.URL{{Scheme: "spiffe", Host: "cluster", Path: "/shim"}}}, "spiffe://cluster/shim", true},
		"a common name alone":         {x509.Certificate{Subject: named}, "shim", true},
		"a common name beside others": {x509.Certificate{Subject: named, DNSNames: []string{"other"}}, "shim", false},
		"a wildcard":                  {x509.Certificate{DNSNames: []string{"*.svc"}}, "shim.svc", false},
	} {
		if got := Names(&test.certificate, test.identity); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
