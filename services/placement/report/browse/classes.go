package browse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/state"
)

// maxUsersListed is how many of a class's tenants, and of its applications, GetClass names.
const maxUsersListed = 100

// ListClasses gives a page of the classes that a tenant accepts, or of all that exist or are named.
func ListClasses(s *survey.Survey, request *pb.ListClassesRequest) (*pb.ListClassesResponse, error) {
	page, err := newPager("classes", request)
	if err != nil {
		return nil, err
	}
	c, err := newCatalogue(s, request.GetNamespace())
	if err != nil {
		return nil, err
	}
	response := &pb.ListClassesResponse{}
	for _, name := range c.names() {
		if !page.takes(name, name) {
			continue
		}
		class, err := c.describe(name)
		if err != nil {
			return nil, err
		}
		response.Classes = append(response.Classes, class)
	}
	response.NextPageToken, response.Total = page.end()
	return response, nil
}

// GetClass describes a class, its users and where its pods run.
func GetClass(s *survey.Survey, request *pb.GetClassRequest) (*pb.GetClassResponse, error) {
	name, namespace := request.GetName(), request.GetNamespace()
	c, err := newCatalogue(s, namespace)
	if err != nil {
		return nil, err
	}
	_, named := c.users[name]
	if !named && namespace != "" {
		return nil, fault.ObjectNotFound.Errorf("%s is not among those that %s may use", words.Class(name), namespace)
	}
	response := &pb.GetClassResponse{}
	if response.Class, err = c.describe(name); err != nil {
		return nil, err
	}
	if !named && !response.Class.Exists {
		return nil, fault.ObjectNotFound.Errorf("%s does not exist", words.Class(name))
	}
	for _, tenant := range c.tenants {
		if tenant.Class == name && len(response.Tenants) < maxUsersListed {
			response.Tenants = append(response.Tenants, tenant.Namespace)
		}
		if !response.Class.Exists || !tenant.Accepts(name) || len(response.Applications) == maxUsersListed {
			continue
		}
		for _, release := range s.ApplicationsIn(tenant.Namespace) {
			if release.Class == name && len(response.Applications) < maxUsersListed {
				described, err := application(s, tenant, release)
				if err != nil {
					return nil, err
				}
				response.Applications = append(response.Applications, described)
			}
		}
	}
	return response, c.placePods(name, response)
}

// catalogue is the use that one tenant, or all, make of classes.
type catalogue struct {
	*survey.Survey
	namespace string
	tenants   []survey.Tenant
	// users has every class that one of the tenants accepts.
	users map[string]*users
}

type users struct{ tenants, applications int32 }

func newCatalogue(s *survey.Survey, namespace string) (*catalogue, error) {
	tenants, err := s.Tenants(namespace)
	c := &catalogue{Survey: s, namespace: namespace, tenants: tenants, users: map[string]*users{}}
	of := func(class string) *users {
		if c.users[class] == nil {
			c.users[class] = &users{}
		}
		return c.users[class]
	}
	for _, tenant := range tenants {
		if tenant.Class != "" {
			of(tenant.Class).tenants++
		}
		for _, class := range tenant.Allowed {
			of(class)
		}
		for _, application := range s.Applications(tenant.Namespace) {
			if tenant.Accepts(application.Class) {
				of(application.Class).applications++
			}
		}
	}
	return c, err
}

func (c *catalogue) names() []string {
	var all []string
	for name := range c.users {
		all = append(all, name)
	}
	if c.namespace == "" {
		for _, class := range c.Store.AllClasses() {
			all = append(all, class.Name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (c *catalogue) describe(name string) (*pb.Class, error) {
	use := cmp.Or(c.users[name], &users{})
	described := &pb.Class{Name: name, Tenants: use.tenants, TenantClass: c.namespace != "" && use.tenants > 0}
	class, err := c.Class(name)
	if class == nil {
		return described, err
	}
	described.Exists, described.Applications, described.MatchingNodes = true, use.applications, c.Nodes.OfClass(class).Len()
	if class.Unreadable != nil {
		described.Meaning = []string{"Its spec is malformed, so no pod can be placed by it."}
		return described, nil
	}
	shown := c.Shown(class.Spec.Constraints(), c.namespace)
	spec, err := json.Marshal(state.ClassSpec{
		NodeSelector: shown.NodeSelector, Spread: shown.Spread,
		NodeAffinity: shown.Affinity.NodeAffinity, PodAffinity: shown.Affinity.PodAffinity, PodAntiAffinity: shown.Affinity.PodAntiAffinity,
	}, json.Deterministic(true), state.Lenient)
	described.SpecJson, described.Meaning = string(spec), words.Meaning(shown)
	return described, err
}

// placePods counts a class's pods on each node.
func (c *catalogue) placePods(name string, response *pb.GetClassResponse) error {
	var labels map[string]string
	if c.namespace == "" && len(content.IsLabelValue(name)) == 0 {
		labels = map[string]string{names.Class: name} // Spares the reading of every pod there is.
	}
	pods := map[string]int32{}
	err := c.Pods(c.tenants, labels, nil, func(_ *survey.Tenant, pod *survey.Pod) error {
		if pod.Class() == name {
			pods[pod.NodeName]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	class, err := c.Class(name)
	members := c.Nodes.OfClass(class)
	for i, node := range c.Nodes.All() {
		if matches := class != nil && members.Has(i); matches || pods[node.Name] > 0 {
			response.Nodes = append(response.Nodes, &pb.NodePods{Zone: node.Labels[corev1.LabelTopologyZone], Node: node.Name, Pods: pods[node.Name], Matches: matches})
		}
	}
	response.PendingPods = pods[""]
	slices.SortStableFunc(response.Nodes, func(a, b *pb.NodePods) int { return strings.Compare(a.Zone, b.Zone) })
	if !c.ClusterWide {
		for _, row := range response.Nodes {
			row.Node = ""
		}
	}
	return err
}
