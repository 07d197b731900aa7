package survey

import (
	"cmp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// ResolvePod gives the class of a new pod. It follows the pod's owners only where they can
// change the class, so the answer may lack the application and the warnings about it.
func (s *Survey) ResolvePod(policy rules.Policy, pod *state.Pod) (rules.Resolution, error) {
	if len(policy.Allowed) == 0 || !s.AnyApplicationNamesClass(pod.Namespace) {
		ownerless := *pod
		ownerless.Links = state.Links{}
		pod = &ownerless
	}
	return rules.ResolveUnder(s, policy, rules.Question{Namespace: pod.Namespace, Pod: pod})
}

// ResolveApplication gives the class of an application's new pods or, for nil, of a plain pod.
func (s *Survey) ResolveApplication(policy rules.Policy, application *state.Release) (rules.Resolution, error) {
	question := rules.Question{Namespace: policy.Namespace}
	if application != nil && application.Class != "" {
		question.Application, question.Class = application.Application, application.Class
	}
	return rules.ResolveUnder(s, policy, question)
}

// ApplicationsIn lists a namespace's by kind and name. Tenant objects are not among them: their
// class is that of another namespace.
func (s *Survey) ApplicationsIn(namespace string) []*state.Release {
	applications := slices.DeleteFunc(s.Applications(namespace), func(a *state.Release) bool { return a.Application.Kind == names.TenantKind })
	slices.SortFunc(applications, func(a, b *state.Release) int {
		return cmp.Or(strings.Compare(a.Application.Kind, b.Application.Kind), strings.Compare(a.Application.Name, b.Application.Name))
	})
	return applications
}

// OfOnePod reports whether err comes from one pod's owners, and would come again: the service may
// not read them, or they are too many. A report says so and goes on. Any other error ends it.
func OfOnePod(err error) bool {
	return apierrors.IsForbidden(err) || fault.KindOf(err) == fault.LimitExceeded
}
