package api

import (
	"slices"
	"strings"

	"ganglion/sdk/lang"
)

// Skill is an installed skill.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Category    string `json:"category"`
	Source      string `json:"source"`
	Path        string `json:"path"`
	Usable      bool   `json:"usable"`
	Disabled    bool   `json:"disabled,omitempty"`
	// Missing holds what it needs and lacks, such as bin:gh, env:NOTION_KEY, config:browser.enabled or os:darwin.
	Missing []string `json:"missing"`
	Problem string   `json:"problem,omitempty"`
	Uses    int      `json:"uses"` // How often the agent has been seen to read it.
	Score   float64  `json:"score,omitempty"`
}

func (s Skill) line() lang.Text {
	line := lang.Plain(s.Name + ": " + lang.Clip(lang.OneLine(s.Description), 90))
	switch {
	case s.Problem != "":
		return line.Then(lang.T(" [cannot be read: %s]", " [无法读取：%s]", lang.OneLine(s.Problem)))
	case s.Disabled:
		return line.Then(lang.T(" [off]", " [已关闭]"))
	case !s.Usable:
		return line.Then(lang.T(" [needs %s]", " [缺少 %s]", strings.Join(s.Missing, ", ")))
	}
	return line
}

// SkillList is the result of ListSkills.
type SkillList struct {
	Skills []Skill `json:"skills"`
	Note   string  `json:"note,omitempty"`
}

// Render implements sdk.Renderer.
func (l SkillList) Render(language lang.Code) string {
	lines := []lang.Text{lang.T("Skills: %d", "共 %d 个技能", len(l.Skills))}
	byCategory := func(a, b Skill) int { return strings.Compare(a.Category, b.Category) }
	category := ""
	for _, skill := range slices.SortedStableFunc(slices.Values(l.Skills), byCategory) {
		if skill.Category != category {
			category = skill.Category
			lines = append(lines, lang.Plain("\n"+skill.Category))
		}
		lines = append(lines, lang.Plain("  ").Then(skill.line()))
	}
	return lang.Lines(append(lines, lang.Plain(l.Note))...).In(language)
}

// SkillRanking is a list of skills, best first.
type SkillRanking struct {
	Results []Skill `json:"results"`
	Note    string  `json:"note,omitempty"`
}

// Render implements sdk.Renderer.
func (r SkillRanking) Render(language lang.Code) string {
	lines := []lang.Text{lang.T("Found %d:", "找到 %d 个：", len(r.Results))}
	for _, skill := range r.Results {
		lines = append(lines, skill.line())
	}
	return lang.Lines(append(lines, lang.Plain(r.Note))...).In(language)
}
