package cli

import (
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/cozystack/placement/clients/placement"
)

// describe words an error. A failure to connect gets the flag that is likely to mend it, and none of
// the talk of replicas that suits the shim.
func describe(err error) string {
	text := placement.Describe(err)
	if status.Code(err) != codes.Unavailable {
		return text
	}
	// gRPC keeps nothing of a failed connection but its words.
	if _, cause, found := strings.Cut(text, "x509: "); found {
		cause, _, _ = strings.Cut(cause, `"`)
		return "the server's certificate is not trusted: " + cause + "\nGive its CA with --server-ca-file, and the name in it with --server-name."
	}
	if _, cause, found := strings.Cut(text, "Error while dialing: "); found {
		return "cannot reach placementd: " + strings.TrimSuffix(cause, `"`)
	}
	if strings.Contains(text, "does not look like a TLS handshake") {
		return "the server does not speak TLS; if it runs with --insecure, give --insecure here too"
	}
	return text + "\n'placementctl status' shows what holds a replica back."
}
