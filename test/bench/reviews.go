package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

// sample is a review that kube-apiserver sent for a pod of a ReplicaSet.
type sample struct {
	review  string
	Request struct {
		UID    string         `json:"uid"`
		Object jsontext.Value `json:"object"`
	} `json:"request"`
}

func readSample() (*sample, error) {
	review, err := os.ReadFile(filepath.Join(local.Root(), "shim", "admission", "testdata", "review-8k.json"))
	if err != nil {
		return nil, err
	}
	s := &sample{review: string(review)}
	return s, json.Unmarshal(review, s)
}

// moved makes the sample's review, or its pod, that of another namespace and ReplicaSet.
func moved(text, namespace, owner, ownerUID string) string {
	return strings.NewReplacer(`"tenant-a"`, `"`+namespace+`"`, `"postgres-db-rs"`, `"`+owner+`"`, "4a66ec96-005a-4f88-ba39-c49a518ae737", ownerUID).Replace(text)
}

// podReviews has the review of a pod in each tenant, and knows the right answers.
type podReviews struct {
	*sample
	bodies  [][]byte
	classes []string
	// rightPatches has the class that each patch seen so far gives. The pods differ in nothing that a patch reads.
	rightPatches sync.Map
}

// link ties the sample's review to the release of an application.
type link func(review string, application int) string

func byOwners(review string, _ int) string { return review }

// byFluxLabel spares a real cluster the owners.
func byFluxLabel(review string, application int) string {
	return strings.NewReplacer(`"ownerReferences":`, `"formerOwners":`, `"labels":{`, fmt.Sprintf(`"labels":{%q:%q,`, names.FluxName, releaseName(application))).Replace(review)
}

func newPodReviews(w world, link link) (*podReviews, error) {
	s, err := readSample()
	if err != nil {
		return nil, err
	}
	p := &podReviews{sample: s}
	for i := range w.tenants {
		p.bodies = append(p.bodies, []byte(moved(link(s.review, i), w.tenantOf(i), releaseName(i), ownerUID(i))))
		p.classes = append(p.classes, w.rightClass(i))
	}
	return p, nil
}

// scatter keeps requests from coming in the order in which their objects lie in memory.
func scatter(i, count int) int { return i * 7919 % count }

// callers each have a connection, over which they send the reviews to a path.
func (p *podReviews) callers(sandbox *local.Sandbox, count int, address, path string) []call {
	return p.callersChecking(sandbox, count, address, path, p.check)
}

func (p *podReviews) callersChecking(sandbox *local.Sandbox, count int, address, path string, check func(response, string) error) []call {
	var callers []call
	for range count {
		// Not yet: a server closes a connection that brings no request, and the next peer may take minutes to build.
		dial := sync.OnceValues(func() (*connection, error) { return connect(sandbox, address) })
		callers = append(callers, func(ctx context.Context, i int) error {
			conn, err := dial()
			if err != nil {
				return err
			}
			i = scatter(i, len(p.bodies))
			response, err := conn.review(ctx, path, p.bodies[i])
			if err != nil {
				return err
			}
			return check(response, p.classes[i])
		})
	}
	return callers
}

func (p *podReviews) check(r response, class string) error {
	if !r.Allowed || r.UID != p.Request.UID || r.PatchType != "JSONPatch" {
		return fmt.Errorf("a pod of class %s got %+v", class, r)
	}
	if given, _ := p.rightPatches.Load(string(r.Patch)); given == class {
		return nil
	}
	patch, err := jsonpatch.DecodePatch(r.Patch)
	if err != nil {
		return err
	}
	pod, err := patch.Apply(p.Request.Object)
	if err == nil {
		err = checkPod(pod, class)
	}
	if err == nil {
		p.rightPatches.Store(string(r.Patch), class)
	}
	return err
}

func checkPod(object []byte, class string) error {
	var pod struct {
		Metadata struct{ Labels, Annotations map[string]string }
		Spec     struct{ SchedulerName string }
	}
	if err := json.Unmarshal(object, &pod, json.MatchCaseInsensitiveNames(true)); err != nil {
		return err
	}
	if pod.Metadata.Annotations[names.Class] != class || pod.Metadata.Labels[names.Class] != class || pod.Spec.SchedulerName != names.Scheduler {
		return fmt.Errorf("a pod of class %s became %+v", class, pod)
	}
	return nil
}
