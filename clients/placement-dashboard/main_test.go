package main

import (
	"testing"

	"github.com/cozystack/placement/clients/placement"
)

func TestOnlyADashboardWithSignInMayListenBeyondLoopback(t *testing.T) {
	for _, c := range []struct {
		listen            string
		insecure, refused bool
	}{
		{"127.0.0.1:8080", true, false},
		{":8080", true, true},
		{":8080", false, false},
	} {
		o := options{listen: c.listen, service: placement.Config{Insecure: c.insecure}}
		if _, err := o.servingConfig(); (err != nil) != c.refused {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
