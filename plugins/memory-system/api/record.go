// Package api is what other plugins may import of memory-system: its operations and their types.
package api

import "time"

// Type is the kind of knowledge that a memory holds.
type Type string

// The types.
const (
	Episodic   Type = "episodic"   // Something that happened.
	Semantic   Type = "semantic"   // A fact or a preference.
	Procedural Type = "procedural" // How to do something.
	Self       Type = "self"       // About the agent.
)

// Privacy says how far a memory may travel from its home.
type Privacy string

// The levels. Each reaches what the one before reaches, and more.
const (
	P0 Privacy = "P0" // Its author, at home, on request. Encrypted.
	P1 Privacy = "P1" // Its home.
	P2 Privacy = "P2" // The agent's groups, with numbers, addresses and keys masked.
	P3 Privacy = "P3" // The agent's groups.
	P4 Privacy = "P4" // Anyone.
)

// Status is whether a memory is current.
type Status string

// The statuses.
const (
	Active     Status = "active"
	Dormant    Status = "dormant"    // Long unused; ranked a little lower.
	Superseded Status = "superseded" // Replaced, merged or undone; seen only in history and export.
)

// Tier is the folder that a memory is in.
type Tier string

// The tiers.
const (
	Hot  Tier = "hot"
	Warm Tier = "warm"
	Cold Tier = "cold"
	// Workspace is OpenClaw's own memory files, which we only read.
	Workspace Tier = "workspace"
)

// Category groups the memories that are meant for the long term.
type Category string

// The categories.
const (
	Preferences Category = "preferences"
	Identity    Category = "identity"
	Skills      Category = "skills"
	Important   Category = "important"
	Facts       Category = "facts" // Any other memory in the hot tier.
)

// Source says whose words a memory rests on, where they are not those of the person who had it kept.
type Source string

// The sources.
const (
	FromAnswer Source = "answer" // The model's.
	FromQuoted Source = "quoted" // A message that they replied to, forwarded or pasted.
)

// The tags that have a meaning to the plugin.
const (
	// TagPreference marks a standing preference, which rides in every turn of substance.
	TagPreference = "preference"
	// TagTaste marks a like or dislike, which is recalled only when relevant.
	TagTaste = "taste"
	// TagDate starts a tag that gives a day which the text names, as in date:2026-05-02.
	TagDate = "date:"
	// TagSummary marks the summary of a conversation.
	TagSummary = "summary"
)

// Memory is a record as one caller may see it.
type Memory struct {
	ID        string    `json:"id"`
	Text      string    `json:"text"`
	Time      time.Time `json:"time"`
	Type      Type      `json:"type"`
	Tags      []string  `json:"tags"`
	Emotion   float64   `json:"emotion"`
	Important bool      `json:"important"`
	Privacy   Privacy   `json:"privacy"`
	// Origin is how it came: chat, tool, exec, cli, mcp, dashboard, background, auto, learned, import, sync, hand or workspace.
	Origin       string `json:"origin"`
	Tier         Tier   `json:"tier"`
	Status       Status `json:"status"`
	SupersededBy string `json:"superseded_by,omitempty"`
	// Unconfirmed text came from a model or from work in the background, and not from the person's own words. It is never injected.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// By is set when someone other than the caller said it: "owner", a sender as CHANNEL:ID,
	// or "someone" where the caller may not know who.
	By string `json:"by,omitempty"`
	// ByName is the name that they show as in chat.
	ByName string `json:"by_name,omitempty"`
	// Group is set in the owner's direct chat, on a memory of one of their groups.
	Group string `json:"group,omitempty"`
	// SharedWith is the one person or group that it reaches besides. Only its author is told.
	SharedWith string  `json:"shared_with,omitempty"`
	Speaker    string  `json:"speaker,omitempty"`
	Session    string  `json:"session,omitempty"`
	File       string  `json:"file,omitempty"` // For the workspace tier.
	Score      float64 `json:"score,omitempty"`
	// Core is set where it was put in the profile or taken out, and not left to go by what it is.
	Core    *bool  `json:"core,omitempty"`
	Expired bool   `json:"expired,omitempty"` // A plan whose day is over.
	Source  Source `json:"source,omitempty"`
	// Quote is the words that a model made the text from. Only an export, Explain and Lately give it.
	Quote string `json:"quote,omitempty"`
	// Cues are given in an export only.
	Cues []string `json:"cues,omitempty"`
}

// Someone stands for an author whom the caller may not know.
const Someone = "someone"

// Event is one change in a memory's history.
type Event struct {
	Time time.Time `json:"time"`
	ID   string    `json:"id"`
	// Action is save, repeat, import, correct, share, supersede, merge, archive, restore, promote, demote, dormant, profile, undo or forget.
	Action  string `json:"action"`
	Origin  string `json:"origin"`
	Session string `json:"session,omitempty"`
	Related string `json:"related,omitempty"` // The memory that replaced this one.
	Before  string `json:"before,omitempty"`  // The text that a correction replaced.
	// Secret means that Before was P0, whatever the memory is now.
	Secret bool `json:"secret,omitempty"`
}

// IDsOf gives the ids of some memories, in their order.
func IDsOf(memories []Memory) []string {
	ids := make([]string, len(memories))
	for i, memory := range memories {
		ids[i] = memory.ID
	}
	return ids
}
