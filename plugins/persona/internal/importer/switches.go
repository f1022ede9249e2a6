package importer

import (
	"encoding/json"
	"slices"
	"strconv"

	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const switchesFormat = "agent-bootstrap switches"

// readSwitches reads the old plugin's entry in OpenClaw's config.
func readSwitches(f *oldFile) {
	loaded, err := config.LoadFrom(config.Paths{File: f.Path})
	var o object
	if raw := loaded.At("plugins.entries.agent-bootstrap.config"); err == nil && raw != nil {
		err = json.Unmarshal(raw, &o)
	}
	if err != nil {
		f.Fail(0, err)
		return
	}
	f.takeSwitch(o, "emotionEnabled", "emotion.enabled")
	f.takeSwitch(o, "bootstrapEnabled", "bootstrap.enabled")
	f.takeSwitch(o, "autoBootstrap", "bootstrap.offer")
	// Plugins start on first use, so what is left of autoStart is that nothing happens unasked.
	on, ok := f.switchOf(o, "autoStart")
	if ok && on {
		f.Remark(lang.T("autoStart needs no setting: a plugin starts on first use.", "autoStart 无需设置：插件会在首次使用时启动。"))
	} else if ok {
		f.set("emotion.enabled", false, "autoStart")
		f.set("bootstrap.offer", false, "autoStart")
	}
	f.nameTheRest(o, "memoryEnabled")
}

func (f *oldFile) takeSwitch(o object, oldKey, newKey string) {
	on, ok := f.switchOf(o, oldKey)
	if ok {
		f.set(newKey, on, oldKey)
	}
}

func (f *oldFile) switchOf(o object, key string) (on, ok bool) {
	text := o.take(key)
	if text == "" {
		return false, false
	}
	return f.Switch(f.lineOf(key), key, text)
}

func (f *oldFile) set(key string, on bool, from string) {
	f.settings = slices.DeleteFunc(f.settings, func(s sdk.Setting) bool { return s.Key == key })
	f.settings = append(f.settings, sdk.Setting{Key: key, Value: json.RawMessage(strconv.FormatBool(on)), From: from})
}
