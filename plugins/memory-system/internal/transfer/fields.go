package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// otherNames are what other tools call our fields, the best first.
var otherNames = map[string][]string{
	"text":       {"memory", "content", "data", "fact"},
	"time":       {"timestamp", "created_at", "createdat", "date", "updated_at", "updatedat"},
	"speaker":    {"user_id", "userid", "owner", "user"},
	"emotion":    {"importance"},
	"categories": {"category"},
}

// ownFields are those of importLine, and then those of an export that an import sets anew.
var ownFields = strings.Fields(`id text time speaker session type privacy tags categories emotion important unconfirmed
	status superseded_by tier core cues quote source origin`)

var isOurStatus = words.NewPattern(`(?i)^" *(?:active|dormant|superseded) *"$`)

func notUTF8() error {
	return badLine(lang.T("not UTF-8 text", "不是 UTF-8 文本"), lang.T("Save the file as UTF-8.", "请把文件另存为 UTF-8。"))
}

func isBlank(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", "{}", "false"}, string(value))
}

// parseMemory reads an object or a string, and names the fields with a value for which there is no place.
func parseMemory(text []byte) (in importLine, dropped []string, _ error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return in, nil, notUTF8()
	}
	if bytes.HasPrefix(text, []byte(`"`)) && json.Unmarshal(text, &in.Text) == nil {
		return in, nil, nil
	}
	var typed map[string]json.RawMessage
	if err := json.Unmarshal(text, &typed); err != nil {
		return in, nil, notAMemory(err)
	}
	fields, dropped := underOurNames(typed)
	if fields["text"] == nil && len(dropped) > 0 {
		return in, nil, badLine(
			lang.T("it has no text, only %s", "没有内容字段，只有 %s", lang.Clip(strings.Join(dropped, ", "), 200)),
			lang.T("Name the field text, memory or content.", "请把内容字段命名为 text、memory 或 content。"))
	}
	text, err := json.Marshal(fields)
	if err == nil {
		err = json.Unmarshal(text, &in)
	}
	if err != nil {
		return in, nil, notAMemory(err)
	}
	return in, dropped, nil
}

func underOurNames(typed map[string]json.RawMessage) (fields map[string]json.RawMessage, dropped []string) {
	fields = map[string]json.RawMessage{}
	foreign := map[string]string{} // As typed, by the name in lower case.
	for name, value := range typed {
		switch folded := strings.ToLower(strings.TrimSpace(name)); {
		case folded == "status" && !isBlank(value) && !isOurStatus().Match(value):
			foreign[folded] = name
		case slices.Contains(ownFields, folded) && string(value) != "null" && string(value) != `""`:
			fields[folded] = value
		case !isBlank(value):
			foreign[folded] = name
		}
	}
	for ours, others := range otherNames {
		for _, other := range others {
			if name, ok := foreign[other]; ok && fields[ours] == nil && fits(ours, typed[name]) {
				fields[ours] = typed[name]
				delete(foreign, other)
			}
		}
	}
	return fields, slices.Sorted(maps.Values(foreign))
}

// fits reports whether another tool's field holds what ours does. One that does not is dropped, and costs no memory.
func fits(ours string, value json.RawMessage) bool {
	var weight float64
	switch ours {
	case "emotion":
		return json.Unmarshal(value, &weight) == nil && weight >= 0 && weight <= 1
	case "categories":
		return value[0] == '"'
	}
	return json.Unmarshal(value, new(scalar)) == nil
}

func notAMemory(err error) error {
	hint := lang.T(`Write one object for each memory, such as {"text": "…"}.`, `请把每条记忆写成一个对象，例如 {"text": "…"}。`)
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return badLine(lang.T("not a memory in JSON: %v", "不是 JSON 格式的记忆：%v", err), hint)
	case wrong.Field == "":
		return badLine(lang.T("not a memory, but a JSON %s", "不是记忆，而是 JSON %s", wrong.Value), hint)
	}
	return badLine(lang.T("the field %s cannot be a JSON %s", "字段 %s 不能是 JSON %s", wrong.Field, wrong.Value), hint)
}
