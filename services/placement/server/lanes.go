package server

// Bounds the calls that read much of the cluster, so that they leave the CPU, the memory and the
// apiserver to admission.

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/source"
)

const (
	// laneWait is how long a call waits for its turn before its client is told to try another replica.
	laneWait = 10 * time.Second
	// reportsPerUser keeps one tenant, whose client may have stopped reading, from filling a lane.
	reportsPerUser = 2
)

// lanes keep quick calls from waiting behind slow ones, and tenants behind administrators.
type lanes struct {
	// browsing answers from the caches, at a cost that grows with the number of tenants.
	browsing *lane
	// tenantReports and clusterReports read from the apiserver.
	tenantReports, clusterReports *lane
}

func newLanes() lanes {
	return lanes{browsing: newLane(4, 10*time.Second), tenantReports: newLane(6, time.Minute), clusterReports: newLane(2, 10*time.Minute)}
}

func (l lanes) reportsOn(namespace string) *lane {
	if namespace == "" {
		return l.clusterReports
	}
	return l.tenantReports
}

type lane struct {
	places *semaphore.Weighted
	// longest is the most time that one call may hold a place.
	longest time.Duration

	mu    sync.Mutex
	users map[string]*userPlaces
}

type userPlaces struct {
	*semaphore.Weighted
	calls int
}

func newLane(places int64, longest time.Duration) *lane {
	return &lane{places: semaphore.NewWeighted(places), longest: longest, users: map[string]*userPlaces{}}
}

// run calls work once the caller has a place.
func (l *lane) run(ctx context.Context, work func(context.Context) error) error {
	waiting, stopWaiting := context.WithTimeout(ctx, laneWait)
	defer stopWaiting()
	acquire := func(places *semaphore.Weighted) error {
		if err := places.Acquire(waiting, 1); err == nil || ctx.Err() != nil {
			return err
		}
		return fault.Overloaded.Errorf("other reports are under way, and only a few run at once so that admission stays fast; try again")
	}
	if caller := access.From(ctx); !caller.ClusterWide {
		own := l.join(caller.User)
		defer l.leave(caller.User, own)
		if err := acquire(own.Weighted); err != nil {
			return err
		}
		defer own.Release(1)
	}
	if err := acquire(l.places); err != nil {
		return err
	}
	working, stop := context.WithTimeout(ctx, l.longest)
	defer stop()
	// A send to a client that does not read ignores this deadline, and must not keep the place.
	context.AfterFunc(working, func() { l.places.Release(1) })
	err := work(working)
	if err != nil && working.Err() != nil && ctx.Err() == nil {
		return fault.LimitExceeded.Errorf("the answer took more than %s, the most that one call may; ask about less at a time", l.longest)
	}
	return err
}

func (l *lane) join(user string) *userPlaces {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users[user] == nil {
		l.users[user] = &userPlaces{Weighted: semaphore.NewWeighted(reportsPerUser)}
	}
	l.users[user].calls++
	return l.users[user]
}

func (l *lane) leave(user string, own *userPlaces) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if own.calls--; own.calls == 0 {
		delete(l.users, user)
	}
}

// surveying runs work in a lane, with the cluster as the caller may see it. namespace may be empty.
func (s *Service) surveying(ctx context.Context, in *lane, namespace string, work func(*survey.Survey) error) error {
	if namespace != "" {
		if err := requireNamespace(namespace); err != nil {
			return err
		}
	}
	return in.run(ctx, func(ctx context.Context) error {
		options := survey.Options{ClusterWide: access.From(ctx).ClusterWide, Exempt: s.settings.Exempt}
		return work(survey.New(source.WithQueue(ctx, access.TokenQueue), s.world, options))
	})
}

// surveyed is surveying for a call with one answer.
func surveyed[Q interface{ GetNamespace() string }, A any](ctx context.Context, s *Service, in *lane, request Q, answer func(*survey.Survey, Q) (A, error)) (response A, err error) {
	err = s.surveying(ctx, in, request.GetNamespace(), func(cluster *survey.Survey) (err error) {
		response, err = answer(cluster, request)
		return err
	})
	return response, err
}
