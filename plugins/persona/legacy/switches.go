package legacy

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
func readSwitches(f *File) {
	loaded, err := config.LoadFrom(config.Paths{File: f.Path})
	var o object
	if raw := loaded.At("plugins.entries.agent-bootstrap.config"); err == nil && raw != nil {
		err = json.Unmarshal(raw, &o)
	}
	if err != nil {
		f.Fail(0, err)
		return
	}
	for _, pair := range [][2]string{{"emotion.enabled", "emotionEnabled"}, {"bootstrap.enabled", "bootstrapEnabled"}, {"bootstrap.offer", "autoBootstrap"}} {
		if on, ok := f.switchOf(o, pair[1]); ok {
			f.set(pair[0], on, pair[1])
		}
	}
	// Plugins start on first use, so what is left of autoStart is that nothing happens unasked.
	if on, ok := f.switchOf(o, "autoStart"); ok && on {
		f.Remark(lang.T("autoStart needs no setting: a plugin starts on first use.", "autoStart 无需设置：插件会在首次使用时启动。"))
	} else if ok {
		f.set("emotion.enabled", false, "autoStart")
		f.set("bootstrap.offer", false, "autoStart")
	}
	f.nameTheRest(o, "memoryEnabled")
}

func (f *File) switchOf(o object, key string) (on, ok bool) {
	if text := o.take(key); text != "" {
		return f.Switch(f.lineOf(key), key, text)
	}
	return false, false
}

func (f *File) set(key string, on bool, from string) {
	f.Settings = append(slices.DeleteFunc(f.Settings, func(s sdk.Setting) bool { return s.Key == key }), sdk.Setting{Key: key, Value: json.RawMessage(strconv.FormatBool(on)), From: from})
}
