package sdk

// The host's operations that reach the owner. List them in Definition.Calls.
var (
	// Notify sends a message to the owner's direct chat, with no model call. One that cannot be
	// sent waits: for the Gateway to send it, or for the owner's next turn.
	Notify = Op[Notice, Delivery]{Name: "owner.notify", Summary: "Send the owner a message", OwnerOnly: true}
	// Remind attaches a notice to the owner's next turn, since the model does not see what plugins say.
	Remind = Op[Notice, None]{Name: "owner.remind", Summary: "Tell the model on the next turn", OwnerOnly: true}
	// Progress shows a line on the terminal that started the work, if one did.
	Progress = Op[Notice, None]{Name: "owner.progress", Summary: "Show progress in the terminal", OwnerOnly: true}
	// Confirm asks a question on that terminal, and waits for a line.
	Confirm = Op[Notice, Answer]{Name: "owner.confirm", Summary: "Ask in the terminal", OwnerOnly: true, Timeout: NoTimeout}
	// ExecLimit says whether the owner has limited the agent's commands, for work that nobody is there to approve.
	ExecLimit = Op[None, Limit]{Name: "owner.exec_limit", Summary: "Name what limits the agent's exec", OwnerOnly: true}
)

// Answer is the result of Confirm.
type Answer struct {
	Asked    bool   `json:"asked"`    // False when nobody is at a terminal.
	Answered bool   `json:"answered"` // False also when its input has ended.
	Text     string `json:"text"`
}

// Limit is the result of ExecLimit.
type Limit struct {
	Setting string `json:"setting,omitempty"` // "" when the agent may run anything.
}

// Notice is text for the owner.
type Notice struct {
	Text string `json:"text" jsonschema:"minLength=1"`
	// Topic, if set, makes this replace a waiting notice on the same one.
	Topic string `json:"topic,omitempty"`
	// To, if set, is the chat that asked Notify for this very message, which may be anyone's. It gets no opening,
	// and is not dropped to make room for others.
	To Chat `json:"to,omitzero"`
	// IfLate is put after the text if the message has had to wait.
	IfLate string `json:"if_late,omitempty"`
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
