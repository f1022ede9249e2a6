package dashboard

import (
	"bytes"
	"encoding/json"
)

// withhold takes the words out of every P0 memory in a result, wherever it stands, and marks it "withheld".
// The host imports no plugin, so a memory is known by its "privacy" alone.
func withhold(data json.RawMessage) (json.RawMessage, error) {
	if !bytes.Contains(data, []byte(`"P0"`)) && !bytes.Contains(data, []byte(`"secret":true`)) {
		return data, nil
	}
	var result any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&result); err != nil {
		return nil, err
	}
	secret := false
	eachObject(result, func(object map[string]any) {
		if object["secret"] == true {
			delete(object, "before")
		}
		if object["privacy"] == "P0" {
			secret = true
			object["text"] = ""
			object["tags"] = []any{}
			object["withheld"] = true
			delete(object, "why")
			delete(object, "quote")
			delete(object, "links")
		}
	})
	if secret {
		// A history quotes the text before a correction.
		eachObject(result, func(object map[string]any) { delete(object, "before") })
	}
	return json.Marshal(result)
}

func eachObject(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		visit(value)
		for _, inner := range value {
			eachObject(inner, visit)
		}
	case []any:
		for _, inner := range value {
			eachObject(inner, visit)
		}
	}
}
