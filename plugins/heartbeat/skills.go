package heartbeat

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/run/command"
	"ganglion/kit/vector"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/inventory"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var noBundled = lang.T("OpenClaw's own skills are left out, since the openclaw command is not on the PATH.", "PATH 中没有 openclaw 命令，因此未包含 OpenClaw 自带的技能。")

func (b *beat) scanSkills() (skills []inventory.Skill, foundBundled bool, err error) {
	openclaw, configErr := config.LoadFrom(config.Paths{Root: b.env.Root, File: b.env.ConfigFile})
	flushErr := b.flush()
	l, err := b.loadLearned()
	skills, foundBundled = inventory.Scan(openclaw, b.caller.Agent, b.caller.Workspace)
	for i := range skills {
		skills[i].Uses = l.SkillUses[filepath.Base(skills[i].Path)]
	}
	return skills, foundBundled, errors.Join(configErr, flushErr, err)
}

func plain(skills []inventory.Skill, keep func(api.Skill) bool) []api.Skill {
	kept := []api.Skill{}
	for _, skill := range skills {
		if keep(skill.Skill) {
			kept = append(kept, skill.Skill)
		}
	}
	return kept
}

func (b *beat) listSkills(in api.SkillsInput) (api.SkillList, error) {
	skills, foundBundled, err := b.scanSkills()
	list := api.SkillList{Skills: plain(skills, func(s api.Skill) bool { return in.Category == "" || s.Category == in.Category })}
	if !foundBundled {
		list.Note = b.say(noBundled)
	}
	return list, err
}

func (b *beat) catalogOf(skills []inventory.Skill) (inventory.Catalog, vector.Corpus) {
	catalog := inventory.NewCatalog(plain(skills, func(api.Skill) bool { return true }))
	return catalog, catalog.Corpus(b.path(".vectors"), b.env.Embedder)
}

// embedSkillsEvery spares the Gateway a scan of every skill's folder on each tick.
const embedSkillsEvery = 10 * time.Minute

func (b *beat) onEmbed(in sdk.CatchUp) (sdk.Coverage, error) {
	if last, ok := b.skillsEmbedded.Load(b.caller.Agent); ok && in.Background && b.now.Sub(last.(time.Time)) < embedSkillsEvery {
		return sdk.Coverage{}, nil
	}
	skills, _, err := b.scanSkills()
	if err != nil {
		return sdk.Coverage{}, err
	}
	_, corpus := b.catalogOf(skills)
	// This cache is opened anew each time, and would check the model each time.
	if count, err := corpus.CatchUp(b.ctx, b.host, b.caller, sdk.CatchUp{CountOnly: true}, skillsKind); in.Background && count.Waiting == 0 {
		b.skillsEmbedded.Store(b.caller.Agent, b.now)
		return count, err
	}
	return corpus.CatchUp(b.ctx, b.host, b.caller, in, skillsKind)
}

var skillsKind = lang.T("skills", "技能")

func (b *beat) similarSkills(in api.SimilarInput) (api.SkillRanking, error) {
	skills, _, err := b.scanSkills()
	catalog, corpus := b.catalogOf(skills)
	sense := func(text string) vector.Vector { return corpus.Cache.Ask(b.ctx, b.host, b.caller, text) }
	ranking := api.SkillRanking{Results: catalog.Similar(in.Text, in.Limit, corpus.Cache, sense)}
	isNamed := func(s api.Skill) bool { return strings.EqualFold(s.Name, strings.TrimSpace(in.Text)) }
	if named := plain(skills, isNamed); len(named) > 0 && !slices.ContainsFunc(ranking.Results, isNamed) {
		ranking.Note = b.say(lang.T("%s is an installed skill. It is left out, and only others like it are listed.", "%s 是已安装的技能。这里不含它本身，只列出与它相似的其他技能。", named[0].Name))
	}
	return ranking, err
}

// neverUsed leaves out plugins' skills, whose tools and hooks work without the skill being read.
func neverUsed(skill api.Skill) bool {
	return skill.Uses == 0 && !skill.Disabled && skill.Source != "plugin"
}

