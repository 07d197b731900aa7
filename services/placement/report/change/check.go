package change

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/view"
	"github.com/cozystack/placement/shim/admission"
)

// Admission gives admission's own handlers, answering from another world.
type Admission func(*view.World) pb.PlacementServiceClient

// Check says what admission would answer to each manifest, with all of them applied.
func Check(s *survey.Survey, admit Admission, request *pb.CheckRequest) (*pb.CheckResponse, error) {
	objects, err := readObjects(s, request.GetNamespace(), request.GetManifests(), nil)
	if err != nil {
		return nil, err
	}
	changed, err := newOverlay(s, objects, true)
	if err != nil {
		return nil, err
	}
	results, err := changed.check(admit, objects)
	return &pb.CheckResponse{Results: results}, err
}

type checker struct {
	*overlay
	service pb.PlacementServiceClient
}

func (v *overlay) check(admit Admission, objects []*object) ([]*pb.CheckResult, error) {
	c := checker{v, admit(v.after.World)}
	results := make([]*pb.CheckResult, len(objects))
	for i, o := range objects {
		runtime.Gosched() // Admission goes first.
		result := &pb.CheckResult{Position: o.Position, Namespace: o.Namespace, ObjectKind: o.Kind, Name: o.Name}
		switch err := cmp.Or(v.after.Context().Err(), c.object(o, result)); {
		case err == nil:
		case fault.KindOf(err) == fault.InvalidRequest, fault.KindOf(err) == fault.LimitExceeded:
			refuse(result, "", field.ErrorTypeInvalid, o.String()+": "+err.Error())
		case survey.OfOnePod(err), fault.KindOf(err) == fault.Forbidden:
			result.Undecided = o.String() + ": " + err.Error()
		default:
			return nil, err
		}
		result.Allowed, results[i] = len(result.Violations) == 0 && result.Undecided == "", result
	}
	return results, nil
}

func refuse(result *pb.CheckResult, path string, kind field.ErrorType, message string) {
	result.Violations = append(result.Violations, &pb.Violation{Field: path, Type: string(kind), Message: message})
}

func (c checker) object(o *object, result *pb.CheckResult) error {
	if o.deleted {
		return c.deletion(o, result)
	}
	if o.stored == state.Releases {
		return c.release(o, result)
	}
	template := templatePath(o)
	if template == nil && admission.SubjectOf(state.Group(o.APIVersion), o.Kind) == admission.OtherSubject {
		return nil
	}
	if seen, err := c.reachesWebhooks(o, result); !seen {
		return err
	}
	if template != nil {
		return c.workload(o, template, result)
	}
	old, err := c.old(o)
	if err != nil {
		return err
	}
	written, err := c.asApplied(o, old)
	if err != nil {
		return err
	}
	anew, err := c.admit(o, written, nil)
	if err != nil {
		return err
	}
	result.SchedulingClass = anew.Resolved.GetSchedulingClass()
	if old == nil {
		result.Violations, result.Warnings = anew.Violations, anew.Warnings
		return anew.Err
	}
	update, err := c.admit(o, written, old)
	result.Violations, result.Warnings = update.Violations, update.Warnings
	if update.Allowed() {
		// A repository must also hold up when its cluster is built again.
		for _, violation := range anew.Violations {
			result.Warnings = append(result.Warnings, violation.GetMessage()+" (allowed only because the cluster has it already)")
		}
	}
	return cmp.Or(err, update.Err)
}

// reachesWebhooks does the apiserver's part: the namespace must exist, and may be exempt.
func (c checker) reachesWebhooks(o *object, result *pb.CheckResult) (bool, error) {
	if o.stored == state.Classes {
		return true, nil
	}
	namespace, err := c.after.Namespace(cmp.Or(o.Namespace, o.Name))
	if absent := (&state.Namespace{Meta: state.Meta{Name: o.Namespace}}); namespace == nil && c.after.IsExempt(absent) {
		namespace = absent // Files seldom hold default or kube-system, which every cluster has.
	}
	switch {
	case err != nil:
	case namespace == nil && o.stored == state.Namespaces: // The same change deletes it.
	case namespace == nil:
		refuse(result, "metadata.namespace", field.ErrorTypeNotFound, o.String()+": metadata.namespace "+rules.Quote(o.Namespace)+" does not exist; create it, or add it to the files")
	case !c.after.IsExempt(namespace):
		return true, nil
	case o.stored != state.Namespaces:
		result.Warnings = []string{o.String() + ": namespace " + namespace.Name + " is exempt from the webhooks, so nothing is checked"}
	}
	return false, err
}

func (c checker) deletion(o *object, result *pb.CheckResult) error {
	if !c.exists(o) {
		result.Warnings = []string{o.String() + ": it does not exist"}
	}
	if o.stored != state.Classes {
		return nil
	}
	old, err := c.old(o)
	if old == nil {
		return err
	}
	decision, err := c.admit(o, nil, old)
	result.Violations, result.Warnings = decision.Violations, decision.Warnings
	return cmp.Or(err, decision.Err)
}

// exists is false if the store would hold the object and does not, as after a slip in its name.
func (v *overlay) exists(o *object) bool {
	switch store := v.before.Store; {
	case o.isTenant() && v.before.ClusterWide && store.Namespace(o.child()) != nil:
		return true
	case o.isApplication():
		return store.Application(o.Namespace, o.application()) != nil
	case o.stored == state.Releases:
		return store.Release(o.Namespace, o.Name) != nil
	case o.stored == state.Namespaces:
		return store.Namespace(o.Name) != nil
	default:
		return o.stored != state.Classes || store.Class(o.Name) != nil
	}
}

// admit sends a write through the shim's own translation, as the apiserver would.
func (c checker) admit(o *object, written, old jsontext.Value) (admission.Decision, error) {
	if !c.after.ClusterWide && (o.is(names.KruiseGroup, names.SpreadKind) || old == nil && o.is("", "Pod") && namesNode(written)) {
		return admission.Decision{}, fault.Forbidden.Errorf("the answer would tell of nodes or of a workload's template, which needs get on %s.%s cluster-wide", names.AccessResource, names.Group)
	}
	operation := "UPDATE"
	if old == nil {
		operation = "CREATE"
	} else if written == nil {
		operation = "DELETE"
	}
	kind := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
	// Admission tells an unchanged spec by its text, which the apiserver writes with sorted keys.
	body, err := json.Marshal(reviewBody{"admission.k8s.io/v1", "AdmissionReview", fields{
		"uid": "check", "kind": fields{"group": kind.Group, "version": kind.Version, "kind": kind.Kind},
		"operation": operation, "namespace": o.Namespace, "name": o.Name, "object": written, "oldObject": old,
	}}, json.Deterministic(true), jsontext.ReorderRawObjects(true), state.Lenient)
	if err != nil {
		return admission.Decision{}, err
	}
	review, err := admission.Read(body)
	if err != nil {
		return admission.Decision{}, fault.InvalidRequest.Errorf("it is malformed: %w", err)
	}
	decision := review.Admit(c.after.Context(), c.service)
	decision.Warnings = slices.Compact(decision.Warnings)
	return decision, nil
}

type reviewBody struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Request    fields `json:"request"`
}
