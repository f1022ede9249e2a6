package sdk

import (
	"strings"

	"ganglion/sdk/lang"
)

// Audience is who will see the answer to a call.
type Audience string

// Any other value, the empty one too, counts as Group.
const (
	Direct     Audience = "direct"
	Group      Audience = "group"
	Background Audience = "background"
)

// Route is how a call reached Ganglion.
type Route string

// The routes. With ViaTool and ViaExec, a model wrote the input.
const (
	ViaChat Route = "chat"
	ViaTool Route = "tool"
	ViaExec Route = "exec" // The CLI, run by OpenClaw's exec tool.
	ViaCLI  Route = "cli"
	ViaMCP  Route = "mcp"
	// ViaDashboard is the web page.
	ViaDashboard Route = "dashboard"
	// ViaBackground is work that goes on with nobody there, such as a job or a loop.
	ViaBackground Route = "background"
)

// Caller says who is asking. The zero value is a stranger in an unknown group.
type Caller struct {
	Agent    string   `json:"agent,omitempty"`
	Owner    bool     `json:"owner,omitempty"`
	Audience Audience `json:"audience,omitempty"`
	Via      Route    `json:"via,omitempty"`

	Channel string `json:"channel,omitempty"`
	Account string `json:"account,omitempty"`
	Sender  string `json:"sender,omitempty"`
	Chat    string `json:"chat,omitempty"`
	// Name and ChatName are what the sender and the group show as. Anyone can take any name.
	Name     string `json:"name,omitempty"`
	ChatName string `json:"chat_name,omitempty"`
	// Joined lists, with spaces between, the CHANNEL:IDs that OpenClaw's identityLinks make one person.
	// It starts with OwnerKey if one of them is an owner.
	Joined string `json:"joined,omitempty"`

	Session   string `json:"session,omitempty"` // Several people may share one.
	Run       string `json:"run,omitempty"`     // One turn of the agent.
	Incognito bool   `json:"incognito,omitempty"`

	// Approved means that the owner allowed this very tool call in OpenClaw's approval flow.
	Approved bool `json:"approved,omitempty"`

	Dir       string    `json:"dir,omitempty"` // Where the CLI or the MCP server was started.
	Workspace string    `json:"workspace,omitempty"`
	Lang      lang.Code `json:"lang,omitempty"`
}

// OwnerKey is the Person and the Home of the owner, on every channel.
const OwnerKey = "owner"

// Person is a lasting key for the sender, or "" when the sender is unknown.
func (c Caller) Person() string {
	if c.Owner {
		return OwnerKey
	}
	if c.Joined != "" {
		first, _, _ := strings.Cut(c.Joined, " ")
		return keyOfJoined(first)
	}
	return c.key("user", c.Sender)
}

// Persons is Person, and then the keys that the sender had before identityLinks joined them.
func (c Caller) Persons() []string {
	keys := []string{c.Person()}
	if c.Joined == "" {
		return keys
	}
	for address := range strings.FieldsSeq(c.Joined) {
		keys = append(keys, keyOfJoined(address))
	}
	return append(keys, c.key("user", c.Sender))
}

func keyOfJoined(address string) string {
	if address == OwnerKey {
		return OwnerKey
	}
	channel, id, _ := strings.Cut(address, ":")
	return Caller{Channel: channel}.key("user", id)
}

// Home is a lasting key for where the caller speaks: the person, or in a group
// the group. It is "" when that is unknown.
func (c Caller) Home() string {
	if c.InGroup() {
		return c.key("group", c.Chat)
	}
	return c.Person()
}

// InGroup reports whether others may see the answer.
func (c Caller) InGroup() bool { return c.Audience != Direct && c.Audience != Background }

// OwnerInPrivate reports whether only the owner will see the answer.
func (c Caller) OwnerInPrivate() bool { return c.Owner && !c.InGroup() }

// FromModel reports whether the agent is calling, in a turn. To know whether the input is a person's, use Author.
func (c Caller) FromModel() bool { return c.Via == ViaTool || c.Via == ViaExec }

// Author is who wrote a text. The zero value is Model, so that a text whose author nobody recorded is not taken for a person's.
type Author int

// The authors.
const (
	Model  Author = iota // A model, or a program that nobody watches.
	Person               // The caller, by typing or speaking, or through a client that they have set up.
)

// Author says who wrote the call's input.
func (c Caller) Author() Author {
	switch c.Via {
	case ViaChat, ViaCLI, ViaMCP, ViaDashboard:
		return Person
	}
	return Model
}

// Unattended is the caller for work that goes on after this call. It keeps the chat, for Notify.
func (c Caller) Unattended() Caller {
	c.Audience = Background
	c.Via = ViaBackground
	c.Session = ""
	c.Run = ""
	c.Dir = ""
	c.Approved = false
	return c
}

// AddressOf gives a Person other than the owner as CHANNEL:ID.
func AddressOf(person string) string {
	parts := strings.SplitN(person, ":", 4)
	if len(parts) < 4 {
		return person
	}
	return strings.TrimPrefix(parts[1]+":"+parts[3], ":")
}

func (c Caller) key(kind, id string) string {
	if id == "" {
		return ""
	}
	account := c.Account
	if account == "" {
		account = "default"
	}
	return kind + ":" + c.Channel + ":" + account + ":" + id
}
