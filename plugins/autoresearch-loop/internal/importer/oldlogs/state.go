package oldlogs

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

var (
	stateKey = words.NewPattern(`(?i)"(?:consecutive_failures|started_at)"\s*:`)
	// pasted is the three texts that the old script put between quotes as they were typed.
	pasted = words.NewPattern(`(?s)"goal"\s*:\s*"(.*?)",\s*"verify_command"\s*:\s*"(.*?)",\s*"scope_globs"\s*:\s*"(.*?)",\s*"iteration"`)
)

// IsState reports whether a text is the state file of huo15-autoresearch-loop.
func IsState(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && strings.Contains(strings.ToLower(text), `"verify_command"`) && stateKey.In(text)
}

type state struct {
	Goal          string            `json:"goal"`
	VerifyCommand string            `json:"verify_command"`
	ScopeGlobs    json.RawMessage   `json:"scope_globs"`
	History       []json.RawMessage `json:"history"`
	Status        string            `json:"status"`
	StartedAt     string            `json:"started_at"`
	CompletedAt   string            `json:"completed_at"`
	StoppedAt     string            `json:"stopped_at"`
}

type stateAttempt struct {
	Result    string `json:"result"`
	Message   string `json:"message"`
	Changes   string `json:"changes"`
	Timestamp string `json:"timestamp"`
}

// escaped mends a file that a quote or a backslash in one of those texts made invalid.
func escaped(text string) string {
	at := pasted().FindStringSubmatchIndex(text)
	if at == nil || json.Valid([]byte(text)) {
		return text
	}
	for group := 3; group > 0; group-- {
		from := at[2*group]
		to := at[2*group+1]
		if !json.Valid([]byte(text[from-1 : to+1])) {
			encoded, _ := json.Marshal(text[from:to]) // A string always encodes.
			text = text[:from-1] + string(encoded) + text[to+1:]
		}
	}
	return text
}

// State reads that file.
func State(f *importer.File, zone *time.Location) []Log {
	f.Text = escaped(f.Text)
	old, ok := importer.Document[state](f)
	if !ok {
		return nil
	}
	started, err := when.Parse(old.StartedAt, zone)
	if err != nil {
		f.Fail(f.LineOf(`"started_at"`), err)
		return nil
	}
	log := Log{
		Goal:    cleaned(old.Goal),
		Verify:  cleaned(old.VerifyCommand),
		Scope:   cleaned(importer.Scalar(old.ScopeGlobs)),
		Stopped: plain(old.Status) != "completed",
		Started: started,
	}
	if written := cmp.Or(old.CompletedAt, old.StoppedAt); written != "" {
		ended, err := when.Parse(written, zone)
		if err != nil {
			f.Fail(f.LineOf(written), err)
		} else {
			log.Ended = ended
		}
	}
	log.Name = log.Started.UTC().Format(time.RFC3339) + " " + words.Canonical(log.Goal)
	for line, raw := range f.Within(old.History) {
		var attempt stateAttempt
		if err := json.Unmarshal(raw, &attempt); err != nil {
			f.Leave(line, importer.WhyNotJSON(err))
			continue
		}
		at, err := when.Parse(cmp.Or(attempt.Timestamp, old.StartedAt), zone)
		if err != nil {
			f.Fail(line, err)
			continue
		}
		log.add(f, line, Row{Status: attempt.Result, Description: attempt.Message + " " + attempt.Changes, Time: at})
	}
	if plain(old.Status) == "running" {
		f.Remark(lang.T("It was still running, and comes in as stopped.", "它当时仍在运行，导入后为已停止。"))
	}
	return []Log{log}
}
