package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/style"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Set changes the name, the manner or what the owner is called. What a model gives must stand in the owner's latest messages.
func (g Guide) Set(ctx context.Context, caller sdk.Caller, in api.SetInput, said []string) (api.Setup, error) {
	given := api.Profile{Name: lang.OneLine(in.Name), User: lang.OneLine(in.User), Manner: redact.Secrets(lang.OneLine(in.Manner))}
	if given == (api.Profile{}) {
		return api.Setup{}, sdk.Fail(sdk.InvalidInput, lang.T("nothing is given to change", "没有给出要修改的内容"),
			lang.T("Give a name, a user or a manner.", "请给出 name、user 或 manner。"))
	}
	for _, value := range []string{in.Name, in.User, in.Manner} {
		holds := func(message string) bool { return words.Contains(words.Canonical(message), words.Canonical(value)) }
		if value != "" && caller.Author() == sdk.Model && !slices.ContainsFunc(said, holds) {
			return api.Setup{}, sdk.Fail(sdk.Denied, lang.T("the owner has not just said %q", "主人刚才没有说过 %q", value),
				lang.T("Copy their words exactly, or ask them to say it.", "请逐字引用主人的话，或请主人说出来。"))
		}
	}
	taught, _ := style.TaughtBy(given.Manner)
	for _, field := range []*profile.Field{profile.Style, profile.Detail} {
		field.Set(&given, cmp.Or(field.Of(taught), optionIn(field, given.Manner)))
	}
	record, err := g.amend(ctx, caller, given)
	described := lang.Lines(lang.T("From now on:", "从现在起："), profile.Describe(record.Profile, caller.Lang))
	return api.Setup{Status: record.Status, Profile: record.Profile, Message: described.In(caller.Lang)}, err
}

var negation = words.NewPattern(`(?:别|不要?|不用|没必要|少)(?:那么|这么|太|用|说|给)*$|\b(?:not|no|less|don't|never)(?: (?:be|so|very))* $` +
	`|太$|\b(?:too|stop being(?: so)?) $`)

// optionIn gives the one option that some words ask for, or "". 别太正式 does not ask for the formal one.
func optionIn(field *profile.Field, text string) (value string) {
	folded := words.Fold(text)
	isAsked := func(sign string) bool {
		at := strings.Index(folded, sign)
		startsWord := at == 0 || at > 0 && (sign[0] > 'z' || folded[at-1] < 'a' || folded[at-1] > 'z')
		return startsWord && !negation.In(folded[:at])
	}
	for _, option := range field.Options {
		if !slices.ContainsFunc(strings.Fields(option.Signs), isAsked) {
			continue
		}
		if value != "" {
			return ""
		}
		value = option.Value
	}
	return value
}

// OpenQuestion is the one that the next message may answer, or "".
func (g Guide) OpenQuestion(agent string) string {
	record, err := g.Profiles.Read(agent)
	if err != nil || !isAsking(record, g.Now()) {
		return ""
	}
	return profile.Fields[record.Step].Question.English
}
