package manifest

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"ganglion/sdk/lang"
)

// Skill is the front matter of a plugin's SKILL.md.
type Skill struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Version     string `yaml:"version"`
	Metadata    struct {
		Ganglion struct {
			Requires Versions `yaml:"requires"`
		} `yaml:"ganglion"`
	} `yaml:"metadata"`
}

// Versions holds a version, or a range of versions, for each program that a plugin runs under.
type Versions struct {
	Ganglion string `yaml:"ganglion"`
	OpenClaw string `yaml:"openclaw"`
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\A\s*---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|\z)`)
})

// FrontMatter gives the YAML at the top of a SKILL.md.
func FrontMatter(markdown string) (block string, ok bool) {
	match := frontMatter().FindStringSubmatch(markdown)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// ParseSkill reads a SKILL.md. A mistake in it gives a *Problem.
func ParseSkill(markdown string) (Skill, error) {
	var skill Skill
	block, ok := FrontMatter(markdown)
	if !ok {
		return skill, &Problem{
			Message: lang.T("SKILL.md has no front matter", "SKILL.md 缺少 front matter"),
			Mend: lang.T("Save it as UTF-8, starting with name, description and version between two --- lines.",
				"请以 UTF-8 保存，并在开头的两行 --- 之间写上 name、description 和 version。"),
		}
	}
	if err := yaml.Unmarshal([]byte(block), &skill); err != nil {
		return skill, &Problem{
			Message: lang.T("SKILL.md has bad front matter: %v", "SKILL.md 的 front matter 有误：%v", err),
			Mend:    lang.T("Correct the YAML.", "请修正 YAML。"),
		}
	}
	for _, field := range [][2]string{{"name", skill.Name}, {"description", skill.Description}} {
		if strings.TrimSpace(field[1]) == "" {
			return skill, &Problem{
				Field:   field[0],
				Message: lang.T("SKILL.md has no %s", "SKILL.md 缺少 %s", field[0]),
				Mend:    lang.T("Add it to the front matter.", "请在 front matter 中补上。"),
			}
		}
	}
	if _, err := semver.StrictNewVersion(skill.Version); err != nil {
		return skill, &Problem{
			Field:   "version",
			Message: lang.T("version in SKILL.md cannot be %q", "SKILL.md 的 version 不能是 %q", skill.Version),
			Mend:    lang.T("Write it like 1.2.0.", "请写成 1.2.0 的形式。"),
		}
	}
	return skill, nil
}

// RunsOn checks the skill's required ranges against the running versions.
// An empty version, such as OpenClaw's in a terminal, meets every range.
func (s Skill) RunsOn(running Versions) error {
	required := s.Metadata.Ganglion.Requires
	if err := s.checkRange("ganglion", required.Ganglion, running.Ganglion); err != nil {
		return err
	}
	return s.checkRange("openclaw", required.OpenClaw, running.OpenClaw)
}

func (s Skill) checkRange(program, wanted, running string) error {
	if wanted == "" {
		return nil
	}
	field := "metadata.ganglion.requires." + program
	allowed, err := semver.NewConstraint(wanted)
	if err != nil {
		return &Problem{
			Field:   field,
			Message: lang.T("%s in SKILL.md cannot be %q", "SKILL.md 的 %s 不能是 %q", field, wanted),
			Mend:    lang.T(`Write a range such as ">=1.2.0".`, `请写成 ">=1.2.0" 这样的范围。`),
		}
	}
	if running == "" {
		return nil
	}
	version, err := semver.NewVersion(running)
	if err != nil {
		return fmt.Errorf("%s reports version %q: %w", program, running, err)
	}
	// OpenClaw numbers rebuilds as 2026.4.2-1, which semver takes for a pre-release that no range allows.
	if !allowed.Check(semver.New(version.Major(), version.Minor(), version.Patch(), "", "")) {
		return &Problem{
			Field:   field,
			Message: lang.T("%s needs %s %s, and this is %s", "%s 需要 %s %s，当前是 %s", s.Name, program, wanted, running),
			Mend:    lang.T("Install a matching version of either, or turn the plugin off.", "请安装相互匹配的版本，或关闭该插件。"),
		}
	}
	return nil
}
