package chaos_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// There are many classes, so that a wrong answer is seldom right by chance.
var classes = []string{"c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9"}

type policy struct {
	class   string
	allowed []string
}

// tenant is a namespace with two applications, and an owner of pods that belongs to one of them.
// It remembers every edit, and so can judge an answer without Placement's rules.
type tenant struct {
	cluster      *harness.Cluster
	namespace    string
	policy       history[policy]
	applications [2]history[string]
	ownerIsOf    history[int]
	// The orphan's owner is gone. That is never cached, so each costs a live read.
	owned, orphan *corev1.Pod
}

func newTenant(t *testing.T, cluster *harness.Cluster, dice *rand.Rand) *tenant {
	t.Helper()
	n, ctx := &tenant{cluster: cluster, namespace: unique("tenant")}, t.Context()
	local.Check(t, errors.Join(n.editPolicy(ctx, dice), n.editApplication(ctx, dice, 0), n.editApplication(ctx, dice, 1), n.relabelOwner(ctx, 0)))
	n.owned = harness.PodOf(cluster.MustStore(t, n.owner(0)))
	n.orphan = n.owned.DeepCopy()
	n.orphan.OwnerReferences[0].Name = "gone"
	return n
}

func (n *tenant) edit(ctx context.Context, dice *rand.Rand) error {
	switch roll := dice.IntN(20); {
	case roll < 9:
		return n.editPolicy(ctx, dice)
	case roll < 17:
		return n.editApplication(ctx, dice, dice.IntN(2))
	case roll < 18:
		return n.relabelOwner(ctx, dice.IntN(2))
	default: // A cache that kept what has been deleted would grow by these.
		passing := harness.Release(n.namespace, "Redis", unique("cache"), classes[0])
		return errors.Join(n.cluster.Apply(ctx, passing), n.cluster.Delete(ctx, passing))
	}
}

func (n *tenant) editPolicy(ctx context.Context, dice *rand.Rand) error {
	shuffled := slices.Clone(classes)
	dice.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	next := policy{shuffled[0], shuffled[1 : 1+dice.IntN(len(classes))]}
	return n.policy.write(next, func() error { return n.cluster.Apply(ctx, harness.Tenant(n.namespace, next.class, next.allowed...)) })
}

func (n *tenant) editApplication(ctx context.Context, dice *rand.Rand, number int) error {
	class := classes[dice.IntN(len(classes))]
	return n.applications[number].write(class, func() error {
		return n.cluster.Apply(ctx, harness.Release(n.namespace, "Postgres", fmt.Sprint(number), class))
	})
}

func (n *tenant) relabelOwner(ctx context.Context, application int) error {
	return n.ownerIsOf.write(application, func() error { return n.cluster.Apply(ctx, n.owner(application)) })
}

func (n *tenant) owner(application int) string {
	return harness.Database(n.namespace, "db", harness.ReleaseName("Postgres", fmt.Sprint(application)))
}

// rightClasses gives those that a pod may get, with each object as it was at some moment within its bound.
func (n *tenant) rightClasses(pod *corev1.Pod, asked, answered time.Time, maxStaleness time.Duration) (right []string) {
	oldest := asked.Add(-maxStaleness)
	requested := []string{""}
	if pod == n.owned {
		requested = nil
		for _, application := range n.ownerIsOf.between(asked.Add(-lineage.LinkLife), answered) {
			requested = append(requested, n.applications[application].between(oldest, answered)...)
		}
	}
	for _, policy := range n.policy.between(oldest, answered) {
		for _, class := range requested {
			if !slices.Contains(policy.allowed, class) {
				class = policy.class
			}
			right = append(right, class)
		}
	}
	slices.Sort(right)
	return slices.Compact(right)
}
