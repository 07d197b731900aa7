package rules

// Reads the application's class, the pod's class annotation and the tenant's policy.
//
//	Postgres db asks for class "gpu", which is not allowed in tenant-acme; using "eu-west"

import (
	"fmt"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// Source says whose choice a class is.
type Source int

// The sources, after None in order of precedence.
const (
	None Source = iota
	FromApplication
	FromPod
	FromTenant
)

func (s Source) String() string { return [...]string{"none", "application", "pod", "tenant"}[s] }

// Outcome is what became of a candidate.
type Outcome int

// The outcomes.
const (
	Outranked Outcome = iota
	Won
	NotAccepted
	NotFound
)

func (o Outcome) String() string {
	return [...]string{"outranked", "won", "not_accepted", "not_found"}[o]
}

// Candidate is a class that somebody asked for.
type Candidate struct {
	Class   string
	Source  Source
	Outcome Outcome
}

// PassedOver reports whether the candidate had its turn and lost.
func (c Candidate) PassedOver() bool { return c.Outcome == NotAccepted || c.Outcome == NotFound }

// Question asks for the class of a pod, of an application's pods, or with neither of a plain pod.
type Question struct {
	Namespace   string
	Pod         *state.Pod
	Application state.ApplicationRef
	// Class, if set, stands in for the class that the application names.
	Class string
}

// Resolution says which class applies, and why.
type Resolution struct {
	Policy Policy
	// Class is nil for none.
	Class      *state.Class
	Source     Source
	Candidates []Candidate
	// Application is zero if there is none, or if it could not matter and was not looked for.
	Application state.ApplicationRef
	Warnings    []string
}

// ClassName is empty for no class.
func (r *Resolution) ClassName() string {
	if r.Class == nil {
		return ""
	}
	return r.Class.Name
}

// Resolve gives the first class that is asked for, is accepted and exists.
func Resolve(cluster Cluster, q Question) (Resolution, error) {
	return underPolicy(cluster, q.Namespace, func(policy Policy) (Resolution, bool, error) {
		r, err := ResolveUnder(cluster, policy, q)
		confirm := false
		for _, candidate := range r.Candidates {
			confirm = confirm || candidate.Outcome == NotAccepted
		}
		return r, confirm, err
	})
}

// ResolveUnder is Resolve for a caller that has the policy already, and asks about many pods.
func ResolveUnder(cluster Cluster, policy Policy, q Question) (Resolution, error) {
	r := Resolution{Policy: policy, Application: q.Application, Candidates: make([]Candidate, 0, 3)}
	requested, err := r.applicationClass(cluster, q)
	if err != nil {
		return r, err
	}
	r.nominate(requested, FromApplication)
	// Cozystack's lineage webhook stamps the tenant's class before we see a pod: that is no choice of the pod's.
	if q.Pod != nil && q.Pod.Annotations[names.Class] != policy.Class {
		r.nominate(q.Pod.Annotations[names.Class], FromPod)
	}
	r.nominate(policy.Class, FromTenant)

	for i := 0; i < len(r.Candidates) && r.Class == nil; i++ {
		candidate := &r.Candidates[i]
		if !policy.Accepts(candidate.Class) {
			candidate.Outcome = NotAccepted
			continue
		}
		if r.Class, err = cluster.Class(candidate.Class); err != nil {
			return r, err
		}
		candidate.Outcome = NotFound
		if r.Class != nil {
			candidate.Outcome, r.Source = Won, candidate.Source
		}
	}
	for _, candidate := range r.Candidates {
		if candidate.PassedOver() {
			r.Warnings = append(r.Warnings, r.whyPassedOver(candidate))
		}
	}
	return r, nil
}

func (r *Resolution) nominate(class string, source Source) {
	if class != "" {
		r.Candidates = append(r.Candidates, Candidate{Class: class, Source: source})
	}
}

// applicationClass finds the application, if it can matter, and gives the class that it names.
func (r *Resolution) applicationClass(cluster Cluster, q Question) (string, error) {
	var application *state.Release
	var err error
	switch {
	case q.Class != "":
		return q.Class, nil
	case !q.Application.IsZero():
		application, err = cluster.Application(q.Namespace, q.Application)
		if application == nil && err == nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s does not exist in %s; this is the class that it would get by naming none", q.Application, q.Namespace))
		}
	case q.Pod == nil:
	case len(r.Policy.Allowed) > 0:
		application, err = cluster.ApplicationOf(q.Pod)
	case cluster.AnyApplicationNamesClass(q.Namespace):
		// With no list the application can only earn a warning, which is not worth a refusal.
		application, _ = cluster.ApplicationOf(q.Pod)
	}
	if application == nil || err != nil {
		return "", err
	}
	r.Application = application.Application
	return application.Class, nil
}

func (r *Resolution) whyPassedOver(candidate Candidate) string {
	asks := "the application asks for"
	switch {
	case candidate.Source == FromTenant:
		asks = r.Policy.Namespace + " has"
	case candidate.Source == FromPod:
		asks = "the pod's annotation asks for"
	case !r.Application.IsZero():
		asks = r.Application.String() + " asks for"
	}
	why := "does not exist"
	if candidate.Outcome == NotAccepted {
		why = "is not in the allowedSchedulingClasses of " + r.Policy.Namespace
	}
	instead := "no class"
	if r.Class != nil {
		instead = Quote(r.Class.Name)
	}
	return asks + " class " + Quote(candidate.Class) + ", which " + why + "; using " + instead
}
