package sdk

// The host's operations that reach the owner. List them in Definition.Calls.
var (
	// Notify sends a message to the owner's direct chat, with no model call. One that cannot be
	// sent waits: for the Gateway to send it, or for the owner's next turn.
	Notify = Op[Notice, Delivery]{Name: "owner.notify", Summary: "Send the owner a message", OwnerOnly: true}
	// Progress shows a line on the terminal that started the work, if one did.
	Progress = Op[Notice, None]{Name: "owner.progress", Summary: "Show progress in the terminal", OwnerOnly: true}
)

// Notice is text for the owner.
type Notice struct {
	Text string `json:"text" jsonschema:"minLength=1"`
	// Topic, if set, makes this replace a waiting notice on the same one.
	Topic string `json:"topic,omitempty"`
}

// Delivery is the result of Notify.
type Delivery struct {
	Sent bool `json:"sent"`
}

// Question is for OpenClaw's approval flow. The zero value asks nothing.
type Question struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"` // OpenClaw shows 512 characters.
}
