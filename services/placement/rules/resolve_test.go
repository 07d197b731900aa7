package rules_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

func podAsking(class string) rules.Question {
	return rules.Question{Namespace: "acme", Pod: &state.Pod{Namespace: "acme", Annotations: map[string]string{names.Class: class}}}
}

// rightClass is the rule in a few lines, with no reads to fail.
func rightClass(c *cluster, annotation string) string {
	acme := c.Store.Namespace("acme")
	asked := []string{annotation, acme.Class}
	if c.application != nil {
		asked = slices.Insert(asked, 0, c.application.Class)
	}
	for _, name := range asked {
		if (name == acme.Class || slices.Contains(acme.Allowed, name)) && c.Store.Class(name) != nil {
			return name
		}
	}
	return ""
}

func TestAPodGetsTheFirstClassThatIsAcceptedAndExists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, annotation := anyCluster.Draw(t, "cluster"), anyClassName.Draw(t, "annotation")
		got, err := rules.Resolve(c, podAsking(annotation))
		if want := rightClass(c, annotation); err != nil || got.ClassName() != want {
			t.Fatalf("got %q and %v, want %q", got.ClassName(), err, want)
		}
		passedOver := slices.DeleteFunc(got.Candidates, func(c rules.Candidate) bool { return !c.PassedOver() })
		if len(got.Warnings) != len(passedOver) {
			t.Fatalf("%v were passed over, with the warnings %q", passedOver, got.Warnings)
		}
		if len(passedOver) == 0 && c.liveReads > 0 {
			t.Fatal("nothing was passed over, and yet the policy was read live")
		}
	})
}

func TestWhicheverReadsFailTheClassIsRightOrThereIsNoAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, annotation := anyCluster.Draw(t, "cluster"), anyClassName.Draw(t, "annotation")
		c.fails = func(read string) bool { return rapid.IntRange(0, 3).Draw(t, read) == 3 }
		got, err := rules.Resolve(c, podAsking(annotation))
		if want := rightClass(c, annotation); !errors.Is(err, errRead) && (err != nil || got.ClassName() != want) {
			t.Fatalf("got %q and %v, want %q", got.ClassName(), err, want)
		}
	})
}

func TestAFailedWalkRefusesAPodOnlyWhereTheTenantHasAList(t *testing.T) {
	for _, list := range [][]string{nil, {"b"}} {
		c := newCluster(tenant("acme", "", "a", list...), class("a", state.ClassSpec{}), application("acme", "b"))
		c.fails = func(read string) bool { return read == "owner" }
		if _, err := rules.Resolve(c, podAsking("")); (err != nil) != (list != nil) {
			t.Errorf("with the list %q: %v", list, err)
		}
	}
}

func TestAClassThatWasJustListedIsAccepted(t *testing.T) {
	c := newCluster(tenant("top", "", "a"), tenant("acme", "top", ""), class("a", state.ClassSpec{}), class("b", state.ClassSpec{}))
	c.current = map[string]*state.Namespace{"top": tenant("top", "", "a", "b")}

	if got, err := rules.Resolve(c, podAsking("b")); err != nil || got.ClassName() != "b" || len(got.Warnings) > 0 {
		t.Errorf("for a pod: got %q, %q and %v", got.ClassName(), got.Warnings, err)
	}
	if got, err := rules.ValidateApplication(c, "acme", database, rules.ClassValue{Name: "b"}, rules.ClassValue{}); err != nil || !got.Allowed() {
		t.Errorf("for an application: got %v and %v", got.Violations, err)
	}
	pod := podAsking("b").Pod
	pod.SchedulerName = names.Scheduler
	if got, err := rules.ValidatePod(c, pod, nil); err != nil || !got.Allowed() {
		t.Errorf("at the backstop: got %v and %v", got.Violations, err)
	}
}

func TestAnAllowedApplicationGetsItsClassOrAWarning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, name := anyCluster.Draw(t, "cluster"), rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "class")
		verdict, err := rules.ValidateApplication(c, "acme", database, rules.ClassValue{Name: name}, rules.ClassValue{})
		resolution, resolveErr := rules.Resolve(c, rules.Question{Namespace: "acme", Application: database, Class: name})
		if err := errors.Join(err, resolveErr); err != nil {
			t.Fatal(err)
		}
		if clean := verdict.Allowed() && len(verdict.Warnings) == 0; clean != (resolution.Source == rules.FromApplication) {
			t.Fatalf("the verdict is %+v, but its pods get their class from: %s", verdict, resolution.Source)
		}
	})
}
