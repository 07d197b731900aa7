package provider

// Terraform values ⇄ Kubernetes JSON. An attribute is the snake_case of its JSON key; the keys of
// a map are the user's, and stay as they are. Both sides have been checked against a schema, so no
// conversion can meet a value of another type.

import (
	"math/big"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func camelCase(attribute string) string {
	words := strings.Split(attribute, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// as unwraps a known value; null gives the zero value.
func as[T any](value tftypes.Value) (unwrapped T) {
	_ = value.As(&unwrapped)
	return unwrapped
}

// attributes gives those of an object, or none for null.
func attributes(object tftypes.Value) map[string]tftypes.Value {
	return as[map[string]tftypes.Value](object)
}

// toJSON converts a known value. Whatever is null is left out.
func toJSON(value tftypes.Value) any {
	if value.IsNull() {
		return nil
	}
	switch value.Type().(type) {
	case tftypes.Object:
		return toJSONObject(value, camelCase)
	case tftypes.Map:
		return toJSONObject(value, func(key string) string { return key })
	case tftypes.List:
		list := []any{}
		for _, element := range as[[]tftypes.Value](value) {
			if !element.IsNull() {
				list = append(list, toJSON(element))
			}
		}
		return list
	}
	if value.Type().Is(tftypes.Number) {
		number := as[big.Float](value)
		integer, _ := number.Int64()
		return integer
	}
	return as[string](value)
}

func toJSONObject(value tftypes.Value, keyOf func(string) string) map[string]any {
	object := map[string]any{}
	for name, member := range attributes(value) {
		if !member.IsNull() {
			object[keyOf(name)] = toJSON(member)
		}
	}
	return object
}

// fromJSON converts a JSON value to a type. Keys that the type lacks are left out.
func fromJSON(to tftypes.Type, value any) tftypes.Value {
	if value == nil {
		return tftypes.NewValue(to, nil)
	}
	object, _ := value.(map[string]any)
	members := map[string]tftypes.Value{}
	switch to := to.(type) {
	case tftypes.Object:
		for name, memberType := range to.AttributeTypes {
			members[name] = fromJSON(memberType, object[camelCase(name)])
		}
		return tftypes.NewValue(to, members)
	case tftypes.Map:
		for key, member := range object {
			members[key] = fromJSON(to.ElementType, member)
		}
		return tftypes.NewValue(to, members)
	case tftypes.List:
		list, _ := value.([]any)
		elements := make([]tftypes.Value, len(list))
		for i, element := range list {
			elements[i] = fromJSON(to.ElementType, element)
		}
		return tftypes.NewValue(to, elements)
	}
	return tftypes.NewValue(to, value)
}
