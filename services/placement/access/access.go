// Package access decides who may ask. The shim is known by its certificate; people and tools by a
// Kubernetes token, with the rights that the cluster gives them.
package access

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/memo"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/platform/certs"
)

const (
	// ReviewLife is how long a token that has expired, or a right that was taken away, may still work.
	ReviewLife = 10 * time.Second
	// maxTokenBytes is past the largest tokens that identity providers issue.
	maxTokenBytes = 32 << 10
	cacheSize     = 4096
	// TokenQueue is where the live reads of all token callers wait. It is no namespace's name.
	TokenQueue = "(token callers)"
)

// Reviewer asks the cluster about tokens and rights.
type Reviewer interface {
	// ReviewToken gives nil for a token that is nobody's.
	ReviewToken(ctx context.Context, token string) (*authenticationv1.UserInfo, error)
	ReviewAccess(ctx context.Context, user *authenticationv1.UserInfo, action authorizationv1.ResourceAttributes) (bool, error)
}

// Caller is who makes a call.
type Caller struct {
	// User is empty unless the caller brought a token.
	User        string
	ClusterWide bool

	token tokenHash
	info  *authenticationv1.UserInfo
}

type callerKey struct{}

// From gives the caller of a call that a Gate has let in. Only a token caller is recorded: the
// shim, and whoever runs the service in their own process, may ask anything.
func From(ctx context.Context) Caller {
	if caller, ok := ctx.Value(callerKey{}).(*Caller); ok {
		return *caller
	}
	return Caller{ClusterWide: true}
}

// With gives a context in which From gives caller.
func With(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, &caller)
}

// tokenHash keeps the tokens themselves out of memory that lasts.
type tokenHash [sha256.Size]byte

type grant struct {
	token     tokenHash
	namespace string
}

// Gate authenticates and authorizes calls.
type Gate struct {
	shimIdentity string
	reviewer     Reviewer
	callers      *memo.Cache[tokenHash, Caller]
	grants       *memo.Cache[grant, bool]
	limits       *limits
}

// NewGate makes a gate that lets each token caller make rate calls a second. With a nil reviewer
// it accepts no token.
func NewGate(shimIdentity string, reviewer Reviewer, rate float64) *Gate {
	return &Gate{
		shimIdentity: shimIdentity,
		reviewer:     reviewer,
		callers:      memo.New[tokenHash, Caller](cacheSize, ReviewLife),
		grants:       memo.New[grant, bool](cacheSize, ReviewLife),
		limits:       newLimits(rate),
	}
}

// Authenticate finds out who is calling. It is an auth.AuthFunc.
func (g *Gate) Authenticate(ctx context.Context) (context.Context, error) {
	if g.isShim(ctx) {
		return ctx, nil
	}
	token, err := auth.AuthFromMD(ctx, "bearer")
	switch {
	case err != nil && clientCertificate(ctx) != nil:
		return nil, fault.Forbidden.Errorf("this client certificate is not the shim's; send a Kubernetes token as \"authorization: Bearer TOKEN\"")
	case err != nil || token == "" || len(token) > maxTokenBytes:
		return nil, fault.Unauthenticated.Errorf("send a Kubernetes token as \"authorization: Bearer TOKEN\"")
	case g.reviewer == nil:
		return nil, fault.Unauthenticated.Errorf("this service reads manifests, and has no cluster to check a token with")
	}
	hash := sha256.Sum256([]byte(token))
	caller, err := g.callers.Get(ctx, hash, func(ctx context.Context) (*Caller, error) { return g.review(ctx, token, hash) })
	if err != nil {
		return nil, err
	}
	if caller.User == "" {
		return nil, fault.Unauthenticated.Errorf("the token is not valid, or has expired")
	}
	return With(ctx, *caller), g.limits.admitCall(caller.User)
}

// review gives a Caller with no User for a bad token, so that this too is remembered.
func (g *Gate) review(ctx context.Context, token string, hash tokenHash) (*Caller, error) {
	if err := g.limits.admitReview(); err != nil {
		return nil, err
	}
	info, err := g.reviewer.ReviewToken(source.WithQueue(ctx, TokenQueue), token)
	if info == nil {
		return &Caller{}, err
	}
	caller := &Caller{User: info.Username, token: hash, info: info}
	caller.ClusterWide, err = g.mayGet(ctx, info, "")
	return caller, err
}

// Authorize fails unless the caller has rights in a namespace, or cluster-wide if it is empty.
// It asks only RBAC, so its answer is the same whether or not the namespace exists.
func (g *Gate) Authorize(ctx context.Context, namespace string) error {
	caller := From(ctx)
	if caller.ClusterWide {
		return nil
	}
	const right = "get on " + names.AccessResource + "." + names.Group
	if namespace == "" {
		return fault.Forbidden.Errorf("%s may not ask about the whole cluster, which needs %s cluster-wide; name a namespace if the call takes one", caller.User, right)
	}
	allowed, err := g.grants.Get(ctx, grant{caller.token, namespace}, func(ctx context.Context) (*bool, error) {
		allowed, err := g.mayGet(ctx, caller.info, namespace)
		return &allowed, err
	})
	if err == nil && !*allowed {
		return fault.Forbidden.Errorf("%s may not ask about namespace %q, which needs %s there", caller.User, namespace, right)
	}
	return err
}

func (g *Gate) mayGet(ctx context.Context, user *authenticationv1.UserInfo, namespace string) (bool, error) {
	return g.reviewer.ReviewAccess(source.WithQueue(ctx, TokenQueue), user,
		authorizationv1.ResourceAttributes{Namespace: namespace, Verb: "get", Group: names.Group, Resource: names.AccessResource})
}

func (g *Gate) isShim(ctx context.Context) bool {
	certificate := clientCertificate(ctx)
	return certificate != nil && certs.Names(certificate, g.shimIdentity)
}

// clientCertificate gives one only if a trusted CA signed it.
func clientCertificate(ctx context.Context) *x509.Certificate {
	if caller, ok := peer.FromContext(ctx); ok {
		if info, ok := caller.AuthInfo.(credentials.TLSInfo); ok && len(info.State.VerifiedChains) > 0 {
			return info.State.VerifiedChains[0][0]
		}
	}
	return nil
}
