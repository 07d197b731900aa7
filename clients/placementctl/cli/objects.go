package cli

// Reads the names of objects from a command line, in the ways that kubectl takes them.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/placementctl/render"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/words"
)

const (
	podKind       = "Pod"
	namespaceKind = "Namespace"
	// anyApplication stands for the kind in `application db`.
	anyApplication = "application"
)

// spellings has the kinds that are no application's. Those come and go, and are looked up.
var spellings = map[string][]string{
	podKind:          {"pod", "pods", "po"},
	namespaceKind:    {"namespace", "namespaces", "ns"},
	names.ClassKind:  {"class", "classes", "schedulingclass", "schedulingclasses"},
	names.TenantKind: {"tenant", "tenants"},
	anyApplication:   {"application", "applications", "app", "apps"},
}

type object struct{ kind, name string }

func (o object) String() string { return o.kind + "/" + o.name }

func kindOf(word string) string {
	word, _, _ = strings.Cut(word, ".") // As in postgreses.apps.cozystack.io.
	for kind, spelt := range spellings {
		if slices.Contains(spelt, strings.ToLower(word)) {
			return kind
		}
	}
	return word
}

// parseObjects takes KIND/NAME..., or KIND NAME...; the word "application" may come before either.
func parseObjects(args []string) ([]object, error) {
	if len(args) > 1 && kindOf(args[0]) == anyApplication && (len(args) > 2 || strings.Contains(args[1], "/")) {
		args = args[1:]
	}
	kind := ""
	if len(args) > 1 && !strings.Contains(args[0], "/") {
		kind, args = args[0]+"/", args[1:]
	}
	objects := make([]object, len(args))
	for i, arg := range args {
		parts := strings.Split(kind+arg, "/")
		if len(parts) != 2 || kindOf(parts[0]) == "" || parts[1] == "" {
			return nil, fmt.Errorf("%q names no object; write KIND/NAME or KIND NAME, such as Postgres/db", kind+arg)
		}
		objects[i] = object{kindOf(parts[0]), parts[1]}
	}
	return objects, nil
}

// application finds the kind that the user means by "postgres", "redises" or "application". One
// that matches nothing is only given its capital, for the service to judge.
func (s *session) application(ctx context.Context, namespace string, o object) (*pb.ApplicationRef, error) {
	candidates, err := placement.AllApplications(ctx, s, &pb.ListApplicationsRequest{Namespace: namespace, Search: o.name})
	if err != nil {
		return nil, err
	}
	found := &pb.ApplicationRef{Kind: strings.ToUpper(o.kind[:1]) + o.kind[1:], Name: o.name}
	var matches []string
	for _, candidate := range candidates {
		if ref := candidate.GetApplication(); ref.GetName() == o.name && (o.kind == anyApplication || spells(o.kind, ref.GetKind())) {
			found, matches = ref, append(matches, render.Application(ref))
		}
	}
	switch {
	case len(matches) > 1:
		return nil, fmt.Errorf("%s could be %s; name one", o, words.Series(matches, "or"))
	case len(matches) == 0 && o.kind == anyApplication:
		return nil, fmt.Errorf("%s has no application named %q; 'placementctl applications -n %[1]s' lists them", namespace, o.name)
	}
	return found, nil
}

func spells(word, kind string) bool {
	return strings.EqualFold(word, kind) || strings.EqualFold(word, kind+"s") || strings.EqualFold(word, kind+"es")
}
