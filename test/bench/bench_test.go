package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

// The other groups build the peers or fill a cluster, which is too slow for a test.
func TestTheSurveyGetsTheRightAnswerToEveryKindOfReview(t *testing.T) {
	var out strings.Builder
	local.Check(t, run(t.Context(), options{groups: "survey", size: 0.01, rounds: 1, round: time.Millisecond}, &out))
	for _, kind := range reviewKinds {
		if !strings.Contains(out.String(), "| "+kind.name+" |") {
			t.Errorf("there is no row for %q:\n%s", kind.name, &out)
		}
	}
}

func TestAWrongAnswerIsCaughtEvenIfItWasRightForAnotherPod(t *testing.T) {
	reviews, err := newPodReviews(fullWorld.times(0), byOwners)
	local.Check(t, err)
	right := response{UID: reviews.Request.UID, Allowed: true, PatchType: "JSONPatch", Patch: constantPatch}
	local.Check(t, reviews.check(right, constantClass))
	if reviews.check(right, "class-0001") == nil {
		t.Error("another class passed")
	}
	for name, spoil := range map[string]func(*response){
		"a refusal":   func(r *response) { r.Allowed = false },
		"another UID": func(r *response) { r.UID = "other" },
		"no patch":    func(r *response) { r.Patch = nil },
		"half a patch": func(r *response) {
			r.Patch = fmt.Appendf(nil, `[{"op":"add","path":"/spec/schedulerName","value":%q}]`, names.Scheduler)
		},
	} {
		wrong := right
		if spoil(&wrong); reviews.check(wrong, constantClass) == nil {
			t.Errorf("%s passed", name)
		}
	}
}
