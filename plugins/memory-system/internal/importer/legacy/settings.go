package legacy

import (
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/config"
	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	switchesPath = "plugins.entries.agent-bootstrap.config"
	maxDays      = 36500
)

var (
	settingKey  = words.NewPattern(`(?i)"(?:dormant_days|archive_days|min_emotion_forget)"\s*:|"auto_save"\s*:\s*\{`)
	pluginsKey  = words.NewPattern(`\bplugins["']?\s*:`)
	switchesKey = words.NewPattern(`agent-bootstrap["']\s*:`)
	saveEvents  = []string{"bootstrap_complete", "preference_set", "important_event", "conversation_summary"}
)

func isJSON(path string) bool {
	return !slices.Contains([]string{".md", ".jsonl"}, strings.ToLower(filepath.Ext(path)))
}

// isSettings passes over an OpenClaw config and a schema, where Ganglion's own keys have the same names.
func isSettings(path, start string) bool {
	return isJSON(path) && settingKey.In(start) && !pluginsKey.In(start) && !strings.Contains(start, `"properties"`)
}

func hasSwitches(path, start string) bool {
	return isJSON(path) && pluginsKey.In(start) && switchesKey.In(start)
}

// readSettings reads the Python version's config.json.
func readSettings(f *File) {
	in, _ := importer.Document[struct {
		Memory   map[string]json.RawMessage `json:"memory"`
		AutoSave map[string]json.RawMessage `json:"auto_save"`
	}](f.File) // What could be read of it still counts.
	var others []string
	for _, name := range slices.Sorted(maps.Keys(in.Memory)) {
		switch key := strings.ToLower(name); key {
		case "dormant_days", "archive_days":
			f.setNumber(key, name, in.Memory[name], lang.T("a whole number from 1 to %d", " 1 到 %d 之间的整数", maxDays), isDayCount)
		case "min_emotion_forget":
			f.setNumber(key, name, in.Memory[name], lang.T("a number from 0 to 1", " 0 到 1 之间的数"), isShare)
		default:
			others = append(others, "memory."+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.AutoSave)) {
		switch key := strings.ToLower(name); {
		case key == "enabled" || slices.Contains(saveEvents, key):
			if on, ok := f.switchOf(name, in.AutoSave[name]); ok {
				f.set("auto_save."+key, strconv.FormatBool(on), "auto_save."+name)
			}
		case key == "events":
			others = append(others, f.setEvents(in.AutoSave[name])...)
		default:
			others = append(others, "auto_save."+name)
		}
	}
	f.noCounterpart(others...)
}

func isDayCount(n float64) bool { return n >= 1 && n <= maxDays && n == math.Trunc(n) }

func isShare(n float64) bool { return n >= 0 && n <= 1 }

func (f *File) set(key, value, from string) {
	f.Settings = append(f.Settings, sdk.Setting{Key: key, Value: json.RawMessage(value), From: from})
}

func unquoted(raw json.RawMessage) string { return strings.Trim(string(raw), `" `) }

// setNumber checks the range, since one bad value would keep every setting from being written.
func (f *File) setNumber(key, name string, raw json.RawMessage, wanted lang.Text, fits func(float64) bool) {
	if number, err := strconv.ParseFloat(unquoted(raw), 64); err == nil && fits(number) {
		f.set(key, strconv.FormatFloat(number, 'f', -1, 64), "memory."+name)
	} else {
		f.Leave(f.lineOf(name), lang.T("%s is %s, and must be ", "%s 是 %s，应为", name, string(raw)).Then(wanted))
	}
}

func (f *File) switchOf(name string, raw json.RawMessage) (on, ok bool) {
	return f.Switch(f.lineOf(name), name, unquoted(raw))
}

// setEvents turns on the events that are listed and turns off the rest. It gives those that Ganglion lacks.
func (f *File) setEvents(raw json.RawMessage) (others []string) {
	var listed values
	if err := json.Unmarshal(raw, &listed); err != nil {
		f.Leave(f.lineOf("events"), lang.T("events must be a list of names", "events 应为名称列表"))
		return nil
	}
	for _, event := range saveEvents {
		on := slices.ContainsFunc(listed, func(name string) bool { return strings.EqualFold(name, event) })
		f.set("auto_save."+event, strconv.FormatBool(on), "auto_save.events")
	}
	return slices.DeleteFunc(listed, func(name string) bool { return slices.Contains(saveEvents, strings.ToLower(name)) })
}

// readSwitches reads the old plugin's entry in OpenClaw's config. Three of its five switches are persona's.
func readSwitches(f *File) {
	loaded, err := config.LoadFrom(config.Paths{File: f.Path})
	if err != nil {
		f.Fail(0, err)
		return
	}
	if raw := loaded.At(switchesPath + ".memoryEnabled"); raw != nil {
		if on, ok := f.switchOf("memoryEnabled", raw); ok {
			f.set("enabled", strconv.FormatBool(on), "memoryEnabled")
		}
	}
	// Plugins start on first use, so what is left of autoStart is that nothing happens unasked.
	if raw := loaded.At(switchesPath + ".autoStart"); raw != nil {
		if on, ok := f.switchOf("autoStart", raw); ok && !on {
			f.set("auto_save.enabled", "false", "autoStart")
		}
	}
}
