package sdk

// A Chat is where a person spoke, kept so that they can be written to there later.
// The owner's with no channel, as from a terminal, is their first direct chat.
type Chat struct {
	Channel string `json:"channel,omitempty"`
	Account string `json:"account,omitempty"`
	ID      string `json:"id,omitempty"`
	Sender  string `json:"sender,omitempty"`
	Joined  string `json:"joined,omitempty"`
	Owner   bool   `json:"owner,omitempty"`
	Group   bool   `json:"group,omitempty"`
}

// Here is the caller's chat.
func (c Caller) Here() Chat {
	return Chat{Channel: c.Channel, Account: c.Account, ID: c.Chat, Sender: c.Sender, Joined: c.Joined, Owner: c.Owner, Group: c.InGroup()}
}

// Caller is the person in that chat, with an agent.
func (c Chat) Caller(agent string) Caller {
	caller := Caller{Agent: agent, Owner: c.Owner, Audience: Direct, Channel: c.Channel, Account: c.Account, Chat: c.ID, Sender: c.Sender}
	caller.Joined = c.Joined
	if c.Group {
		caller.Audience = Group
	}
	return caller
}

// Home is as Caller.Home.
func (c Chat) Home() string { return c.Caller("").Home() }

// FindWay says how a message to the caller's chat would get there. List it in Definition.Calls.
var FindWay = Op[None, Way]{Name: "owner.way", Summary: "Say how a chat is written to"}

// Way is the result of FindWay.
type Way struct {
	// Running means that a Gateway is up, to keep time and to send.
	Running bool `json:"running,omitempty"`
	// NoChannel means that the Gateway has none to write on, so a message waits for the person's next turn.
	NoChannel bool `json:"no_channel,omitempty"`
	// Channel is the one that it would write on. Only the Gateway knows.
	Channel string `json:"channel,omitempty"`
}
