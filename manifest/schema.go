// Package manifest holds what describes a plugin: its SKILL.md, its version
// ranges, and the JSON schemas that come from its Go types.
//
// A [Validator] fills in defaults, and words a mistake with its mend in both languages. The host runs it on every
// config and input before a plugin sees them. Rules that span several fields are left to the plugin.
package manifest

import (
	"encoding/json"
	"iter"
	"reflect"

	"github.com/invopop/jsonschema"
)

// Schema is a JSON schema.
type Schema = jsonschema.Schema

// SchemaOf reflects a struct type, which must not be recursive. The schema is
// flat and names no dialect, the only form that every OpenClaw validator accepts.
// A field without omitempty is required.
func SchemaOf[T any]() *Schema {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true}
	schema := reflector.ReflectFromType(reflect.TypeFor[T]())
	schema.Version = ""
	return schema
}

// Object is the schema of an object that has no fields yet and allows no others.
func Object(description string) *Schema {
	return &Schema{
		Type:                 "object",
		Description:          description,
		Properties:           jsonschema.NewProperties(),
		AdditionalProperties: jsonschema.FalseSchema,
	}
}

// Fields lists an object schema's properties in the order of declaration.
func Fields(schema *Schema) iter.Seq2[string, *Schema] {
	return func(yield func(string, *Schema) bool) {
		if schema == nil || schema.Properties == nil {
			return
		}
		for pair := schema.Properties.Oldest(); pair != nil; pair = pair.Next() {
			if !yield(pair.Key, pair.Value) {
				return
			}
		}
	}
}

// Field is the schema of one property, or nil.
func Field(schema *Schema, name string) *Schema {
	if schema == nil || schema.Properties == nil {
		return nil
	}
	return schema.Properties.Value(name)
}

// child is the schema that governs a key of an object or an index of an array.
func child(schema *Schema, key string) *Schema {
	if field := Field(schema, key); field != nil || schema == nil {
		return field
	}
	if schema.Items != nil {
		return schema.Items
	}
	return schema.AdditionalProperties
}

// applyDefaults fills in what value omits, also inside objects that it omits whole.
func applyDefaults(schema *Schema, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			applyDefaults(child(schema, ""), item)
		}
	case map[string]any:
		for name, field := range Fields(schema) {
			if _, given := value[name]; given {
				continue
			}
			if field.Type == "object" && field.Properties != nil && len(field.Required) == 0 {
				value[name] = map[string]any{}
			} else if field.Default != nil {
				value[name] = field.Default
			}
		}
		for name, item := range value {
			applyDefaults(child(schema, name), item)
		}
	}
}

func compact(value any) string {
	encoded, _ := json.Marshal(value) // Values here were decoded from JSON.
	return string(encoded)
}
