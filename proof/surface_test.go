package proof

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ganglion/internal/adapter/openclaw/tools"
	"ganglion/internal/settings"
	"ganglion/manifest"
	"ganglion/plugins"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

var record = flag.Bool("record", false, "add what is new to the snapshot of the public surface")

const snapshot = "testdata/surface.txt"

// surface has a line for each thing that a program may rely on.
type surface []string

func (s *surface) add(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

func (s *surface) addSchema(prefix string, schema *manifest.Schema) {
	for name, field := range manifest.Fields(schema) {
		s.add("%s%s %s", prefix, name, field.Type)
		for _, choice := range field.Enum {
			s.add("%s%s = %v", prefix, name, choice)
		}
		for _, below := range []*manifest.Schema{field, field.Items, field.AdditionalProperties} {
			s.addSchema(prefix+name+".", below)
		}
	}
}

func (s *surface) addResult(prefix string, result reflect.Type, within ...reflect.Type) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, result.Kind()) {
		result = result.Elem()
	}
	if result.Kind() != reflect.Struct || result == reflect.TypeFor[time.Time]() || slices.Contains(within, result) {
		return
	}
	for field := range result.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "":
			s.addResult(prefix, field.Type, append(within, result)...)
		case field.IsExported() && name != "-":
			s.add("%s%s", prefix, name)
			s.addResult(prefix+name+".", field.Type, append(within, result)...)
		}
	}
}

func (s *surface) addOperations(r *sdktest.Rig) {
	for _, op := range everyOperation(r) {
		for name, on := range map[string]sdk.Surface{"command": sdk.CLI, "MCP tool": sdk.MCP, "tool action": sdk.Tool} {
			if op.Surfaces&on != 0 {
				s.add("%s is a %s", op.Name, name)
			}
		}
		if op.Arg != "" {
			s.add("%s takes %s as its words", op.Name, op.Arg)
		}
		s.addSchema(op.Name+" takes ", op.Input)
		s.addResult(op.Name+" gives ", op.Result)
	}
}

// The snapshot pins what the user docs show: commands.md, config.md and writing-a-plugin.md with its example.
func TestNothingPublicIsTakenAway(t *testing.T) {
	r, now := sdktest.New(t, ""), surface{}
	now.addOperations(r)
	for _, tool := range tools.Definitions(r.Groups(sdk.Tool)) {
		now.add("tool %s", tool.Name)
	}
	for _, command := range r.SlashCommands() {
		now.add("slash /%s", command.Name)
	}
	var descriptors []sdk.Descriptor
	for _, plugin := range plugins.All() {
		descriptors = append(descriptors, plugin.Describe())
	}
	now.addSchema("config ", settings.ConfigSchema(descriptors))
	now = append(now, goNamesShown(t)...)

	content, _ := os.ReadFile(snapshot) // With none, all is new.
	promised := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, now))))
	if *record {
		writeFile(t, snapshot, []byte(strings.Join(all, "\n")+"\n"))
	} else if len(all) > len(promised) {
		t.Errorf("%d things are new; if they are for good, run: go test ./proof -run Public -record", len(all)-len(promised))
	}
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("gone from the code, or from the docs: %s. If it was never released, delete that line of proof/%s", line, snapshot)
		}
	}
}
