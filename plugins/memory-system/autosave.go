package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/internal/durable"
	"ganglion/internal/redact"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	keptPoints     = 40
	pointLength    = 120
	summaryPoints  = 5
	summaryEmotion = 0.2
)

// listens reports whether anything may be saved unasked. People in a group have not agreed to that.
func (v *visit) listens() bool {
	return v.config.AutoSave.Enabled && v.caller.Audience == sdk.Direct && !v.caller.FromModel() && v.mayKeep() == nil
}

// overhear takes from an ordinary message what is worth keeping.
func (v *visit) overhear(message string) error {
	if !v.listens() && !v.caller.Owner || v.caller.FromModel() {
		return nil
	}
	var records []store.Record
	settings := v.config.AutoSave
	for _, noticed := range facts.Notice(message) {
		isPreference := noticed.Kind == facts.Standing || noticed.Kind == facts.Taste
		if v.listens() && !redact.HasSecret(message) && (isPreference && settings.PreferenceSet || !isPreference && settings.ImportantEvent) {
			record := v.recordOf(noticed.Kind, noticed.Text, store.OriginAuto)
			if !isPreference {
				record.Tags = append(record.Tags, v.datesIn(noticed.Text)...)
			}
			records = append(records, record)
		}
	}
	err := v.updateConversation(func(state *conversation) {
		if v.caller.Owner {
			state.hear(message)
		}
		if v.listens() && settings.ConversationSummary && v.caller.Session != "" && len(records) == 0 {
			state.note(v.caller.Session, message)
		}
		if v.listens() && settings.BootstrapComplete && v.caller.Owner {
			records = append(records, v.finishedSetUp(state)...)
		}
	})
	return errors.Join(err, v.keepUnasked(records))
}

func (v *visit) keepUnasked(records []store.Record) error {
	if len(records) == 0 {
		return nil
	}
	return v.store.Write(v.ctx, func() error {
		for _, record := range records {
			if redact.HasSecret(record.Text) || v.store.Forgot(record.Home, record.Text) {
				continue
			}
			if _, err := v.keep(record); err != nil && !sdk.HasCode(err, sdk.Denied) {
				return err
			}
		}
		return nil
	})
}

// finishedSetUp gives the agent's identity once, when OpenClaw's first-run talk that we saw pending is over.
func (v *visit) finishedSetUp(state *conversation) []store.Record {
	if v.caller.Workspace == "" {
		return nil
	}
	_, err := os.Stat(filepath.Join(v.caller.Workspace, "BOOTSTRAP.md"))
	wasPending := state.SetUpPending
	if state.SetUpPending = err == nil; state.SetUpPending || !wasPending {
		return nil
	}
	identity, _ := durable.ReadText(filepath.Join(v.caller.Workspace, "IDENTITY.md")) // The user may have skipped it.
	var traits []string
	for line := range strings.Lines(string(identity)) {
		if trait, ok := identityTrait.Group(words.NewSpan(line)); ok {
			traits = append(traits, strings.TrimSpace(strings.ReplaceAll(trait.Typed, "*", "")))
		}
	}
	if len(traits) == 0 {
		return nil
	}
	record := v.newRecord(lang.T("The agent's identity, as set up: %s", "初始设定的智能体身份：%s", lang.Clip(strings.Join(traits, "; "), 500)).In(v.caller.Lang), store.OriginAuto)
	record.Type = api.Self
	return []store.Record{record}
}

// identityTrait is a filled-in line of IDENTITY.md. The template's prompts are in _( )_.
var identityTrait = words.NewPattern(`^\s*[-*] +(\*\*(?:name|creature|role|vibe|emoji|名字|名称|角色|风格)(?::\*\*|\*\*:) *[^\s_].*)`)

// note keeps the first line of a message: what follows is mostly pasted output.
func (c *conversation) note(session, message string) {
	line, _, _ := strings.Cut(message, "\n")
	if !words.HasSubstance(line) || strings.ContainsAny(line[:1], "`<{[>") || redact.HasSecret(line) {
		return
	}
	next := point{session, lang.Clip(strings.TrimSpace(line), pointLength)}
	if !slices.Contains(c.Points, next) {
		c.Points = append(c.Points[max(0, len(c.Points)+1-keptPoints):], next)
	}
}

func (s *service) onSessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (sdk.None, error) {
	if end.Reason == "shutdown" || end.Reason == "restart" {
		return sdk.None{}, nil // The conversation goes on afterwards.
	}
	// People can share a session, so each gets a summary of their own words, at their own home.
	var ended []conversation
	err := s.visit(ctx, caller).updateAllConversations(func(state *conversation) {
		elsewhere := func(p point) bool { return p.Session != caller.Session }
		ended = append(ended, conversation{Caller: state.Caller, Points: slices.DeleteFunc(slices.Clone(state.Points), elsewhere)})
		state.Points = slices.DeleteFunc(state.Points, func(p point) bool { return !elsewhere(p) })
	})
	for _, state := range ended {
		v := s.visit(ctx, state.Caller)
		if text := summarize(state.Points, state.Caller.Lang); text != "" && v.listens() && s.config.AutoSave.ConversationSummary && end.Reason != "deleted" {
			record := v.newRecord(text, store.OriginAuto)
			record.Type, record.Tags, record.Emotion = api.Episodic, []string{api.TagSummary}, new(summaryEmotion)
			err = errors.Join(err, v.keepUnasked([]store.Record{record}))
		}
	}
	return sdk.None{}, err
}

// summarize quotes the fullest statements, and then questions, in their order. A lone question makes no summary.
func summarize(points []point, language lang.Code) string {
	if len(points) == 0 || len(points) == 1 && facts.Asks(points[0].Text) {
		return ""
	}
	worth := func(p point) int {
		if facts.Asks(p.Text) {
			return utf8.RuneCountInString(p.Text)
		}
		return pointLength + utf8.RuneCountInString(p.Text)
	}
	best := slices.SortedStableFunc(slices.Values(points), func(a, b point) int { return worth(b) - worth(a) })
	best = best[:min(len(best), summaryPoints)]
	lines := []string{lang.T("Said in a conversation:", "对话中说过：").In(language)}
	for _, p := range points {
		if slices.Contains(best, p) {
			lines = append(lines, p.Text)
		}
	}
	return strings.Join(lines, "\n")
}
