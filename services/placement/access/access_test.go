package access_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/metadata"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
)

// cluster knows a token for each user, equal to the user's name, and one namespace where each has rights.
type cluster struct {
	rights       map[string]string
	err          error
	tokenReviews int
}

func (c *cluster) ReviewToken(_ context.Context, token string) (*authenticationv1.UserInfo, error) {
	c.tokenReviews++
	if _, known := c.rights[token]; !known || c.err != nil {
		return nil, c.err
	}
	return &authenticationv1.UserInfo{Username: token}, nil
}

func (c *cluster) ReviewAccess(_ context.Context, user *authenticationv1.UserInfo, action authorizationv1.ResourceAttributes) (bool, error) {
	return c.rights[user.Username] == action.Namespace, c.err
}

func ask(t *testing.T, gate *access.Gate, token, namespace string) error {
	ctx, err := gate.Authenticate(metadata.NewIncomingContext(t.Context(), metadata.Pairs("authorization", "Bearer "+token)))
	if err != nil {
		return err
	}
	return gate.Authorize(ctx, namespace)
}

func expect(t *testing.T, what string, err error, want fault.Kind) {
	t.Helper()
	if err == nil || fault.KindOf(err) != want {
		t.Errorf("%s: got %v, want a failure of kind %d", what, err, want)
	}
}

func TestARightThatWasTakenAwayLastsOnlyForTheLifeOfAReview(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{rights: map[string]string{"acme": "tenant-acme"}}
		gate := access.NewGate("placement-shim", c, 100)
		if err := errors.Join(ask(t, gate, "acme", "tenant-acme"), ask(t, gate, "acme", "tenant-acme")); err != nil || c.tokenReviews != 1 {
			t.Fatalf("after %d reviews: %v", c.tokenReviews, err)
		}
		c.rights["acme"] = "elsewhere"
		time.Sleep(access.ReviewLife)
		expect(t, "with the right gone", ask(t, gate, "acme", "tenant-acme"), fault.Forbidden)
		delete(c.rights, "acme")
		time.Sleep(access.ReviewLife)
		expect(t, "with the token gone", ask(t, gate, "acme", "tenant-acme"), fault.Unauthenticated)
	})
}

func TestAFailedReviewLetsNobodyInAndIsNotRemembered(t *testing.T) {
	c := &cluster{rights: map[string]string{"admin": ""}, err: fault.ReadFailed.Errorf("500")}
	gate := access.NewGate("placement-shim", c, 100)
	expect(t, "while reviews fail", ask(t, gate, "admin", ""), fault.ReadFailed)
	c.err = nil
	if err := ask(t, gate, "admin", ""); err != nil {
		t.Error(err)
	}
}

func TestAUserPastTheRateHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := access.NewGate("placement-shim", &cluster{rights: map[string]string{"greedy": "", "modest": ""}}, 10)
		refused := 0
		for range 1000 {
			if fault.KindOf(ask(t, gate, "greedy", "")) == fault.Overloaded {
				refused++
			}
		}
		if err := ask(t, gate, "modest", ""); err != nil || refused != 950 {
			t.Errorf("%d of the one user's calls were refused; the other got %v", refused, err)
		}
		time.Sleep(time.Second)
		if err := ask(t, gate, "greedy", ""); err != nil {
			t.Errorf("a second later: %v", err)
		}
	})
}

func TestMadeUpTokensCostTheAPIServerABoundedNumberOfReviews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{}
		gate := access.NewGate("placement-shim", c, 100)
		expect(t, "a huge token", ask(t, gate, strings.Repeat("x", 1<<20), ""), fault.Unauthenticated)
		for i := range 1000 {
			if ask(t, gate, strconv.Itoa(i), "") == nil {
				t.Fatal("a made-up token was let in")
			}
		}
		if c.tokenReviews != 250 {
			t.Errorf("there were %d reviews", c.tokenReviews)
		}
	})
}
