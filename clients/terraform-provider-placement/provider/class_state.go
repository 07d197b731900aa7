package provider

import (
	"maps"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
)

// metadataFields has the attributes that are maps of fields. All others but the name are in the spec.
var metadataFields = map[string]func(key string) fields.Field{"labels": fields.Label, "annotations": fields.Annotation}

// classState is the plan or the state of a placement_scheduling_class.
type classState struct{ tftypes.Value }

// name is empty for a class that is null, or whose name is unknown.
func (c classState) name() string { return as[string](attributes(c.Value)["name"]) }

func (c classState) values() fields.Values {
	values := fields.Values{}
	for attribute, value := range attributes(c.Value) {
		if fieldOf, isMetadata := metadataFields[attribute]; isMetadata {
			entries, _ := toJSON(value).(map[string]any)
			for key, entry := range entries {
				values[fieldOf(key)] = entry
			}
		} else if attribute != "name" {
			values[fields.Spec(camelCase(attribute))] = toJSON(value)
		}
	}
	return values
}

// emptySpec has every field of the spec as absent.
func (c classState) emptySpec() fields.Values {
	values := fields.Values{}
	for attribute := range attributes(c.Value) {
		if attribute != "name" && metadataFields[attribute] == nil {
			values[fields.Spec(camelCase(attribute))] = nil
		}
	}
	return values
}

// refreshed takes the live values. An attribute that still means the same keeps its spelling, such
// as a null among a map's values.
func (c classState) refreshed(live *unstructured.Unstructured) tftypes.Value {
	state := maps.Clone(attributes(c.Value))
	for attribute, value := range state {
		if attribute == "name" {
			continue
		}
		known, current := toJSON(value), fields.Spec(camelCase(attribute)).In(live)
		if fieldOf, isMetadata := metadataFields[attribute]; isMetadata {
			current = managedEntries(known, fieldOf, live)
		}
		if !reflect.DeepEqual(known, current) {
			state[attribute] = fromJSON(value.Type(), current)
		}
	}
	return tftypes.NewValue(c.Type(), state)
}

// managedEntries gives the live values of the keys that known has.
func managedEntries(known any, fieldOf func(string) fields.Field, live *unstructured.Unstructured) any {
	keys, isSet := known.(map[string]any)
	if !isSet {
		return nil
	}
	entries := map[string]any{}
	for key := range keys {
		if value := fieldOf(key).In(live); value != nil {
			entries[key] = value
		}
	}
	return entries
}
