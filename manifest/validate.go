package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	validation "github.com/santhosh-tekuri/jsonschema/v5"

	"ganglion/sdk/lang"
)

// Problem is a value that a schema or a manifest does not allow.
type Problem struct {
	Field   string // Dotted path; empty for the whole document.
	Message lang.Text
	Mend    lang.Text
}

func (p *Problem) Error() string { return p.Message.English + ". " + p.Mend.English }

// Validator checks documents against one schema, which it compiles on first use.
type Validator struct {
	schema   *Schema
	prefix   string
	compiled func() (*validation.Schema, error)
}

// NewValidator returns a validator whose problems name fields under prefix.
func NewValidator(schema *Schema, prefix string) *Validator {
	return &Validator{
		schema: schema,
		prefix: prefix,
		compiled: sync.OnceValues(func() (*validation.Schema, error) {
			return validation.CompileString("mem:schema.json", compact(schema))
		}),
	}
}

// Check applies the defaults to a JSON document and validates the result,
// which it returns. An empty document is an empty object. A document that the
// schema refuses gives a *Problem.
func (v *Validator) Check(document json.RawMessage) (json.RawMessage, error) {
	// Numbers pass through float64, which turns the 2.0 that a schema takes
	// for an integer into the 2 that Go's decoder needs.
	var value any
	if len(document) > 0 {
		if err := json.Unmarshal(document, &value); err != nil {
			return nil, &Problem{
				Field:   v.prefix,
				Message: lang.T("not valid JSON: %v", "不是有效的 JSON：%v", err),
				Mend:    lang.T("Give a JSON object.", "请提供一个 JSON 对象。"),
			}
		}
	}
	if value == nil {
		value = map[string]any{}
	}
	given, isObject := value.(map[string]any)
	onlyDefaults := isObject && len(given) == 0 && len(v.schema.Required) == 0
	applyDefaults(v.schema, value)
	// Compiling is a good part of a command's start.
	if onlyDefaults {
		return json.Marshal(value)
	}
	compiled, err := v.compiled()
	if err != nil {
		return nil, fmt.Errorf("compile schema: %w", err)
	}
	var failure *validation.ValidationError
	if err := compiled.Validate(value); errors.As(err, &failure) {
		return nil, v.explain(firstCause(failure), value)
	} else if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// firstCause picks a leaf by position, since the validator's own order varies from run to run.
func firstCause(failure *validation.ValidationError) *validation.ValidationError {
	for len(failure.Causes) > 0 {
		failure = slices.MinFunc(failure.Causes, func(a, b *validation.ValidationError) int {
			return strings.Compare(a.InstanceLocation+" "+a.KeywordLocation, b.InstanceLocation+" "+b.KeywordLocation)
		})
	}
	return failure
}

func (v *Validator) explain(failure *validation.ValidationError, value any) *Problem {
	schema, field := v.schema, v.prefix
	for _, key := range strings.Split(failure.InstanceLocation, "/")[1:] {
		schema = child(schema, key)
		field = join(field, key)
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			index, _ := strconv.Atoi(key)
			value = parent[index]
		}
	}
	object, _ := value.(map[string]any)
	switch path.Base(failure.KeywordLocation) {
	case "additionalProperties":
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if Field(schema, key) == nil {
				return unknownField(schema, join(field, key), object[key])
			}
		}
	case "required":
		for _, key := range schema.Required {
			if _, given := object[key]; !given {
				return &Problem{
					Field:   join(field, key),
					Message: lang.T("%s is missing", "缺少 %s", join(field, key)),
					Mend:    expectation(Field(schema, key)),
				}
			}
		}
	}
	if field == "" {
		field = "input"
	}
	return &Problem{
		Field:   field,
		Message: lang.T("%s cannot be %s", "%s 不能是 %s", field, shown(value)),
		Mend:    expectation(schema),
	}
}

func unknownField(parent *Schema, field string, value any) *Problem {
	var known []string
	for name := range Fields(parent) {
		known = append(known, name)
	}
	return &Problem{
		Field:   field,
		Message: lang.T("%s (set to %s) is not a known field", "%s（值为 %s）不是已知的字段", field, shown(value)),
		Mend:    lang.T("Remove it, or use one of: %s.", "请删除它，或改用：%s。", strings.Join(known, ", ")),
	}
}

// expectation says what a schema allows.
func expectation(schema *Schema) lang.Text {
	if schema == nil {
		return lang.T("Remove it.", "请删除它。")
	}
	if len(schema.Enum) > 0 {
		return lang.T("Use one of %s.", "请使用 %s 之一。", compact(schema.Enum))
	}
	want := lang.T("Use ", "请使用").Then(map[string]lang.Text{
		"boolean": lang.T("true or false", " true 或 false"),
		"integer": lang.T("a whole number", "整数"),
		"number":  lang.T("a number", "数字"),
		"string":  lang.T("text", "文本"),
		"array":   lang.T("a list", "列表"),
		"object":  lang.T("an object", "对象"),
	}[schema.Type])
	if schema.Minimum != "" {
		want = want.Then(lang.T(", at least %s", "，最小为 %s", schema.Minimum))
	}
	if schema.Maximum != "" {
		want = want.Then(lang.T(", at most %s", "，最大为 %s", schema.Maximum))
	}
	if schema.MinLength != nil {
		want = want.Then(lang.T(", not empty", "，不能为空"))
	}
	if schema.MaxLength != nil {
		want = want.Then(lang.T(", at most %d characters", "，最多 %d 个字符", *schema.MaxLength))
	}
	if schema.MaxItems != nil {
		want = want.Then(lang.T(", at most %d items", "，最多 %d 项", *schema.MaxItems))
	}
	if schema.Pattern != "" {
		want = want.Then(lang.T(", matching %s", "，需匹配 %s", schema.Pattern))
	}
	return want.Then(lang.T(".", "。"))
}

func shown(value any) string { return lang.Clip(compact(value), 60) }

func join(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}
