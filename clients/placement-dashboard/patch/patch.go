// Package patch writes a picker's choice as a JSON merge patch.
//
// It is not written as a manifest, because `kubectl apply` would take one with a single field for
// the whole object, and drop the other fields that were applied before. A patch changes only what
// it names, creates nothing, and with no kind of its own cannot be applied by mistake.
package patch

import (
	"encoding/json"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/services/placement/names"
)

// Patch changes some fields of one object.
type Patch struct {
	Kind, Name       string
	group, namespace string
	fields           object
}

type object = map[string]any

// Application sets an application's class, or removes it if class is empty.
func Application(namespace, kind, name, class string) Patch {
	return Patch{kind, name, names.ApplicationGroup, namespace, object{"spec": object{"schedulingClass": orNull(class)}}}
}

// Namespace sets a namespace's own class and list.
func Namespace(name, class string, allowed []string) Patch {
	return Patch{Kind: "Namespace", Name: name, fields: object{"metadata": object{
		"labels":      object{names.Class: orNull(class)},
		"annotations": object{names.Allowlist: orNull(strings.Join(allowed, ","))},
	}}}
}

// Tenant sets the class and list that a Tenant object gives its namespace. A nil list removes the field.
func Tenant(parent, name, class string, allowed []string) Patch {
	return Patch{names.TenantKind, name, names.ApplicationGroup, parent, object{
		"spec": object{"schedulingClass": orNull(class), "allowedSchedulingClasses": allowed},
	}}
}

// YAML is the patch, for --patch-file or for copying into a manifest.
func (p Patch) YAML() (string, error) {
	text, err := yaml.Marshal(p.fields)
	return string(text), err
}

// Command applies the patch, in a POSIX shell.
func (p Patch) Command() (string, error) {
	body, err := json.Marshal(p.fields)
	resource, scope := strings.ToLower(p.Kind), ""
	if p.group != "" {
		resource, scope = resource+"."+p.group, " -n "+quote(p.namespace)
	}
	return "kubectl patch " + quote(resource+"/"+p.Name) + scope + " \\\n  --type merge \\\n  -p " + quote(string(body)), err
}

// orNull gives null for an empty value, which in a merge patch removes the field.
func orNull(value string) any {
	if value == "" {
		return nil
	}
	return value
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
