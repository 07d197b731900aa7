package state

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/names"
)

// Lenient leaves out two checks that Kubernetes does not make either, and that cost most where
// most of an object is skipped.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Kind is one of the kinds that a Store holds.
type Kind struct {
	APIVersion, Name, Resource string
	Namespaced                 bool
	// Decode reads the next object. It skips what the rules do not read, so an application's
	// values are never held.
	Decode func(*jsontext.Decoder) (Entry, error)
}

// The kinds that a Store holds.
var (
	Namespaces = &Kind{APIVersion: "v1", Name: "Namespace", Resource: "namespaces", Decode: decoder(toNamespace)}
	Classes    = &Kind{APIVersion: names.ClassGroup + "/v1alpha1", Name: names.ClassKind, Resource: "schedulingclasses", Decode: decoder(toClass)}
	Releases   = &Kind{APIVersion: "helm.toolkit.fluxcd.io/v2", Name: "HelmRelease", Resource: "helmreleases", Namespaced: true, Decode: decoder(toRelease)}
	Nodes      = &Kind{APIVersion: "v1", Name: "Node", Resource: "nodes", Decode: decoder(toNode)}

	Kinds = []*Kind{Namespaces, Classes, Releases, Nodes}
)

// KindOf gives the Kind of an object of any version, or nil if a Store does not hold such objects.
func KindOf(apiVersion, kind string) *Kind {
	for _, known := range Kinds {
		if known.Name == kind && Group(known.APIVersion) == Group(apiVersion) {
			return known
		}
	}
	return nil
}

// Parse decodes one object.
func (k *Kind) Parse(object []byte) (Entry, error) {
	return k.Decode(jsontext.NewDecoder(bytes.NewBuffer(object), Lenient))
}

// ParseOwner reads the links of an object of any kind.
func ParseOwner(data []byte) (*Owner, error) {
	var o struct {
		Metadata metadata `json:"metadata"`
	}
	if err := json.Unmarshal(data, &o, Lenient); err != nil {
		return nil, err
	}
	return &Owner{o.Metadata.meta(), o.Metadata.links()}, nil
}

// ParseApplication reads an object of apps.cozystack.io as the release that stores it. It cannot
// know that release's name, and gives one that no HelmRelease can have.
func ParseApplication(data []byte) (*Release, error) {
	var o object[classField]
	if err := json.Unmarshal(data, &o, Lenient); err != nil {
		return nil, err
	}
	meta := o.Metadata.meta()
	meta.Name = o.Kind + "/" + o.Metadata.Name
	return application(meta, ApplicationRef{o.Kind, o.Metadata.Name}, o.Spec), nil
}

type object[Spec any] struct {
	Kind     string   `json:"kind"`
	Metadata metadata `json:"metadata"`
	Spec     Spec     `json:"spec"`
}

type metadata struct {
	Namespace   string            `json:"namespace"`
	Name        string            `json:"name"`
	UID         string            `json:"uid"`
	Version     string            `json:"resourceVersion"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Owners      []OwnerRef        `json:"ownerReferences"`
}

func (m *metadata) meta() Meta   { return Meta{m.Namespace, m.Name, m.UID, m.Version} }
func (m *metadata) links() Links { return NewLinks(m.Namespace, m.Owners, m.Labels) }

func decoder[Spec any](convert func(*metadata, Spec) Entry) func(*jsontext.Decoder) (Entry, error) {
	return func(in *jsontext.Decoder) (Entry, error) {
		var o object[Spec]
		if err := json.UnmarshalDecode(in, &o); err != nil {
			return nil, err
		}
		return convert(&o.Metadata, o.Spec), nil
	}
}

func toNamespace(m *metadata, _ struct{}) Entry {
	parent := m.links().Parent()
	return &Namespace{
		Meta:   m.meta(),
		Parent: parent.Name, ParentUID: parent.UID,
		Class:       m.Labels[names.Class],
		Allowed:     SplitList(m.Annotations[names.Allowlist]),
		UnreadLabel: m.Labels[names.UnreadClassLabel],
		System:      m.Labels[names.SystemLabel] == "true",
	}
}

func toClass(m *metadata, spec jsontext.Value) Entry {
	class := &Class{Meta: m.meta()}
	if len(spec) == 0 {
		return class
	}
	if err := json.Unmarshal(spec, &class.Spec, Lenient); err != nil {
		class.Spec, class.Unreadable = ClassSpec{}, fmt.Errorf("the spec of SchedulingClass %s is malformed: %w", m.Name, err)
	}
	return class
}

func toNode(m *metadata, spec struct {
	Taints []corev1.Taint `json:"taints"`
},
) Entry {
	return &Node{Meta: m.meta(), Labels: m.Labels, Taints: spec.Taints}
}

func toRelease(m *metadata, spec struct {
	Values classField `json:"values"`
},
) Entry {
	ref := ApplicationRef{m.Labels[names.ApplicationKindLabel], m.Labels[names.ApplicationNameLabel]}
	if m.Labels[names.ApplicationGroupLabel] != names.ApplicationGroup || ref.Kind == "" || ref.Name == "" {
		return &Release{Meta: m.meta(), Links: new(m.links())}
	}
	return application(m.meta(), ref, spec.Values)
}

func application(meta Meta, ref ApplicationRef, class classField) *Release {
	if ref.Kind == names.TenantKind {
		class = "" // A Tenant's field is its child's class, not that of its own pods.
	}
	return &Release{Meta: meta, Application: ref, Class: string(class)}
}

// classField reads the schedulingClass out of an application's values. Nothing enforces their
// schema, so whatever is not a string in an object counts as empty.
type classField string

func (c *classField) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != '{' {
		return in.SkipValue()
	}
	var values struct {
		Class jsontext.Value `json:"schedulingClass"`
	}
	if err := json.UnmarshalDecode(in, &values); err != nil || values.Class.Kind() != '"' {
		return err
	}
	return json.Unmarshal(values.Class, (*string)(c), Lenient)
}
