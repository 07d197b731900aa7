package local

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
)

// Ports come from below the range that kernels use for outgoing connections, one of which could
// otherwise take a port while its server restarts.
const firstPort, portCount = 12000, 18000

// FreeAddress returns a loopback host:port that no other sandbox gets until this one is closed.
func (s *Sandbox) FreeAddress() (string, error) {
	for range 100 {
		address := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(portCount))
		// The UDP port of the same number serves as a lock between processes.
		lock, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		s.OnClose(func() { _ = lock.Close() })
		if listener, err := net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", errors.New("found no free port on 127.0.0.1")
}

// FreeAddresses sets each of its arguments to a FreeAddress, unless it is set already.
func (s *Sandbox) FreeAddresses(addresses ...*string) (err error) {
	for _, address := range addresses {
		if *address == "" && err == nil {
			*address, err = s.FreeAddress()
		}
	}
	return err
}
