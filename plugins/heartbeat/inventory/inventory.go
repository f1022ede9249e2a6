// Package inventory finds the installed skills as OpenClaw does, and says what each lacks.
package inventory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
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

const (
	maxDepth      = 6
	maxSkillBytes = 1 << 20
	maxFolders    = 20_000
)

// Bundled is the source of the skills that ship with OpenClaw.
const Bundled = "bundled"

// Skill is an installed skill.
type Skill struct {
	api.Skill
	Hash   string
	Origin Origin
}

// Origin is what clawhub records of a skill that it installed.
type Origin struct {
	Registry string `json:"registry"`
	Slug     string `json:"slug"`
	Version  string `json:"installedVersion"`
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

// Scan gives the skills by name. Of two with one name, it gives the one that OpenClaw would load.
func Scan(openclaw config.OpenClaw, agent, workspace string) (skills []Skill, foundBundled bool) {
	personal, _ := config.Expand("~/.agents/skills") // With no home there are none.
	bundled := bundledDir()
	roots := [][2]string{
		{"managed", filepath.Join(openclaw.Root, "skills")}, {"workshop", filepath.Join(openclaw.Root, "agents", agent, "agent", "workshop-skills")}, {Bundled, bundled},
	}
	if filepath.Base(openclaw.Root) == ".openclaw" {
		roots = slices.Insert(roots, 0, [2]string{"personal", personal})
	}
	if workspace != "" {
		roots = slices.Insert(roots, 0, [2]string{"workspace", filepath.Join(workspace, "skills")}, [2]string{"workspace", filepath.Join(workspace, ".agents", "skills")})
	}
	for _, dir := range openclaw.Skills.Load.ExtraDirs {
		expanded, _ := config.Resolve("", dir)
		roots = append(roots, [2]string{"extra", expanded})
	}
	s := scanner{openclaw: openclaw, seen: map[string]bool{}}
	for _, root := range append(roots, [2]string{"plugin", filepath.Join(openclaw.Root, "plugin-skills")}) {
		if root[1] != "" {
			s.walk(root[0], root[1], 0)
		}
	}
	slices.SortFunc(s.skills, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return s.skills, bundled != ""
}

// bundledDir looks above the script that the Gateway runs, and above the openclaw command.
func bundledDir() string {
	if dir := os.Getenv("OPENCLAW_BUNDLED_SKILLS_DIR"); dir != "" {
		return dir
	}
	command, _ := exec.LookPath("openclaw")
	for _, start := range []string{os.Getenv("GANGLION_OPENCLAW_MAIN"), command} {
		path, err := filepath.EvalSymlinks(start)
		for dir := filepath.Dir(path); start != "" && err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			// On Windows the command is a script beside node_modules, and no link.
			for _, root := range []string{dir, filepath.Join(dir, "node_modules", "openclaw")} {
				if _, err := os.Stat(filepath.Join(root, "openclaw.mjs")); err == nil {
					return filepath.Join(root, "skills")
				}
			}
		}
	}
	return ""
}

type scanner struct {
	openclaw config.OpenClaw
	skills   []Skill
	seen     map[string]bool
	folders  int
}

func (s *scanner) walk(source, dir string, depth int) {
	if info, err := os.Stat(filepath.Join(dir, "SKILL.md")); err == nil && info.Mode().IsRegular() {
		if skill := s.read(source, dir, info.Size()); !s.seen[skill.Name] {
			s.seen[skill.Name], s.skills = true, append(s.skills, skill)
		}
		return
	}
	entries, _ := os.ReadDir(dir) // Most roots do not exist.
	for _, entry := range entries {
		if name := entry.Name(); depth < maxDepth && s.folders < maxFolders && !entry.Type().IsRegular() && name[0] != '.' && name != "node_modules" {
			s.folders++
			s.walk(source, filepath.Join(dir, name), depth+1)
		}
	}
}

func (s *scanner) read(source, dir string, size int64) Skill {
	skill := Skill{Skill: api.Skill{Name: filepath.Base(dir), Source: source, Path: dir, Category: otherCategory, Missing: []string{}}}
	if size > maxSkillBytes {
		skill.Problem = "SKILL.md is larger than 1 MB"
		return skill
	}
	text, err := durable.ReadText(filepath.Join(dir, "SKILL.md"))
	var front frontMatter
	if err == nil {
		front, err = parse(string(text))
	}
	if err != nil {
		skill.Problem = err.Error()
	}
	skill.Name, skill.Description = cmp.Or(strings.TrimSpace(front.Name), skill.Name), strings.TrimSpace(front.Description)
	skill.Hash, skill.Category = fmt.Sprintf("%016x", xxhash.Sum64(text)), categoryOf(skill.Skill)
	origin, _ := durable.Read(filepath.Join(dir, ".clawhub", "origin.json"))
	_ = json.Unmarshal(origin, &skill.Origin) // Only some came from ClawHub.

	gate := cmp.Or(front.Metadata.OpenClaw, front.Metadata.Clawdbot, &gating{})
	entry, allowed := s.openclaw.Skills.Entries[cmp.Or(gate.SkillKey, skill.Name)], s.openclaw.Skills.AllowBundled
	skill.Disabled = entry.Enabled != nil && !*entry.Enabled || source == Bundled && len(allowed) > 0 && !slices.Contains(allowed, skill.Name)
	skill.Missing = s.missing(*gate, entry)
	skill.Usable = !skill.Disabled && len(skill.Missing) == 0 && skill.Problem == ""
	return skill
}

var plainField = words.NewPattern(`(?m)^(name|description):[ \t]+([^"'|>\s].*?)\s*$`)

func parse(markdown string) (front frontMatter, err error) {
	block, ok := manifest.FrontMatter(markdown)
	if !ok {
		return front, fmt.Errorf("SKILL.md has no front matter")
	}
	if yaml.Unmarshal([]byte(block), &front) != nil {
		// OpenClaw takes "description: Use when: …", which YAML does not.
		err = yaml.Unmarshal([]byte(plainField().ReplaceAllString(block, "$1: |-\n  $2")), &front)
	}
	if err == nil && front.Description == "" {
		err = fmt.Errorf("SKILL.md has no description")
	}
	return front, err
}

// missing names what a skill needs and lacks. It reads no value out.
func (s *scanner) missing(gate gating, entry config.SkillEntry) []string {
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
		if !s.openclaw.HasVariable(name) && !bool(entry.Env[name]) && (name != gate.PrimaryEnv || !bool(entry.APIKey)) {
			lacks = append(lacks, "env:"+name)
		}
	}
	for _, path := range gate.Requires.Config {
		if !s.openclaw.IsSet(path) {
			lacks = append(lacks, "config:"+path)
		}
	}
	return lacks
}
