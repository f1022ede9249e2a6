package api

import "ganglion/sdk"

// The operations for work that is done for the owner while they are away. Neither gives P0, or what a model saved unasked.
var (
	Dated  = sdk.Op[DatedInput, Calendar]{Name: "memory.dated", Summary: "List the memories that are about some days", OwnerOnly: true, ReadOnly: true}
	Attach = sdk.Op[AttachInput, sdk.Attachment]{
		Name: "memory.attach", Summary: "Give what a turn about a text would have attached", OwnerOnly: true, ReadOnly: true,
	}
)

// DatedInput is the input of Dated.
type DatedInput struct {
	From string `json:"from" jsonschema_description:"The first day."`
	Days int    `json:"days" jsonschema:"minimum=1,maximum=400"`
}

// Calendar is the result of Dated, in the order of the days.
type Calendar struct {
	Entries []DatedMemory `json:"entries"`
}

// DatedMemory is a memory on one of its days.
type DatedMemory struct {
	Memory
	Day    string `json:"day"`
	Yearly bool   `json:"yearly,omitempty"`
}

// AttachInput is the input of Attach.
type AttachInput struct {
	Text string `json:"text"`
}
