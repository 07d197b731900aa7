package rules_test

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

func TestEachTenantsPolicyFollowsFromItsParentsAndItsOwnSettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, parents := newCluster(), []string{"", "gone"}
		policies := map[string]rules.Policy{}
		for _, name := range []string{names.RootTenant, "t1", "t2", "t3", "t4", "t5"} {
			own := tenant(name, rapid.SampledFrom(parents).Draw(t, "parent"), anyClassName.Draw(t, "class"), anyList.Draw(t, "list")...)
			c.Put(state.Namespaces, own)
			got, err := rules.PolicyOf(c.Namespace, name)
			if err != nil {
				t.Fatal(err)
			}
			parent, class, list := policies[own.Parent], own.Class, own.Allowed
			if parent.Class != "" {
				class = parent.Class
			}
			if parent.Class != "" || len(parent.Allowed) > 0 {
				list = parent.Allowed
			}
			if got.Class != class || !slices.Equal(got.Allowed, list) {
				t.Fatalf("%s has %q and %q, want %q and %q", name, got.Class, got.Allowed, class, list)
			}
			if class != "" && c.Store.Namespace(got.ClassFrom).Class != class {
				t.Fatalf("%s has its class from %s, which does not set it", name, got.ClassFrom)
			}
			if parents = append(parents, name); name != names.RootTenant {
				policies[name] = got
			}
		}
	})
}

func TestTheClimbEnds(t *testing.T) {
	namesake, child := tenant("parent", "", "a"), tenant("child", "parent", "b")
	namesake.UID, child.ParentUID = "new", "old"
	for name, test := range map[string]struct {
		cluster *cluster
		want    string
	}{
		"at a cycle":                    {newCluster(tenant("child", "parent", "b"), tenant("parent", "child", "a")), "a"},
		"at a tenant that owns itself":  {newCluster(tenant("child", "child", "b")), "b"},
		"at the namesake of its parent": {newCluster(namesake, child), "b"},
	} {
		if got, err := rules.PolicyOf(test.cluster.Namespace, "child"); err != nil || got.Class != test.want {
			t.Errorf("%s: got %q and %v, want %q", name, got.Class, err, test.want)
		}
	}
}

func TestATreePastTheDepthLimitIsRefused(t *testing.T) {
	c := newCluster(tenant("1", "", "a"))
	for depth := 2; depth <= rules.MaxTenantDepth+1; depth++ {
		c.Put(state.Namespaces, tenant(strconv.Itoa(depth), strconv.Itoa(depth-1), ""))
	}
	if got, err := rules.PolicyOf(c.Namespace, strconv.Itoa(rules.MaxTenantDepth)); err != nil || got.Class != "a" {
		t.Errorf("at the limit: got %q and %v", got.Class, err)
	}
	if _, err := rules.PolicyOf(c.Namespace, strconv.Itoa(rules.MaxTenantDepth+1)); fault.KindOf(err) != fault.LimitExceeded {
		t.Errorf("past the limit: %v", err)
	}
}
