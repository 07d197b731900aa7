// Replicas behind one name share a port, and only Linux has more than one loopback address for them.

package chaos_test

import (
	"net"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// serveDNS answers for any name with 127.0.0.1, 127.0.0.2 and so on, as for a headless Service.
func serveDNS(t *testing.T, count *atomic.Int32) (address string) {
	t.Helper()
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	local.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			size, asker, err := conn.ReadFrom(packet)
			var message dnsmessage.Message
			if err != nil || message.Unpack(packet[:size]) != nil {
				return
			}
			message.Response, message.Authoritative, message.Additionals = true, true, nil
			for n := range count.Load() {
				if question := message.Questions[0]; question.Type == dnsmessage.TypeA {
					message.Answers = append(message.Answers, dnsmessage.Resource{
						Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
						Body:   &dnsmessage.AResource{A: loopback(n).As4()},
					})
				}
			}
			if reply, err := message.Pack(); err == nil {
				_, _ = conn.WriteTo(reply, asker)
			}
		}
	}()
	return conn.LocalAddr().String()
}

func loopback(n int32) netip.Addr { return netip.AddrFrom4([4]byte{127, 0, 0, byte(1 + n)}) }

func TestAFourthReplicaIsFoundThroughDNSAndGetsItsShare(t *testing.T) {
	t.Parallel()
	cluster := shared.ForTest(t)
	token, err := cluster.ServiceToken(t.Context())
	local.Check(t, err)
	product, err := cluster.NewProduct(local.ProductOptions{
		Kubeconfig: func() (string, error) { return cluster.WriteKubeconfig(cluster.Config.Host, token) },
		ShimArgs:   []string{"--server-name", local.Placementd},
	})
	local.Check(t, err)
	address, err := cluster.FreeAddress()
	local.Check(t, err)
	_, port, err := net.SplitHostPort(address)
	local.Check(t, err)
	var published atomic.Int32
	addReplica := func() *local.Server {
		replica, err := product.AddReplica(net.JoinHostPort(loopback(published.Load()).String(), port))
		local.Check(t, err)
		local.Check(t, replica.AwaitReady())
		published.Add(1)
		return replica
	}
	for range 3 {
		addReplica()
	}
	local.Check(t, product.StartShim("dns://"+serveDNS(t, &published)+"/placementd.test.:"+port))
	load := steadyLoad(t, &harness.Stack{Cluster: cluster, Product: product})

	fourth := addReplica()
	added := time.Now()
	awaitInUse(t, fourth)
	t.Logf("it was in use after %s", time.Since(added).Round(time.Second))

	const pods = 120
	before := decisions(t, fourth)
	load.await(pods)
	if got := decisions(t, fourth) - before; got < pods/8 || got > pods/2 {
		t.Errorf("it decided %v of %d pods, want about a quarter", got, pods)
	}
}
