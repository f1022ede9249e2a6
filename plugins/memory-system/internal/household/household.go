// Package household works out who is meant by a name, or by "my wife".
package household

import (
	"regexp"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/people"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	mostListed    = 12
	mostRelations = 20
)

// acquaintances gives the keys of the people and groups that a caller may name: the owner any, and others those of their own groups.
func acquaintances(view *access.View) (keys []string) {
	caller := view.Caller
	groups := view.Seats.GroupsOf(caller.Person(), view.Tx.Now())
	known := map[string]bool{caller.Person(): true, caller.Home(): true}
	for _, seat := range view.Seats {
		if !caller.Owner && seat.Person != sdk.OwnerKey && !slices.Contains(groups, seat.Home) {
			continue
		}
		for _, key := range []string{seat.Person, seat.Home} {
			isOwnersGroup := !caller.Owner && key != seat.Person && !slices.Contains(groups, key)
			if !known[key] && !isOwnersGroup {
				known[key] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// goesBy gives the keys that have a name or an address.
func goesBy(view *access.View, name string) []string {
	wanted := words.Canonical(strings.TrimPrefix(name, "@"))
	bare := groupWord().ReplaceAllString(wanted, "")
	return slices.DeleteFunc(acquaintances(view), func(key string) bool {
		has := words.Canonical(view.Seats.NameOf(key))
		isGroupOfName := strings.HasPrefix(key, "group:") && bare != "" && groupWord().ReplaceAllString(has, "") == bare
		return (has == "" || has != wanted && !isGroupOfName) && !strings.EqualFold(sdk.AddressOf(key), name)
	})
}

const relations = `老[婆公爸妈]|爸爸?|妈妈?|父亲|母亲|儿子|女儿|媳妇|太太|先生|丈夫|妻子|爱人|对象|[男女]朋友|哥哥?|姐姐?|弟弟?|妹妹?|[爷奶姥]{2}|外[公婆]|室友|老板|家人`

var (
	groupWord  = words.NewPattern(`^the ?|(?:群聊?|群组| ?group(?: ?chat)?| ?chat)$`)
	relationIn = words.NewPattern(`\bmy ([a-z]+)|我的?(` + relations + `)`)
	isRelation = words.NewPattern(`^(?:(?:我的?[^们]|my ).*|` + relations +
		`|wife|husband|partner|m[ou]m(?:my)?|mother|dad(?:dy)?|father|son|daughter|sister|brother|grand[mp]a|boss|family)$`)
	mine = words.NewPattern(`^(?:我的?|my )`)
)

// Find gives the key of the one person or group that is meant.
func Find(view *access.View, typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	word := words.Fold(typed)
	var keys []string
	for _, name := range namesOf(view, mine().ReplaceAllString(word, "")) {
		keys = append(keys, goesBy(view, name)...)
	}
	// A stranger can call themselves or a group 老婆, so a relation goes only by the caller's own words.
	if len(keys) == 0 && !isRelation.In(word) {
		keys = goesBy(view, typed)
	}
	// One id on two of the agent's accounts is one person, who is taken to be where they last spoke.
	if len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return sdk.AddressOf(key) != sdk.AddressOf(keys[0]) }) {
		return keys[0], nil
	}
	return "", notSure(view, typed, keys)
}

// namesOf gives the names that the caller's own memories have for a relation: 我老婆叫小林, "Lin is my wife".
func namesOf(view *access.View, word string) (names []string) {
	quoted := regexp.QuoteMeta(word)
	says := regexp.MustCompile(`^(?:我的?)?` + quoted + `的?(?:名字|昵称)?[叫是] ?([^,。]+)|^(.+?) ?是我的?` + quoted + `。?$` +
		`|^my ` + quoted + `(?:'s name)? is (?:called |named )?([^,.]+)|^(.+) is my ` + quoted + `\.?$`)
	query := search.Query{Text: word, Now: view.Tx.Now(), Limit: mostRelations, View: view.Weighted(access.Injecting)}
	found, _ := view.Tx.Search(query, store.Sources{})
	for one, err := range found {
		if err != nil || !view.MayRead(one.Entry, access.Injecting) || !view.Said(one.Entry) || one.Source != "" {
			continue
		}
		if said := says.FindStringSubmatch(words.Fold(one.Text)); said != nil {
			names = append(names, strings.Join(said[1:], ""))
		}
	}
	return names
}

func notSure(view *access.View, typed string, keys []string) error {
	message := lang.T("more than one goes by %q, so nothing was shared", "叫“%s”的不止一个，所以没有分享", typed)
	if len(keys) == 0 {
		message = lang.T("it is not known who %q is, so nothing was shared", "不知道“%s”是谁，所以没有分享", typed)
		keys = acquaintances(view)
	}
	var named []string
	// A group must not hear who else talks to the agent.
	for _, key := range keys {
		if !view.Caller.InGroup() && len(named) < mostListed {
			named = append(named, view.Describe(key))
		}
	}
	hint := lang.T(`They must have written to the agent. Give their name in chat, or first say "remember my wife is NAME".`,
		"对方需要先和我说过话。请用对方在聊天中的名字，或先说「记住 我老婆是 名字」。")
	if len(named) > 0 {
		hint = hint.Then(lang.T(" Known: %s", "我认识的有：%s", strings.Join(named, ", ")))
	}
	return sdk.Fail(sdk.NotFound, message, hint)
}

// Named gives the people whom a message names, among those who are in a group with its sender, or are their relation.
// It also gives those of their names that stand in the message, folded.
func Named(view *access.View, message string) (persons, names []string) {
	asker := view.Caller.Person()
	if !slices.ContainsFunc(view.Seats, func(seat people.Seat) bool { return seat.Person != asker && seat.Name != "" }) {
		return nil, nil
	}
	folded, related := words.Fold(message), ""
	if relation := relationIn().FindStringSubmatch(folded); relation != nil {
		related = strings.Join(namesOf(view, relation[1]+relation[2]), " ")
	}
	groups := view.Seats.GroupsOf(asker, view.Tx.Now())
	for _, seat := range view.Seats {
		isNamed := slices.Contains(groups, seat.Home) && isNamedIn(folded, seat.Name) || isNamedIn(related, seat.Name)
		if isNamed && seat.Person != asker && !slices.Contains(persons, seat.Person) {
			persons = append(persons, seat.Person)
			names = append(names, strings.Fields(words.Fold(seat.Name))...)
		}
	}
	return persons, slices.DeleteFunc(names, func(name string) bool { return !words.Contains(folded, name) })
}

// isNamedIn takes a first name too. A name that is a common word names nobody, or its bearer would be in every turn.
func isNamedIn(folded, name string) bool {
	first, _, _ := strings.Cut(words.Fold(name), " ")
	if len([]rune(first)) < 2 || !words.Contains(folded, first) {
		return false
	}
	var cutter words.Cutter
	return slices.ContainsFunc(cutter.Cut(nil, first), func(token words.Token) bool { return !token.Common && token.Kind != words.LoosePair })
}
