package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	keptPoints     = 40
	keptSessions   = 3
	pointLength    = 120
	summaryPoints  = 5
	summaryEmotion = 0.2
	// unaskedPatience is short, since nobody asked for this and it can wait.
	unaskedPatience = time.Second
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
	own, noticed, settings := speech.Own(message), v.notice(message), v.config.AutoSave
	var identity []store.Record
	isDue := false
	err := v.updateConversation(func(state *conversation) {
		v.hear(state, own)
		state.Points = append(state.Points, noticed...)
		if v.listens() && settings.ConversationSummary && v.caller.Session != "" && len(noticed) == 0 {
			state.note(v.caller.Session, own)
		}
		if v.listens() && settings.BootstrapComplete && v.caller.Owner {
			identity = v.finishedSetUp(state)
		}
		isDue = slices.ContainsFunc(state.Points, point.isDue)
	})
	if err != nil || !isDue && identity == nil {
		return err
	}
	return v.keepDue(identity...)
}

func (p point) isDue() bool { return p.Due }

// notice gives the sentences of a message that become memories of their own.
func (v *visit) notice(message string) (points []point) {
	settings := v.config.AutoSave
	for _, noticed := range facts.Notice(message) {
		wanted := settings.ImportantEvent
		if isPreference(noticed.Kind) {
			wanted = settings.PreferenceSet
		}
		if wanted && v.listens() && !redact.HasSecret(message) {
			points = append(points, point{Text: noticed.Text, Kind: noticed.Kind, Due: true})
		}
	}
	return points
}

func isPreference(kind facts.Kind) bool { return kind == facts.Standing || kind == facts.Taste }

// keepDue stores the caller's points that are due, and only then lets them go. If the store is busy they wait for the next turn.
func (v *visit) keepDue(also ...store.Record) error {
	v.patience = unaskedPatience
	_, err := within(v, (*store.Store).Write, func(v *visit, none sdk.None) (sdk.None, error) {
		// They are read inside, where a forget cannot come between.
		due := slices.DeleteFunc(v.conversation().Points, func(p point) bool { return !p.Due })
		if err := v.keepUnasked(append(v.recordsOf(due), also...)); err != nil {
			return none, err
		}
		return none, v.updateConversation(func(state *conversation) {
			state.Points = slices.DeleteFunc(state.Points, func(p point) bool { return slices.Contains(due, p) })
		})
	}, sdk.None{})
	if sdk.HasCode(err, sdk.Timeout) {
		return nil
	}
	return err
}

func (v *visit) recordsOf(due []point) (records []store.Record) {
	sessions := map[string][]point{}
	for _, p := range due {
		if p.Kind == 0 {
			sessions[p.Session] = append(sessions[p.Session], p)
			continue
		}
		record := v.recordOf(p.Kind, p.Text, store.OriginAuto)
		if !isPreference(p.Kind) {
			record.Tags = append(record.Tags, v.datesIn(p.Text)...)
		}
		records = append(records, record)
	}
	for _, points := range sessions {
		if text := summarize(points, v.caller.Lang); text != "" && v.config.AutoSave.ConversationSummary {
			record := v.newRecord(text, store.OriginAuto)
			record.Type, record.Tags, record.Emotion = api.Episodic, []string{api.TagSummary}, new(summaryEmotion)
			records = append(records, record)
		}
	}
	return records
}

func (v *visit) keepUnasked(records []store.Record) error {
	for _, record := range records {
		// A summary's lines were checked one by one, and side by side they can read as a label and its value.
		if !v.listens() || !record.IsSummary() && redact.HasSecret(record.Text) || v.store.Forgot(record.Home, record.Text) {
			continue
		}
		if _, err := v.keep(record); err != nil && !sdk.HasCode(err, sdk.Denied) {
			return err
		}
	}
	return nil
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
	line, rest, _ := strings.Cut(message, "\n")
	if rest != "" && facts.Claims(line) {
		return // The rest may say whose words those are.
	}
	if !words.HasSubstance(line) || strings.ContainsAny(line[:1], "`<{[>") || redact.HasSecret(line) {
		return
	}
	next := point{Session: session, Text: lang.Clip(strings.TrimSpace(line), pointLength)}
	if slices.Contains(c.Points, next) {
		return
	}
	c.Points = append(c.Points, next)
	// A summary takes the fullest, so in a long session the slightest makes room.
	inSession := slices.DeleteFunc(slices.Clone(c.Points), func(p point) bool { return p.Due || p.Session != session })
	if len(inSession) > keptPoints {
		slightest := slices.MinFunc(inSession, func(a, b point) int { return a.worth() - b.worth() })
		c.Points = slices.DeleteFunc(c.Points, func(p point) bool { return p == slightest })
	}
	// A session that OpenClaw never ends has its summary when others have piled up after it.
	if oldest := c.Points[0].Session; len(c.Points) > keptSessions*keptPoints {
		c.end(oldest)
	}
}

// end makes a session's points due.
func (c *conversation) end(session string) {
	for i, p := range c.Points {
		c.Points[i].Due = p.Due || p.Session == session
	}
}

// worth ranks statements above questions, and the longer of each first.
func (p point) worth() int {
	if speech.IsQuestion(p.Text) {
		return utf8.RuneCountInString(p.Text)
	}
	return pointLength + utf8.RuneCountInString(p.Text)
}

func (s *service) onSessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (sdk.None, error) {
	if end.Reason == "shutdown" || end.Reason == "restart" {
		return sdk.None{}, nil // The conversation goes on afterwards.
	}
	// People can share a session, so each gets a summary of their own words, at their own home.
	var people []sdk.Caller
	err := s.visit(ctx, caller).updateAllConversations(func(state *conversation) {
		if end.Reason == "deleted" {
			state.Points = slices.DeleteFunc(state.Points, func(p point) bool { return !p.Due && p.Session == caller.Session })
		}
		state.end(caller.Session)
		if slices.ContainsFunc(state.Points, point.isDue) {
			people = append(people, state.Caller)
		}
	})
	for _, person := range people {
		err = errors.Join(err, s.visit(ctx, person).keepDue())
	}
	return sdk.None{}, err
}

// summarize quotes the fullest statements, and then questions, in their order. A lone question makes no summary.
func summarize(points []point, language lang.Code) string {
	if len(points) == 0 || len(points) == 1 && speech.IsQuestion(points[0].Text) {
		return ""
	}
	best := slices.SortedStableFunc(slices.Values(points), func(a, b point) int { return b.worth() - a.worth() })
	best = best[:min(len(best), summaryPoints)]
	lines := []string{lang.T("Said in a conversation:", "对话中说过：").In(language)}
	for _, p := range points {
		if slices.Contains(best, p) {
			lines = append(lines, p.Text)
		}
	}
	return strings.Join(lines, "\n")
}
