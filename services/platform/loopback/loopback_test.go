package loopback_test

import (
	"testing"

	"github.com/cozystack/placement/services/platform/loopback"
)

func TestOnlyLoopbackAddressesPass(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:9090": true, "127.0.0.2:0": true, "[::1]:9090": true, "localhost:9090": true,
		":9090": false, "0.0.0.0:9090": false, "[::]:9090": false, "localhost.example:9090": false, "127.0.0.1": false, "": false,
	} {
		if err := loopback.Require("127.0.0.1:1", address); (err == nil) != want {
			t.Errorf("%q: %v", address, err)
		}
	}
}
