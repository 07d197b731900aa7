package workloadspread

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkReplicas refuses caps that Kruise could not honour.
func checkReplicas(spec spec) field.ErrorList {
	var errs field.ErrorList
	var first *intstr.IntOrString
	percent := 0
	for i, s := range spec.subsets {
		limit := s.MaxReplicas
		if limit == nil {
			continue
		}
		refuse := func(why string) { errs = append(errs, field.Invalid(s.path.Child("maxReplicas"), limit.String(), why)) }
		value, err := intstr.GetScaledValueFromIntOrPercent(limit, 100, true)
		if first == nil && err == nil {
			first = limit
		}
		switch {
		case err != nil:
			refuse("must be an integer, or a percentage such as 30%")
		case value < 0:
			refuse("must not be negative")
		case limit.Type != first.Type:
			refuse("the subsets must use all integers or all percentages")
		case limit.Type == intstr.Int:
		case spec.target.Kind == "StatefulSet":
			refuse("must be an integer for a StatefulSet")
		default:
			before := percent
			if percent += value; before <= 100 && percent > 100 {
				refuse(fmt.Sprintf("takes the sum to %d%%; the most is 100%%", percent))
			} else if i == len(spec.subsets)-1 && percent < 100 && len(errs) == 0 {
				refuse(fmt.Sprintf("leaves the sum at %d%%; make it 100%%, or leave the last subset without a cap", percent))
			}
		}
	}
	return errs
}
