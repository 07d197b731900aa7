package rules

// Reads an application's spec.schedulingClass.
//
//	Postgres db: spec.schedulingClass "gpu" is not allowed in tenant-acme; use "eu-west" or
//	"co-region-prod", or ask an administrator to add it to the tenant's allowedSchedulingClasses

import (
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

const classPath = "spec.schedulingClass"

// ClassValue is what a user wrote where a class belongs.
type ClassValue struct {
	// Name is the value's JSON if it is NotAString.
	Name       string
	NotAString bool
}

// ApplicationVerdict adds what the application might have named instead.
type ApplicationVerdict struct {
	Verdict
	Accepted []string
}

// ValidateApplication checks the class that an application names. old is zero on CREATE.
func ValidateApplication(cluster Cluster, namespace string, ref state.ApplicationRef, class, old ClassValue) (ApplicationVerdict, error) {
	return underPolicy(cluster, namespace, func(policy Policy) (v ApplicationVerdict, confirm bool, err error) {
		v.Accepted = policy.Accepted()
		subject := ref.String()
		switch {
		case ref.Kind == names.TenantKind:
			v.Verdict, err = ValidateTenant(cluster, namespace, ref.Name, Settings{Class: class}, Settings{Class: old})
		case class.Name == "", class == old, !v.wellFormed(subject, classPath, class):
		case !policy.Accepts(class.Name):
			v.forbid(subject, classPath, "%s", policy.notAllowed(class.Name))
			confirm = true
		default:
			var found *state.Class
			if found, err = cluster.Class(class.Name); found == nil {
				v.Warn(subject, "class %s does not exist; until it does, pods are placed as if none were named", Quote(class.Name))
			}
		}
		return v, confirm, err
	})
}

// wellFormed refuses a value that could not be a class label.
func (v *Verdict) wellFormed(subject, path string, class ClassValue) bool {
	switch {
	case class.NotAString:
		v.reject(subject, path, "must be a string: the name of one class")
	case utf8.RuneCountInString(class.Name) > content.LabelValueMaxLength:
		v.reject(subject, path, "%s is longer than %d characters, the most that a label holds", Quote(class.Name), content.LabelValueMaxLength)
	default:
		return true
	}
	return false
}
