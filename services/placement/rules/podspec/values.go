package podspec

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func weight(value int32, parent *field.Path) field.ErrorList {
	if value < 1 || value > 100 {
		return field.ErrorList{field.Invalid(parent.Child("weight"), value, "must be from 1 to 100")}
	}
	return nil
}

func positive(value int32, path *field.Path) field.ErrorList {
	if value < 1 {
		return field.ErrorList{field.Invalid(path, value, "must be at least 1")}
	}
	return nil
}

func oneOf[T ~string](value T, path *field.Path, choices ...T) field.ErrorList {
	if !slices.Contains(choices, value) {
		return field.ErrorList{field.NotSupported(path, value, choices)}
	}
	return nil
}

func invalid(value string, path *field.Path, complaints []string) field.ErrorList {
	if len(complaints) > 0 {
		return field.ErrorList{field.Invalid(path, value, strings.Join(complaints, "; "))}
	}
	return nil
}
