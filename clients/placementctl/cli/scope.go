package cli

// Decides which namespace a command is about.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

type scope struct {
	namespace     string
	allNamespaces bool
}

// widest gives -n, or else as much as the caller may see: "" for the whole cluster, or a tenant's own namespace.
func (s *session) widest(ctx context.Context) (string, error) {
	if s.namespace != "" || s.allNamespaces || !s.isRemote() {
		return s.namespace, nil
	}
	status, err := s.GetStatus(ctx, &pb.GetStatusRequest{})
	if err != nil || status.GetClusterWide() {
		return "", err
	}
	own := cmp.Or(s.contextNamespace(), accountNamespace(status.GetUser()))
	if own == "" {
		return "", fmt.Errorf("%s may not ask about the whole cluster; name a tenant with -n", status.GetUser())
	}
	s.print.Remark("Asking about %s only: %s has no cluster-wide rights.", own, status.GetUser())
	return own, nil
}

// usual is widest, except that the kubeconfig's namespace comes first, as with kubectl.
func (s *session) usual(ctx context.Context) (string, error) {
	if s.namespace == "" && !s.allNamespaces {
		if namespace := s.contextNamespace(); namespace != "" {
			return namespace, nil
		}
	}
	return s.widest(ctx)
}

// one is usual for a question that is always about a single tenant.
func (s *session) one(ctx context.Context) (string, error) {
	namespace, err := s.usual(ctx)
	if err == nil && namespace == "" {
		err = errors.New("name the tenant with -n; 'placementctl tenants' lists them")
	}
	return namespace, err
}

// connectIn connects, and then gives the namespace by one of the rules above.
func (s *session) connectIn(ctx context.Context, rule func(context.Context) (string, error)) (string, error) {
	if err := s.connect(ctx); err != nil {
		return "", err
	}
	return rule(ctx)
}

// accountNamespace gives the namespace of a service account, or "" for any other user.
func accountNamespace(user string) string {
	account, isAccount := strings.CutPrefix(user, "system:serviceaccount:")
	if !isAccount {
		return ""
	}
	namespace, _, _ := strings.Cut(account, ":")
	return namespace
}