func (b *beat) unusedSkills(sdk.None) (api.SkillRanking, error) {
	const most = 10
	skills, _, err := b.scanSkills()
	interests := slices.Clone(b.config.Topics)
	recent, _ := memory.Recent.Call(b.ctx, b.host, b.caller, memory.RecentInput{Days: 30}) // Memory may be off.
	for _, m := range recent.Results {
		interests = append(interests, m.Text)
	}
	events, eventsErr := b.eventsSince(30)
	for _, e := range events {
		if program := command.Parse(e.Command).Program(); program != "" && !slices.Contains(interests, program) {
			interests = append(interests, program)
		}
	}
	relevant := inventory.NewCatalog(plain(skills, neverUsed)).Relevant(interests)
	return api.SkillRanking{Results: relevant[:min(len(relevant), most)]}, errors.Join(err, eventsErr)
}

// isWanted tells a skill that the user chose from one of the dozens that OpenClaw ships for other people's tools.
func isWanted(skill inventory.Skill) bool {
	return !skill.Disabled && (skill.Source != inventory.Bundled && skill.Source != "plugin" || skill.Uses > 0)
}

func (b *beat) lacking(skill inventory.Skill, needs []string) api.Proposal {
	what := cmp.Or(skill.Problem, strings.Join(needs, ", "))
	title := lang.T("The skill %s cannot be used without %s", "技能 %s 缺少 %s，无法使用", skill.Name, what)
	if skill.Problem != "" {
		title = lang.T("The skill %s cannot be read: %s", "无法读取技能 %s：%s", skill.Name, what)
	}
	return b.proposal("skill", skill.Name+" "+what, title, lang.Plain(skill.Path))
}

func isSetting(need string) bool {
	return strings.HasPrefix(need, "env:") || strings.HasPrefix(need, "config:")
}

// takeStock is the learning scan's step for skills.
func (b *beat) takeStock(skills []inventory.Skill) (lang.Text, error) {
	var added, changed []string
	var proposals []api.Proposal
	unusable, unused := 0, 0
	err := b.updateLearned(func(l *learned) {
		for _, skill := range skills {
			if before, known := l.Skills[skill.Name]; !known && !l.Since.IsZero() {
				added = append(added, skill.Name)
			} else if known && before != skill.Hash {
				changed = append(changed, skill.Name)
			}
			// A skill that this process cannot see, as from a terminal, keeps its entry.
			l.Skills[skill.Name] = skill.Hash
		}
		if l.Since.IsZero() {
			l.Since = b.now
		}
	})
	for _, skill := range skills {
		if !skill.Usable && !skill.Disabled {
			unusable++
		} else if neverUsed(skill.Skill) {
			unused++
		}
		if needs := slices.DeleteFunc(slices.Clone(skill.Missing), isSetting); isWanted(skill) && (len(needs) > 0 || skill.Problem != "") {
			proposals = append(proposals, b.lacking(skill, needs))
		}
	}
	_, fileErr := b.file(proposals...)
	text := lang.T("Skills: %d; unusable %d; usable and never seen in use %d", "技能 %d 个；不可用 %d 个；可用但从未见到使用 %d 个", len(skills), unusable, unused)
	if len(added) > 0 {
		text = text.Then(lang.T("; new: %s", "；新增：%s", lang.Clip(strings.Join(added, ", "), 200)))
	}
	if len(changed) > 0 {
		text = text.Then(lang.T("; changed: %s", "；有改动：%s", lang.Clip(strings.Join(changed, ", "), 200)))
	}
	return text, errors.Join(err, fileErr)
}

// checkSettings names the variables and settings that skills lack, and no value.
func (b *beat) checkSettings() (lang.Text, error) {
	skills, _, err := b.scanSkills()
	var proposals []api.Proposal
	for _, skill := range skills {
		if needs := slices.DeleteFunc(slices.Clone(skill.Missing), func(need string) bool { return !isSetting(need) }); isWanted(skill) && len(needs) > 0 {
			proposals = append(proposals, b.lacking(skill, needs))
		}
	}
	_, fileErr := b.file(proposals...)
	return lang.T("Skills of yours that lack a setting or a variable: %d", "缺少设置或环境变量的技能：%d 个", len(proposals)), errors.Join(err, fileErr)
}
