package site

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/clients/placement-dashboard/patch"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

// policyPage is the administrator's picker for a tenant's own class and list.
type policyPage struct {
	*visit
	Policy  *pb.Tenant
	Classes []*pb.Class
	// OwnClass and Allowed are the tenant's settings until the form is sent, and then the form's.
	OwnClass string
	Allowed  []string

	Effects *effects
	Patches []patch.Patch
}

// Lists reports whether a class is ticked.
func (p *policyPage) Lists(class string) bool { return slices.Contains(p.Allowed, class) }

func (s *site) policy(ctx context.Context, v *visit) (any, error) {
	classes, err := s.allClasses(ctx, "")
	if err != nil {
		return nil, err
	}
	answer, err := s.Service.GetTenant(ctx, &pb.GetTenantRequest{Namespace: v.Namespace})
	if err != nil {
		return nil, err
	}
	// The service also lists the names that other tenants have misspelt.
	classes = slices.DeleteFunc(classes, func(class *pb.Class) bool { return !class.GetExists() })
	own := answer.GetTenant().GetOwn()
	page := &policyPage{
		visit: v, Policy: answer.GetTenant(), Classes: classes,
		OwnClass: own.GetSchedulingClass(), Allowed: own.GetAllowedSchedulingClasses(),
	}
	// A name that is set today must be on the form, or sending the form would drop it unasked.
	for _, name := range append([]string{page.OwnClass}, page.Allowed...) {
		if !page.offers(name) {
			page.Classes = append(page.Classes, &pb.Class{Name: name})
		}
	}
	if !v.query.Has("class") {
		return page, nil
	}
	if err := page.choose(v.Param("class"), v.query["allowed"]); err != nil {
		return page, err
	}
	namespace, err := page.namespace()
	if err != nil {
		return page, err
	}
	if page.Effects, err = s.effects(ctx, &pb.PreviewRequest{Apply: []*pb.Manifest{{Json: string(namespace)}}}); err != nil {
		return page, err
	}
	if !page.Effects.Refused() {
		page.Patches = page.patches()
	}
	return page, nil
}

func (p *policyPage) offers(name string) bool {
	return name == "" || slices.ContainsFunc(p.Classes, func(class *pb.Class) bool { return class.GetName() == name })
}

// choose keeps the list in its order and adds to its end, so that an untouched form changes nothing.
func (p *policyPage) choose(class string, ticked []string) error {
	for _, name := range append([]string{class}, ticked...) {
		if !p.offers(name) {
			return invalid("there is no class %q", name)
		}
	}
	var allowed []string
	for _, name := range slices.Concat(p.Allowed, ticked) {
		if name != "" && slices.Contains(ticked, name) && !slices.Contains(allowed, name) {
			allowed = append(allowed, name)
		}
	}
	p.OwnClass, p.Allowed = class, allowed
	return nil
}

// namespace is the whole of what a preview reads of the changed Namespace.
func (p *policyPage) namespace() ([]byte, error) {
	object := metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}}
	object.Name = p.Namespace
	object.Labels = map[string]string{}
	if p.OwnClass != "" {
		object.Labels[names.Class] = p.OwnClass
	}
	if p.Policy.GetExempt() {
		object.Labels[names.SystemLabel] = "true"
	}
	object.Annotations = map[string]string{names.Allowlist: strings.Join(p.Allowed, ",")}
	if parent := p.Policy.GetParent(); parent != "" {
		object.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Namespace", Name: parent}}
	}
	return json.Marshal(object)
}

// patches change the namespace and, where its name shows that Cozystack made it, its Tenant
// object. Each is needed: the Tenant's chart would put the old class back, and the stock chart
// does not write the list.
func (p *policyPage) patches() []patch.Patch {
	patches := []patch.Patch{patch.Namespace(p.Namespace, p.OwnClass, p.Allowed)}
	parent := p.Policy.GetParent()
	prefix := parent + "-"
	if parent == names.RootTenant {
		prefix = "tenant-"
	}
	if name, found := strings.CutPrefix(p.Namespace, prefix); found {
		patches = append(patches, patch.Tenant(parent, name, p.OwnClass, p.Allowed))
	}
	return patches
}
