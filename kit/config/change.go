package config

import (
	"encoding/json"
	"strings"
)

// Change gives a dotted path a new value. A nil Value removes it.
type Change struct {
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

// At is the value at a dotted path, or nil.
func (c OpenClaw) At(path string) json.RawMessage { return at(c.document, path) }

func at(node json.RawMessage, path string) json.RawMessage {
	for key := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(node, &object) // What is no object has no keys.
		node = object[key]
	}
	return node
}

// Patch is the changes as one JSON merge patch.
func Patch(changes []Change) ([]byte, error) { return json.Marshal(patchOf(changes)) }

// With is the config as it would be after the changes.
func (c OpenClaw) With(changes []Change) (changed OpenClaw, err error) {
	changed.Paths = c.Paths
	changed.Exists = true
	if changed.document, err = apply(c.document, changes); err != nil {
		return changed, err
	}
	return changed, json.Unmarshal(changed.document, &changed)
}

func apply(document json.RawMessage, changes []Change) (json.RawMessage, error) {
	var tree any
	_ = json.Unmarshal(document, &tree) // There may be none.
	return json.Marshal(patched(tree, patchOf(changes)))
}

func patchOf(changes []Change) map[string]any {
	patch := map[string]any{}
	for _, change := range changes {
		node := patch
		keys := strings.Split(change.Path, ".")
		for _, key := range keys[:len(keys)-1] {
			below, ok := node[key].(map[string]any)
			if !ok {
				below = map[string]any{}
				node[key] = below
			}
			node = below
		}
		var value any
		_ = json.Unmarshal(change.Value, &value) // Nil stays null, which removes.
		node[keys[len(keys)-1]] = value
	}
	return patch
}

func patched(tree, patch any) any {
	fields, ok := patch.(map[string]any)
	if !ok {
		return patch
	}
	object, ok := tree.(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	for key, value := range fields {
		object[key] = patched(object[key], value)
		if value == nil {
			delete(object, key)
		}
	}
	return object
}
