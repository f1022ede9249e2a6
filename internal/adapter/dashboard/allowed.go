package dashboard

import (
	"encoding/json"
	"slices"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// permission is what the page may do with one operation.
type permission struct {
	fields  []string // The only inputs that it may give.
	changes bool
	// bareReads marks a change that only reads when it is given no field.
	bareReads bool
}

func reads(fields ...string) permission   { return permission{fields: fields} }
func changes(fields ...string) permission { return permission{fields: fields, changes: true} }

// allowed has no operation that starts a model, and no field that is a command or a path.
// loop.apply alone runs commands: those that the owner gave its run.
var allowed = map[string]permission{
	"doctor":       reads(),
	"plugins.list": reads(),

	"memory.browse":  reads("query", "tier", "type", "privacy", "tag", "limit", "offset"),
	"memory.related": reads("id", "limit"),
	"memory.graph":   reads("id", "query", "limit"),
	"memory.history": reads("id"),
	"memory.why":     reads("id"),
	"memory.learned": reads("limit"),
	"memory.profile": {fields: []string{"add", "remove"}, changes: true, bareReads: true},
	"memory.save":    changes("text", "privacy", "important"),
	"memory.correct": changes("id", "text", "was"),
	"memory.share":   changes("id", "privacy", "was", "was_privacy"),
	"memory.undo":    changes("id", "save", "was"),
	"memory.forget":  changes("query"),

	"loop.list":    reads(),
	"loop.summary": reads("id"),
	"loop.show":    reads("id", "iteration"),
	"loop.report":  reads("id"),
	"loop.stop":    changes("id"),
	"loop.apply":   changes("id", "skip"),
	"loop.steer":   changes("id", "text", "idea", "clear", "max_iterations", "max_runs", "max_minutes", "max_tokens", "max_cost"),

	"heartbeat.status":    reads(),
	"heartbeat.history":   reads("job", "limit"),
	"heartbeat.proposals": reads(),
	"heartbeat.agenda":    reads(),
	"heartbeat.reminders": reads(),
	"heartbeat.move":      changes("id", "at"),
	"heartbeat.cancel":    changes("id"),
	"heartbeat.accept":    changes("id"),
	"heartbeat.dismiss":   changes("id"),

	"notes.stats":   reads(),
	"notes.search":  reads("query", "limit", "retired"),
	"notes.lessons": reads("tag", "limit"),
	"notes.restore": changes("id"),
	"notes.forget":  changes("id"),

	"task.list": reads("all"),
	"task.show": reads("id"),

	"persona.state": reads(),
}

// check refuses a call that is not on the list. OpenClaw's frame has a grant to read, by GET, and no more.
func check(c call, posted bool) error {
	useTerminal := lang.T("Use `ganglion` in a terminal.", "请在终端中使用 `ganglion`。")
	permitted, listed := allowed[c.Op]
	if !listed {
		return sdk.Fail(sdk.Denied, lang.T("the dashboard does not offer %q", "仪表盘不提供 %q", lang.Clip(c.Op, 60)), useTerminal)
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(c.Input, &fields) != nil {
		return sdk.Fail(sdk.InvalidInput, lang.T("the input is not a JSON object", "输入不是 JSON 对象"), reload)
	}
	for field := range fields {
		if !slices.Contains(permitted.fields, field) {
			return sdk.Fail(sdk.Denied,
				lang.T("the dashboard does not pass %q to %s", "仪表盘不会把 %q 传给 %s", lang.Clip(field, 60), c.Op),
				useTerminal)
		}
	}
	isChange := permitted.changes && (len(fields) > 0 || !permitted.bareReads)
	if (isChange || c.Reveal || searchesSecrets(fields)) && !posted {
		return sdk.Fail(sdk.Denied, lang.T("a change, or a secret, is asked for by POST", "修改内容或查看机密须使用 POST"), useTerminal)
	}
	return nil
}

// searchesSecrets finds a search that would confirm a guess at a secret, and put its words in a proxy's log.
func searchesSecrets(fields map[string]json.RawMessage) bool {
	var level string
	_ = json.Unmarshal(fields["privacy"], &level) // What is no string names no level.
	return strings.EqualFold(strings.TrimSpace(level), "P0") && fields["query"] != nil
}
