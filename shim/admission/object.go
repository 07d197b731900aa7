package admission

import (
	"fmt"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

// object is what is read of a review's object or oldObject. Only these fields can reach the
// service, which is how env and application values stay in the shim.
type object struct {
	// raw is the whole of it, or nil if there is none.
	raw     []byte
	subject Subject
	has     parents
	// overLimit is set if a list was too long, and has been cut.
	overLimit *pb.Violation

	name, generateName  string
	labels, annotations map[string]string
	owners              []*pb.OwnerReference
	terminating         bool

	// Of a pod.
	schedulerName, nodeName string
	constraints             []byte

	// Of an application or a Tenant.
	class                string
	allowed              []string
	notAString, notAList bool

	// Of a class or a WorkloadSpread.
	spec []byte
}

func (o *object) read(s *scanner, subject Subject) {
	*o = object{subject: subject}
	switch {
	case s.peek() == 'n':
	case subject == "" || subject == OtherSubject:
		o.raw = s.raw()
	default:
		o.raw = s.capture(func() {
			for name := range s.members() {
				switch string(name) {
				case "metadata":
					o.readMetadata(s)
				case "spec":
					o.readSpec(s)
				}
			}
		})
	}
}

// readAs reads the object from its bytes, unless it has been read as this subject already.
func (o *object) readAs(subject Subject) error {
	if o.raw == nil || o.subject == subject {
		return nil
	}
	return scan(o.raw, func(s *scanner) { o.read(s, subject) })
}

func (o *object) readMetadata(s *scanner) {
	o.has.metadata = s.peek() == '{'
	for name := range s.members() {
		switch string(name) {
		case "name":
			o.name = s.text()
		case "generateName":
			o.generateName = s.text()
		case "labels":
			o.has.labels = s.peek() == '{'
			o.labels = o.readEntries(s, names.PodLabel)
		case "annotations":
			o.has.annotations = s.peek() == '{'
			o.annotations = o.readEntries(s, names.PodAnnotation)
		case "ownerReferences":
			o.readOwners(s)
		case "deletionTimestamp":
			o.terminating = s.peek() != 'n'
		}
	}
}

// readEntries keeps those labels or annotations that the service reads.
func (o *object) readEntries(s *scanner, wantedOfPod func(string) bool) (entries map[string]string) {
	wanted := wantedOfPod
	if o.subject != PodSubject {
		wanted = isPolicyKey
	}
	for name := range s.members() {
		if key := string(name); wanted(key) {
			if entries == nil {
				entries = map[string]string{}
			}
			entries[key] = s.text()
		}
	}
	return entries
}

func isPolicyKey(key string) bool {
	return key == names.Class || key == names.Allowlist || key == names.AllowDelete
}

func (o *object) readOwners(s *scanner) {
	if o.subject != PodSubject && o.subject != NamespaceSubject {
		return
	}
	o.owners = nil
	for i := range s.items() {
		if o.pastLimit(s, "metadata.ownerReferences", i, MaxOwners) {
			continue
		}
		owner := new(pb.OwnerReference)
		for name := range s.members() {
			switch string(name) {
			case "apiVersion":
				owner.ApiVersion = s.text()
			case "kind":
				owner.Kind = s.text()
			case "name":
				owner.Name = s.text()
			case "uid":
				owner.Uid = s.text()
			case "controller":
				owner.Controller = s.peek() == 't'
			}
		}
		o.owners = append(o.owners, owner)
	}
}

// pastLimit skips the next item of a list if the list is too long to keep it.
func (o *object) pastLimit(s *scanner, path string, index, limit int) bool {
	if index < limit {
		return false
	}
	if s.raw(); o.overLimit == nil {
		o.overLimit = &pb.Violation{Field: path, Type: "FieldValueTooMany", Message: fmt.Sprintf("%s has more than %d items, the most that placement reads", path, limit)}
	}
	return true
}
