// Package loopback keeps --insecure off the network.
package loopback

import (
	"fmt"
	"net"
)

// Require fails unless every host:port is a loopback address.
func Require(addresses ...string) error {
	for _, address := range addresses {
		host, _, err := net.SplitHostPort(address)
		if err != nil || host != "localhost" && !net.ParseIP(host).IsLoopback() {
			return fmt.Errorf("insecure mode works only on a loopback address such as 127.0.0.1:9090, not on %q", address)
		}
	}
	return nil
}
