package rules

// Decodes what users wrote, and says which field is malformed.
//
//	SchedulingClass gpu: spec.topologySpreadConstraints[0].maxSkew is malformed: …

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"
)

// Decode reads the JSON at path as the apiserver would. It warns of unknown keys, and refuses a
// value of the wrong type.
func (v *Verdict) Decode(subject string, path *field.Path, data []byte, into any) bool {
	unknown, err := strictjson.UnmarshalStrict(data, into, strictjson.DisallowUnknownFields)
	if err != nil {
		v.Malformed(subject, path, data, into, err)
		return false
	}
	for _, err := range unknown {
		v.Warn(subject, "%s has an %v", path, err)
	}
	return true
}

// Malformed refuses the JSON at path, whose decoding into a value like into gave err. The decoder
// names no index or map key, and no field at all for a bad quantity, so the field is searched for.
func (v *Verdict) Malformed(subject string, path *field.Path, data []byte, into any, err error) {
	for at := (part{path, data, reflect.TypeOf(into)}); ; {
		parts := at.parts()
		i := slices.IndexFunc(parts, func(p part) bool { return p.decode() != nil })
		if i < 0 {
			v.reject(subject, at.path.String(), "%s", complaint(err))
			return
		}
		at, err = parts[i], parts[i].decode()
	}
}

func complaint(err error) string {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if ok && wrong.Type.Kind() == reflect.String && (wrong.Value == "bool" || wrong.Value == "number") {
		return "has a " + wrong.Value + " where a string belongs; put it in quotes"
	}
	return "is malformed: " + err.Error()
}

// part is a piece of JSON, and the type that it should have.
type part struct {
	path *field.Path
	data []byte
	want reflect.Type
}

func (p part) decode() error { return json.Unmarshal(p.data, reflect.New(p.want).Interface()) }

// parts gives the items or the known members of p, and none if p itself has the wrong shape.
func (p part) parts() (parts []part) {
	var items []json.RawMessage
	var members map[string]json.RawMessage
	switch kind := p.want.Kind(); {
	case kind == reflect.Pointer:
		return part{p.path, p.data, p.want.Elem()}.parts()
	case kind == reflect.Slice && json.Unmarshal(p.data, &items) == nil:
		for i, item := range items {
			parts = append(parts, part{p.path.Index(i), item, p.want.Elem()})
		}
	case (kind == reflect.Map || kind == reflect.Struct) && json.Unmarshal(p.data, &members) == nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if kind == reflect.Map {
				parts = append(parts, part{p.path.Key(key), members[key], p.want.Elem()})
			} else if name, want := fieldOf(p.want, key); want != nil {
				parts = append(parts, part{p.path.Child(name), members[key], want})
			}
		}
	}
	return parts
}

// fieldOf gives the proper name and the type of the field that key spells, in any case.
func fieldOf(object reflect.Type, key string) (string, reflect.Type) {
	for member := range object.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" && member.Anonymous && member.Type.Kind() == reflect.Struct {
			if name, want := fieldOf(member.Type, key); want != nil {
				return name, want
			}
		} else if name != "" && strings.EqualFold(name, key) {
			return name, member.Type
		}
	}
	return "", nil
}
