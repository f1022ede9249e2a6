package sdk

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"ganglion/manifest"
	"ganglion/sdk/lang"
)

// Descriptor is all that the host needs to know before it starts a plugin.
type Descriptor struct {
	ID          string            `json:"id"`
	Groups      map[string]string `json:"groups,omitempty"`
	Calls       []string          `json:"calls,omitempty"`
	Config      *manifest.Schema  `json:"config"`
	Operations  []Operation       `json:"operations"`
	Phrases     []Phrase          `json:"phrases,omitempty"`
	Slash       []Slash           `json:"slash,omitempty"`
	Features    []Feature         `json:"features,omitempty"`
	Expenses    []Expense         `json:"expenses,omitempty"`
	Data        []string          `json:"data,omitempty"`
	RunsSecrets bool              `json:"runs_secrets,omitempty"`
}

// Slash is a chat command, "/name WORDS". The words fill the operation's Arg, and the reply is its rendered result.
type Slash struct {
	Name    string    `json:"name"`
	Op      string    `json:"op"`
	Summary lang.Text `json:"summary"`
}

// Feature speaks up, spends or blocks unasked, so it is off until the owner accepts it in `ganglion setup`.
type Feature struct {
	Name     string    `json:"name"`
	Key      string    `json:"key"` // Its switch: dotted, from the plugin's section down.
	Question lang.Text `json:"question"`
}

// Expense is a use of the model that is on by default, so `ganglion setup` says what it costs. Its keys are as a Feature's.
type Expense struct {
	// Switches each turn it off when they are false.
	Switches []string `json:"switches"`
	// ModelKey is where the user may name a model for it. Setup then has OpenClaw allow that.
	ModelKey string    `json:"model_key,omitempty"`
	Notice   lang.Text `json:"notice"`
}

// Operation is an Op with its input type turned into a schema. A hook has none.
type Operation struct {
	Spec
	Input *manifest.Schema `json:"input,omitempty"`
	// Result is known for a plugin that is described in this process.
	Result reflect.Type `json:"-"`
}

// IsHook reports whether the operation answers one of the host's events.
func (o Operation) IsHook() bool { return strings.HasPrefix(o.Name, "on.") }

// reservedFields are the agent tool's selector and the flags that every command has.
var reservedFields = []string{"action", "json", "agent", "agent_cmd", "workspace", "help"}

// Check reports the mistakes in a definition that would otherwise show on some surface only.
func (d Descriptor) Check() error {
	var mistakes []error
	seen := map[string]bool{}
	fieldTypes := map[string]string{}
	for _, op := range d.Operations {
		note := func(format string, args ...any) {
			mistakes = append(mistakes, fmt.Errorf("%s: %s", op.Name, fmt.Sprintf(format, args...)))
		}
		if seen[op.Name] {
			note("defined twice")
		}
		seen[op.Name] = true
		if op.IsHook() {
			continue
		}
		d.checkSpec(op, note)
		group, _ := op.Split()
		for name, field := range manifest.Fields(op.Input) {
			if slices.Contains(reservedFields, name) {
				note("the field name %q is reserved", name)
			}
			if op.Surfaces&Tool == 0 {
				continue
			}
			if other, ok := fieldTypes[group+"."+name]; ok && other != field.Type {
				note("%q is %s here and %s in another action of the same tool", name, field.Type, other)
			}
			fieldTypes[group+"."+name] = field.Type
		}
	}
	for _, slash := range d.Slash {
		if !isName(slash.Name) || !seen[slash.Op] {
			mistakes = append(mistakes, fmt.Errorf("/%s: the name must be in lower case, and the operation the plugin's own", slash.Name))
		}
	}
	for _, phrase := range d.Phrases {
		mistakes = append(mistakes, phrase.check(d.Operation(cmp.Or(phrase.Op, OnMessage.Name))))
	}
	return errors.Join(mistakes...)
}

// Operation gives the operation or the hook with a name, or nil.
func (d Descriptor) Operation(name string) *Operation {
	for i := range d.Operations {
		if d.Operations[i].Name == name {
			return &d.Operations[i]
		}
	}
	return nil
}

func (d Descriptor) checkSpec(op Operation, note func(format string, args ...any)) {
	if !d.isWellNamed(op.Spec) {
		note("the name must be group.action in lower case, with the group listed in Groups")
	}
	if op.Summary == "" {
		note("no summary")
	}
	if op.Input == nil || op.Input.Type != "object" {
		note("the input must be a struct")
	}
	if arg := manifest.Field(op.Input, op.Arg); op.Arg != "" && (arg == nil || arg.Type != "string") {
		note("Arg %q is not a string field of the input", op.Arg)
	}
	for _, name := range slices.Concat(op.Approve, op.Advertise) {
		if manifest.Field(op.Input, name) == nil {
			note("%q is not a field of the input", name)
		}
	}
}

// isWellNamed lets a command of the CLI alone go without a group.
func (d Descriptor) isWellNamed(spec Spec) bool {
	group, action := spec.Split()
	return isName(action) && (group == "" && spec.Surfaces == CLI || isName(group) && d.Groups[group] != "")
}

func isName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}
