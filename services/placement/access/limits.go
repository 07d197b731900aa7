package access

import (
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/cozystack/placement/services/placement/fault"
)

// These keep token callers from starving admission. The shim is subject to none of them.
const (
	// burstSeconds lets a Terraform plan ask all its questions at once.
	burstSeconds = 5
	// usersAtFullRate is how many users' worth of calls all token callers may make together.
	usersAtFullRate = 5
	// reviewsPerSecond bounds what made-up tokens can cost the apiserver.
	reviewsPerSecond = 50
	// maxCallsInFlight bounds the memory for requests, which gRPC reads before it asks who sent them.
	maxCallsInFlight = 32
)

type limits struct {
	perUser      float64
	all, reviews *rate.Limiter
	inFlight     *semaphore.Weighted

	mu    sync.Mutex
	users *lru.Cache[string, *rate.Limiter]
}

func newLimits(perUser float64) *limits {
	users, _ := lru.New[string, *rate.Limiter](cacheSize) // It fails only for a size below 1.
	return &limits{
		perUser: perUser, users: users,
		all: newLimiter(usersAtFullRate * perUser), reviews: newLimiter(reviewsPerSecond),
		inFlight: semaphore.NewWeighted(maxCallsInFlight),
	}
}

func newLimiter(perSecond float64) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), max(1, int(burstSeconds*perSecond)))
}

func (l *limits) admitCall(user string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	own, known := l.users.Get(user)
	if !known {
		own = newLimiter(l.perUser)
		l.users.Add(user, own)
	}
	if !own.Allow() {
		return fault.Overloaded.Errorf("%s is past the limit of %g calls a second; slow down, or use BatchApplications", user, l.perUser)
	}
	if !l.all.Allow() {
		return fault.Overloaded.Errorf("callers with tokens are past their shared limit; try again")
	}
	return nil
}

func (l *limits) admitReview() error {
	if !l.reviews.Allow() {
		return fault.Overloaded.Errorf("too many new tokens are being checked; try again")
	}
	return nil
}

// Enter is called before a request is read. Unless it is the shim's, it takes a place until ctx ends.
func (g *Gate) Enter(ctx context.Context) error {
	if g.isShim(ctx) {
		return nil
	}
	if !g.limits.inFlight.TryAcquire(1) {
		return fault.Overloaded.Errorf("%d calls with tokens are under way; try again", maxCallsInFlight)
	}
	context.AfterFunc(ctx, func() { g.limits.inFlight.Release(1) })
	return nil
}
