package manifest

import (
	"errors"
	"strings"
	"testing"
)

type sample struct {
	Name  string   `json:"name" jsonschema:"minLength=1"`
	Days  int      `json:"days,omitempty" jsonschema:"minimum=1,maximum=9,default=3"`
	Mode  string   `json:"mode,omitempty" jsonschema:"enum=fast,enum=slow"`
	Tags  []string `json:"tags,omitempty"`
	Inner struct {
		On bool `json:"on,omitempty" jsonschema:"default=true"`
	} `json:"inner,omitempty"`
}

func TestDefaultsFillOmittedObjectsAndSpareGivenValues(t *testing.T) {
	for document, want := range map[string]string{
		`{"name": "a"}`: `{"days":3,"inner":{"on":true},"name":"a"}`,
		`{"name": "a", "days": 2.0, "inner": {"on": false}}`: `{"days":2,"inner":{"on":false},"name":"a"}`,
	} {
		if got, err := NewValidator(SchemaOf[sample](), "").Check([]byte(document)); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v", document, got, err)
		}
	}
}

func TestAProblemNamesFieldValueAndMend(t *testing.T) {
	for document, want := range map[string]string{
		``:                                    "cfg.name is missing. Use text, not empty.",
		`{"name": "a", "days": 0}`:            "cfg.days cannot be 0. Use a whole number, at least 1, at most 9.",
		`{"name": "a", "days": "3"}`:          `cfg.days cannot be "3". Use a whole number, at least 1, at most 9.`,
		`{"name": "a", "mode": "quick"}`:      `cfg.mode cannot be "quick". Use one of ["fast","slow"].`,
		`{"name": "a", "tags": ["x", 5]}`:     "cfg.tags.1 cannot be 5. Use text.",
		`{"name": "a", "inner": {"on": "y"}}`: `cfg.inner.on cannot be "y". Use true or false.`,
		`{"name": "a", "inner": {"On": 1}}`:   "cfg.inner.On (set to 1) is not a known field. Remove it, or use one of: on.",
		`[1]`:                                 "cfg cannot be [1]. Use an object.",
	} {
		_, err := NewValidator(SchemaOf[sample](), "cfg").Check([]byte(document))
		if problem, ok := errors.AsType[*Problem](err); !ok || problem.Error() != want || problem.Mend.Chinese == "" {
			t.Errorf("%s gave %v", document, err)
		}
	}
}

func TestSchemasAreFlat(t *testing.T) {
	if schema := compact(SchemaOf[sample]()); strings.Contains(schema, `"$`) {
		t.Errorf("OpenClaw cannot nest %s", schema)
	}
}

const skillText = "---\nname: demo\ndescription: A demo\nversion: 1.2.3\n" +
	"metadata:\n  ganglion:\n    requires: {ganglion: ^0.1.0, openclaw: '>=2026.9.6'}\n---\n# Demo\n"

func TestParseSkill(t *testing.T) {
	for _, text := range []string{skillText, strings.ReplaceAll(skillText, "\n", "\r\n"), "\n" + skillText} {
		if skill, err := ParseSkill(text); err != nil || skill.Name != "demo" || skill.Metadata.Ganglion.Requires.OpenClaw != ">=2026.9.6" {
			t.Errorf("%q gave %+v, %v", text, skill, err)
		}
	}
	for text, want := range map[string]string{
		"# Demo": "no front matter",
		strings.Replace(skillText, "1.2.3", "one", 1):       `cannot be "one"`,
		strings.Replace(skillText, "name: demo\n", "", 1):   "has no name",
		strings.Replace(skillText, "A demo", "a: b: [c", 1): "bad front matter",
	} {
		if _, err := ParseSkill(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestRanges(t *testing.T) {
	skill, _ := ParseSkill(skillText)
	for running, fits := range map[Versions]bool{
		{"0.1.0", ""}: true, {"0.1.4", "2026.9.6"}: true, {"0.1.0", "2026.9.6-1"}: true, {"0.1.0", "2026.10.1-beta.1"}: true,
		{"0.2.0", ""}: false, {"0.1.0", "2026.9.5"}: false,
	} {
		if err := skill.RunsOn(running); (err == nil) != fits {
			t.Errorf("%v: %v", running, err)
		}
	}
	skill.Metadata.Ganglion.Requires.OpenClaw = "newest"
	if err := skill.RunsOn(Versions{}); err == nil {
		t.Error("a range that is none was accepted")
	}
}
