package proof

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// store is one kind of record that Ganglion acknowledges.
type store struct {
	name, folder string
	write, input string // The input takes a token.
	list, filter string
	field        string // Of the listing, which holds the token; "" for running text.
	// latest, if set, is how many of the last records it keeps.
	latest int
}

const agentFolder = "ganglion/agents/main/"

var stores = []store{
	{
		name: "memory", folder: agentFolder + "memory",
		write: "memory.save", input: `{"text": %q}`,
		list: "memory.export", filter: `{}`, field: "text",
	},
	{
		name: "P0", folder: agentFolder + "memory",
		write: "memory.save", input: `{"text": %q, "privacy": "P0"}`,
		list: "memory.export", filter: `{}`, field: "text",
	},
	{
		name: "notes", folder: "memory/experiments",
		write: "notes.log", input: `{"task": %q, "outcome": "failure"}`,
		list: "notes.search", filter: `{"query": "tok", "limit": 1000}`, field: "task",
	},
	{
		name: "jobs", folder: agentFolder + "heartbeat",
		write: "heartbeat.add", input: `{"name": %q, "schedule": "daily 09:00", "command": "true"}`,
		list: "heartbeat.status", filter: `{}`, field: "name",
	},
	{
		name: "reminders", folder: agentFolder + "heartbeat",
		write: "heartbeat.remind", input: `{"text": %q, "at": "every day 9am"}`,
		list: "heartbeat.reminders", filter: `{}`, field: "text",
	},
	{
		name: "tasks", folder: agentFolder + "tasks",
		write: "task.add", input: `{"title": %q}`,
		list: "task.list", filter: `{"all": true}`, field: "title",
	},
	{
		name: "persona", folder: agentFolder + "persona",
		write: "persona.init", input: `{"name": %q}`,
		list: "persona.state", filter: `{}`, field: "name", latest: 1,
	},
	{
		name: "outbox", folder: agentFolder + "outbox",
		write: "owner.notify", input: `{"text": %q}`,
		list: "event.prompt", filter: `{"text": "Hello", "dry_run": true}`, latest: 20,
	},
	{
		name: "cues", folder: agentFolder + "memory",
		write: "memory.save", input: `{"text": "x%[1]s", "cues": [%[1]q]}`,
		list: "memory.export", filter: `{}`, field: "cues",
	},
}

// token is a word that no two records share, and that ends in a letter so that a cut shows.
func (s store) token(writer, n int) string { return fmt.Sprintf("tok%s%dn%dz", s.name, writer, n) }

func (s store) held(p *pack) (map[string]int, error) {
	listing, err := p.call(s.list, "%s", s.filter)
	if _, problems, found := strings.Cut(listing, `"problems":["`); found {
		err = errors.New(problems) // Heartbeat lists its own jobs even when the checklist is refused.
	}
	counts := map[string]int{}
	pattern := `"` + s.field + `":\[?"(tok\w+z)"`
	if s.field == "" {
		pattern = `(tok` + s.name + `\w+z)`
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(listing, -1) {
		counts[match[1]]++
	}
	return counts, err
}

// missing gives the acknowledged tokens that are not there, and fails the test for any that is there twice.
// A write that was not acknowledged may have landed, and pushed one of the latest out.
func (s store) missing(p *pack, acknowledged []string, unacknowledged ...string) (lost []string, err error) {
	p.t.Helper()
	held, err := s.held(p)
	if room := s.latest; room > 0 {
		for _, token := range unacknowledged {
			room -= held[token]
		}
		acknowledged = acknowledged[max(0, len(acknowledged)-max(0, room)):]
	}
	for token, count := range held {
		if count > 1 {
			p.t.Fatalf("%s has %s %d times", s.name, token, count)
		}
	}
	for _, token := range acknowledged {
		if held[token] == 0 {
			lost = append(lost, token)
		}
	}
	return lost, err
}

func (s store) check(p *pack, acknowledged []string, unacknowledged ...string) {
	p.t.Helper()
	if lost, err := s.missing(p, acknowledged, unacknowledged...); len(lost) > 0 || err != nil {
		p.t.Fatalf("%s lost %.300s: %v", s.name, fmt.Sprint(lost), err)
	}
}

func (s store) fill(p *pack, writer, count int) (tokens []string) {
	p.t.Helper()
	for n := range count {
		p.must(s.write, s.input, s.token(writer, n))
		tokens = append(tokens, s.token(writer, n))
	}
	return tokens
}

const exported = `{"text": %q, "time": "2020-01-%02dT09:00:00Z"}`

type oldFile struct {
	file   string
	tokens []string
}

// oldRecords writes a file to import. Its line takes a token and a day.
func oldRecords(p *pack, name, line string) (old oldFile) {
	var lines strings.Builder
	for n := range 300 {
		old.tokens = append(old.tokens, stores[0].token(9, n))
		fmt.Fprintf(&lines, line+"\n", old.tokens[n], 1+n%20)
	}
	old.file = writeFile(p.t, filepath.Join(p.root, name), []byte(lines.String()))
	return old
}
