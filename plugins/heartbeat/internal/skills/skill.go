package skills

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"go.yaml.in/yaml/v3"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/manifest"
	"ganglion/plugins/heartbeat/api"
)

const maxSkillBytes = 1 << 20

// Skill is an installed skill.
type Skill struct {
	api.Skill
	Hash   string // Of its SKILL.md.
	Origin Origin
}

// IsWanted tells a skill that the user chose from one of the dozens that OpenClaw ships for other people's tools.
func (s Skill) IsWanted() bool {
	chosen := s.Source != bundled && s.Source != fromPlugin
	return !s.Disabled && (chosen || s.Uses > 0)
}

// Lacks parts what it is missing into settings or variables, and the rest, such as programs.
func (s Skill) Lacks() (settings, others []string) {
	for _, need := range s.Missing {
		if strings.HasPrefix(need, "env:") || strings.HasPrefix(need, "config:") {
			settings = append(settings, need)
		} else {
			others = append(others, need)
		}
	}
	return settings, others
}

// Origin is what clawhub records of a skill that it installed.
type Origin struct {
	Registry string `json:"registry"`
	Slug     string `json:"slug"`
	Owner    string `json:"ownerHandle"`
	Version  string `json:"installedVersion"`
}

// Name is what clawhub calls the skill. Two owners may use one slug.
func (o Origin) Name() string {
	if o.Owner == "" {
		return o.Slug
	}
	return "@" + o.Owner + "/" + o.Slug
}

// list takes one word where a list is expected.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = strings.FieldsFunc(node.Value, func(r rune) bool { return r == ',' || r == ' ' })
		return nil
	}
	return node.Decode((*[]string)(l))
}

type gating struct {
	Always     bool   `yaml:"always"`
	SkillKey   string `yaml:"skillKey"`
	PrimaryEnv string `yaml:"primaryEnv"`
	OS         list   `yaml:"os"`
	Requires   struct {
		Bins    list `yaml:"bins"`
		AnyBins list `yaml:"anyBins"`
		Env     list `yaml:"env"`
		Config  list `yaml:"config"`
	} `yaml:"requires"`
}

type frontMatter struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Metadata    struct {
		OpenClaw *gating `yaml:"openclaw"`
		Clawdbot *gating `yaml:"clawdbot"`
	} `yaml:"metadata"`
}

// read gives the skill in a folder, whose SKILL.md has a size. What is wrong with it is in its Problem.
func read(openclaw config.OpenClaw, source, dir string, size int64) Skill {
	skill := Skill{Skill: api.Skill{Name: filepath.Base(dir), Source: source, Path: dir, Category: otherCategory, Missing: []string{}}}
	if size > maxSkillBytes {
		skill.Problem = "SKILL.md is larger than 1 MB"
		return skill
	}
	text, err := durable.ReadText(filepath.Join(dir, "SKILL.md"))
	var front frontMatter
	if err == nil {
		front, err = parseFrontMatter(string(text))
	}
	if err != nil {
		skill.Problem = err.Error()
	}
	skill.Name = cmp.Or(strings.TrimSpace(front.Name), skill.Name)
	skill.Description = strings.TrimSpace(front.Description)
	skill.Hash = fmt.Sprintf("%016x", xxhash.Sum64(text))
	skill.Category = categoryOf(skill.Skill)
	origin, _ := durable.Read(filepath.Join(dir, ".clawhub", "origin.json"))
	_ = json.Unmarshal(origin, &skill.Origin) // Only some came from ClawHub.

	gate := cmp.Or(front.Metadata.OpenClaw, front.Metadata.Clawdbot, &gating{})
	entry := openclaw.Skills.Entries[cmp.Or(gate.SkillKey, skill.Name)]
	allowed := openclaw.Skills.AllowBundled
	turnedOff := entry.Enabled != nil && !*entry.Enabled
	notAllowed := source == bundled && len(allowed) > 0 && !slices.Contains(allowed, skill.Name)
	skill.Disabled = turnedOff || notAllowed
	skill.Missing = missing(openclaw, *gate, entry)
	skill.Usable = !skill.Disabled && len(skill.Missing) == 0 && skill.Problem == ""
	return skill
}

var plainField = words.NewPattern(`(?m)^(name|description):[ \t]+([^"'|>\s].*?)\s*$`)

func parseFrontMatter(markdown string) (front frontMatter, err error) {
	block, ok := manifest.FrontMatter(markdown)
	if !ok {
		return front, errors.New("SKILL.md has no front matter")
	}
	if yaml.Unmarshal([]byte(block), &front) != nil {
		// OpenClaw takes "description: Use when: …", which YAML does not.
		err = yaml.Unmarshal([]byte(plainField().ReplaceAllString(block, "$1: |-\n  $2")), &front)
	}
	if err == nil && front.Description == "" {
		err = errors.New("SKILL.md has no description")
	}
	return front, err
}

// missing names what a skill needs and lacks. It reads no value out.
func missing(openclaw config.OpenClaw, gate gating, entry config.SkillEntry) []string {
	lacks := []string{}
	if len(gate.OS) > 0 && !slices.Contains(gate.OS, strings.Replace(runtime.GOOS, "windows", "win32", 1)) {
		lacks = append(lacks, "os:"+strings.Join(gate.OS, "|"))
	}
	if gate.Always {
		return lacks
	}
	installed := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	for _, program := range gate.Requires.Bins {
		if !installed(program) {
			lacks = append(lacks, "bin:"+program)
		}
	}
	if len(gate.Requires.AnyBins) > 0 && !slices.ContainsFunc(gate.Requires.AnyBins, installed) {
		lacks = append(lacks, "bin:"+strings.Join(gate.Requires.AnyBins, "|"))
	}
	for _, name := range gate.Requires.Env {
		inEntry := bool(entry.Env[name]) || name == gate.PrimaryEnv && bool(entry.APIKey)
		if !openclaw.HasVariable(name) && !inEntry {
			lacks = append(lacks, "env:"+name)
		}
	}
	for _, path := range gate.Requires.Config {
		if !openclaw.IsSet(path) {
			lacks = append(lacks, "config:"+path)
		}
	}
	return lacks
}
