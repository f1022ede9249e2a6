package host

import (
	"encoding/json"
	"errors"
	"slices"

	"ganglion/kit/redact"
	"ganglion/kit/text/jsontext"
	"ganglion/sdk"
)

// A plugin that runs commands must keep them as they were typed. All that leaves it passes here, so no new message can miss the mask.

func maskedJSON(data json.RawMessage) json.RawMessage {
	return jsontext.Map(data, func(_, value string) string { return redact.Secrets(value) })
}

func maskedResponse(response sdk.Response, err error) (sdk.Response, error) {
	response.Data = maskedJSON(response.Data)
	response.Text = redact.Secrets(response.Text)
	if failure, ok := errors.AsType[*sdk.Error](err); ok {
		failure.Message = redact.Secrets(failure.Message)
		failure.Hint = redact.Secrets(failure.Hint)
	}
	return response, err
}

// outward are the operations whose text reaches a person or a model.
var outward = []string{sdk.Notify.Name, sdk.Remind.Name, sdk.Progress.Name, sdk.Confirm.Name, sdk.Complete.Name, sdk.RunAgent.Name}

func maskedRequest(request sdk.Request) sdk.Request {
	if !slices.Contains(outward, request.Op) {
		return request
	}
	request.Input = jsontext.Map(request.Input, func(key, value string) string {
		if key == "text" || key == "prompt" || key == "system" {
			return redact.Secrets(value)
		}
		return value // The agent command has to run.
	})
	return request
}
