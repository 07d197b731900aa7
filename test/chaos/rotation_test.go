package chaos_test

import (
	"context"
	"crypto/tls"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness/local"
)

// handshake succeeds if a server shows a certificate from this CA.
func handshake(ctx context.Context, server *local.Server, ca *local.CA) error {
	config := ca.ClientConfig()
	config.NextProtos = []string{"h2"}
	conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", server.Address)
	if err != nil {
		return err
	}
	return conn.Close()
}

func TestNoReviewFailsWhileCertificatesAndTheirCAAreRotated(t *testing.T) {
	t.Parallel()
	oldCA, trusted := shared.CA, filepath.Join(t.TempDir(), "trusted.crt")
	local.Check(t, local.ReplaceFile(trusted, oldCA.PEM))
	stack := threeReplicas(t, local.ProductOptions{ServiceArgs: []string{"--client-ca-file", trusted}, ShimArgs: []string{"--server-ca-file", trusted}})
	load, servers := steadyLoad(t, stack), append([]*local.Server{stack.Shim}, stack.Replicas...)
	trust := func(pem []byte) {
		local.Check(t, local.ReplaceFile(trusted, pem))
		stack.CA = &local.CA{PEM: pem}
		enforce(t, stack, load.namespaces...) // The apiserver drops its connections to the shim for a new caBundle.
	}

	for _, pair := range []local.KeyPair{stack.ServiceCert, stack.ShimCert} {
		local.Check(t, local.ReplaceFile(pair.Key, []byte("half a key")))
	}
	for _, server := range servers {
		local.Eventually(t, "a broken pair to be seen, and the old one kept", func(ctx context.Context) error {
			local.Check(t, handshake(ctx, server, oldCA))
			if !strings.Contains(server.Log(), "keeping the TLS files") {
				return errors.New("it has logged nothing")
			}
			return nil
		})
	}

	newCA, err := local.NewCA()
	local.Check(t, err)
	trust(slices.Concat(oldCA.PEM, newCA.PEM))
	local.Check(t, errors.Join(newCA.Issue(stack.ServiceCert, local.Placementd), newCA.Issue(stack.ShimCert, local.Shim)))
	for _, server := range servers {
		local.Eventually(t, "the new certificate", func(ctx context.Context) error { return handshake(ctx, server, newCA) })
	}
	trust(newCA.PEM)

	// The shim's connections were made under the old CA, and are renewed as they age. Each opens a health stream.
	connections := func(replica *local.Server) float64 {
		return metric(t, replica, "grpc_server_started_total", `grpc_method="Watch"`)
	}
	before := map[*local.Server]float64{}
	for _, replica := range stack.Replicas {
		before[replica] = connections(replica)
	}
	for _, replica := range stack.Replicas {
		local.Eventually(t, "a connection under the new CA alone", func(context.Context) error {
			if connections(replica) == before[replica] {
				return errors.New("there is none yet")
			}
			return nil
		})
		awaitInUse(t, replica)
	}
	load.await(30)
}
