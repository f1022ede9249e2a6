package durable

import (
	"encoding/json"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// WriteDocument replaces a file with one line of JSON.
func WriteDocument[T any](path string, value T) error { return WriteLines(path, []T{value}) }

// ReadDocument reads a JSON object whose "version" is at most newest. A missing file leaves value as it is.
func ReadDocument[T any](path string, newest int, value *T) (found bool, err error) {
	content, err := Read(path)
	if err != nil || content == nil {
		return false, err
	}
	var header struct {
		Version int `json:"version"`
	}
	if err = json.Unmarshal(content, &header); err == nil && header.Version > newest {
		return true, sdk.Fail(sdk.Storage, lang.T("%s was written by a newer Ganglion", "%s 由更新版本的 Ganglion 写入", path), lang.T("Upgrade Ganglion.", "请升级 Ganglion。"))
	}
	if err == nil {
		err = json.Unmarshal(content, value)
	}
	if err != nil {
		return true, sdk.Fail(sdk.Storage, lang.T("%s is damaged: %v", "%s 已损坏：%v", path, err), lang.T("It is left as it is. Mend it, or move it away to start afresh.", "该文件保持原样。请修复它，或把它移走以重新开始。"))
	}
	return true, nil
}
