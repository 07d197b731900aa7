package rules

// Reads a Namespace's class label, allowlist annotation and ownerReferences, and its ancestors'.

import (
	"slices"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// MaxTenantDepth is past any real tree: each level lengthens a name that must fit 63 characters.
const MaxTenantDepth = 64

// Policy is what is in effect for a tenant.
type Policy struct {
	Namespace string
	Class     string
	Allowed   []string
	// ClassFrom and ListFrom name the namespaces whose settings these are.
	ClassFrom, ListFrom string
}

// Namespaces looks a namespace up, and gives nil if there is none.
type Namespaces func(name string) (*state.Namespace, error)

// PolicyOf works out a tenant's policy from the top of its tree down.
func PolicyOf(lookUp Namespaces, namespace string) (Policy, error) {
	tenant, err := lookUp(namespace)
	if err != nil {
		return Policy{}, err
	}
	if tenant == nil {
		return Policy{}, fault.NamespaceNotFound.Errorf("namespace %s does not exist", Quote(namespace))
	}
	parent, err := inheritedBy(lookUp, tenant)
	return parent.passTo(tenant), err
}

// inheritedBy gives the policy that a tenant's parent passes down: the zero value if none does.
func inheritedBy(lookUp Namespaces, tenant *state.Namespace) (Policy, error) {
	climbed := append(make([]*state.Namespace, 0, 8), tenant)
	for child := tenant; child.Parent != "" && child.Parent != names.RootTenant; {
		if slices.ContainsFunc(climbed, func(seen *state.Namespace) bool { return seen.Name == child.Parent }) {
			break
		}
		if len(climbed) == MaxTenantDepth {
			return Policy{}, fault.LimitExceeded.Errorf("namespace %s is nested more than %d deep", tenant.Name, MaxTenantDepth)
		}
		parent, err := lookUp(child.Parent)
		if err != nil {
			return Policy{}, err
		}
		if parent == nil || !parent.Is(child.ParentUID) {
			break
		}
		climbed, child = append(climbed, parent), parent
	}
	var policy Policy
	for _, ancestor := range slices.Backward(climbed[1:]) {
		policy = policy.passTo(ancestor)
	}
	return policy, nil
}

// passTo gives the policy of a child of p's tenant.
func (p Policy) passTo(child *state.Namespace) Policy {
	p.Namespace = child.Name
	if !p.bindsList() && (child.Class != "" || len(child.Allowed) > 0) {
		p.Allowed, p.ListFrom = child.Allowed, child.Name
	}
	if p.Class == "" && child.Class != "" {
		p.Class, p.ClassFrom = child.Class, child.Name
	}
	return p
}

// bindsList reports whether children get p's list, even an empty one, in place of their own.
func (p Policy) bindsList() bool { return p.Class != "" || len(p.Allowed) > 0 }

// Accepts reports whether the tenant may use a class.
func (p Policy) Accepts(class string) bool {
	return class != "" && (class == p.Class || slices.Contains(p.Allowed, class))
}

// Accepted lists the tenant's class, then the others that it may use, each once.
func (p Policy) Accepted() []string {
	accepted, seen := make([]string, 0, 1+len(p.Allowed)), map[string]bool{p.Class: true}
	if p.Class != "" {
		accepted = append(accepted, p.Class)
	}
	for _, class := range p.Allowed {
		if !seen[class] {
			seen[class], accepted = true, append(accepted, class)
		}
	}
	return accepted
}

// notAllowed words the refusal of a class that p does not accept.
func (p Policy) notAllowed(class string) string {
	remedy := "leave it out"
	if accepted := p.Accepted(); len(accepted) > 0 {
		remedy = "use " + oneOf(accepted)
	}
	return Quote(class) + " is not allowed in " + p.Namespace + "; " + remedy +
		", or ask an administrator to add it to the tenant's allowedSchedulingClasses"
}

// underPolicy decides by the cached policy. If that answer holds the policy against the user, it
// decides again by the current one: the class may just have been listed.
func underPolicy[T any](cluster Cluster, namespace string, decide func(Policy) (answer T, confirm bool, err error)) (T, error) {
	var none T
	policy, err := PolicyOf(cluster.Namespace, namespace)
	if err != nil {
		return none, err
	}
	answer, confirm, err := decide(policy)
	if err != nil || !confirm {
		return answer, err
	}
	current, err := PolicyOf(cluster.CurrentNamespace, namespace)
	if err != nil {
		return none, err
	}
	if current.Class == policy.Class && slices.Equal(current.Allowed, policy.Allowed) {
		return answer, nil
	}
	answer, _, err = decide(current)
	return answer, err
}
