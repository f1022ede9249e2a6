package api

import (
	"time"

	"ganglion/sdk"
)

// MaxText is the length of the longest memory, in characters.
const MaxText = 20_000

const terminal = sdk.CLI | sdk.MCP

// The operations. Their summaries are also the agent tool's description, so they are short.
var (
	Save = sdk.Op[SaveInput, Saved]{
		Name: "memory.save", Summary: "Keep a fact, in the user's own words",
		Surfaces: sdk.Everywhere, Effect: sdk.Adds, Arg: "text", Advertise: []string{"text", "tags", "privacy", "important"},
		Examples: []string{`memory save "会议室在三楼"`, `memory save "Deploy with make ship" --type procedural --tags ops,deploy --important`},
	}
	Search = sdk.Op[SearchInput, Memories]{
		Name: "memory.search", Summary: "Find memories by words or tag", Plain: true,
		Surfaces: sdk.Everywhere, Arg: "query", ReadOnly: true,
		Examples: []string{"memory search 过敏", "memory search --tag ops"},
	}
	Today = sdk.Op[ListInput, Memories]{
		Name: "memory.today", Summary: "List today's memories", Plain: true,
		Surfaces: sdk.Everywhere, ReadOnly: true, Advertise: []string{},
		Examples: []string{"memory today"},
	}
	Recent = sdk.Op[RecentInput, Memories]{
		Name: "memory.recent", Summary: "List the last days' memories", Plain: true,
		Surfaces: sdk.Everywhere, ReadOnly: true,
		Examples: []string{"memory recent --days 30"},
	}
	ListPreferences = sdk.Op[ListInput, Memories]{
		Name: "memory.preferences", Summary: "List preferences", Plain: true,
		Surfaces: sdk.Everywhere, ReadOnly: true, Advertise: []string{},
		Examples: []string{"memory preferences"},
	}
	Longterm = sdk.Op[LongtermInput, Memories]{
		Name: "memory.longterm", Summary: "List long-term memories", Plain: true,
		Surfaces: sdk.Everywhere, Arg: "category", ReadOnly: true, Advertise: []string{"category"},
		Examples: []string{"memory longterm", "memory longterm important"},
	}
	Overview = sdk.Op[sdk.None, Remembered]{
		Name: "memory.overview", Summary: "Say what is remembered", Plain: true,
		Surfaces: sdk.Everywhere, ReadOnly: true,
		Examples: []string{"memory overview"},
	}
	Correct = sdk.Op[CorrectInput, Changed]{
		Name: "memory.correct", Summary: "Replace a memory's text", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes, Arg: "id", Advertise: []string{"id", "text"},
		Examples: []string{`memory correct m_4k2p9x7q --text "会议室在五楼"`},
	}
	Share = sdk.Op[ShareInput, Changed]{
		Name: "memory.share", Summary: "With one person or group, or P0 secret, P1 here, P2 groups (masked), P3 groups, P4 all",
		Surfaces: sdk.Everywhere, Effect: sdk.Changes, Arg: "id", Advertise: []string{"id", "privacy", "with"},
		Examples: []string{"memory share m_4k2p9x7q", "memory share m_4k2p9x7q --with 小林", "memory share m_4k2p9x7q --privacy P0"},
	}
	Forget = sdk.Op[ForgetInput, Forgotten]{
		Name: "memory.forget", Summary: "Erase for good, by ids or exact words; of candidates, ask which",
		Surfaces: sdk.Everywhere, Effect: sdk.Changes, Arg: "query",
		Examples: []string{"memory forget m_4k2p9x7q", "memory forget 旧地址", "memory forget 2"},
	}
	History = sdk.Op[HistoryInput, Events]{
		Name: "memory.history", Summary: "List changes", Plain: true,
		Surfaces: sdk.Everywhere, Arg: "id", ReadOnly: true, Advertise: []string{"id"},
		Examples: []string{"memory history", "memory history m_4k2p9x7q"},
	}
	Undo = sdk.Op[UndoInput, Changed]{
		Name: "memory.undo", Summary: "Take back the last change", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes, Arg: "id", Advertise: []string{"id"},
		Examples: []string{"memory undo", "memory undo m_4k2p9x7q"},
	}
	Archive = sdk.Op[IDInput, Changed]{
		Name: "memory.archive", Summary: "Move a memory to the cold tier",
		Surfaces: terminal, Effect: sdk.Changes, Arg: "id",
		Examples: []string{"memory archive m_4k2p9x7q"},
	}
	Stats = sdk.Op[sdk.None, Statistics]{
		Name: "memory.stats", Summary: "Count and check memories", Plain: true,
		Surfaces: sdk.Everywhere, ReadOnly: true,
		Examples: []string{"memory stats"},
	}
	Cleanup = sdk.Op[CleanupInput, Cleaned]{
		Name: "memory.cleanup", Summary: "Promote, merge, mark dormant and archive; deletes nothing",
		Surfaces: terminal, Effect: sdk.Changes, OwnerOnly: true, Timeout: 10 * time.Minute,
		Examples: []string{"memory cleanup --dry-run"},
	}
	Topics = sdk.Op[sdk.None, TopicList]{
		Name: "memory.topics", Summary: "Refresh and show the index page of topics",
		Surfaces: terminal, Effect: sdk.Adds, OwnerOnly: true,
		Examples: []string{"memory topics"},
	}
	Overflow = sdk.Op[OverflowInput, Overflowed]{
		Name: "memory.overflow", Summary: "Measure OpenClaw's MEMORY.md, or move what is past its limits to the archive",
		Surfaces: sdk.CLI, OwnerOnly: true,
		Examples: []string{"memory overflow --move"},
	}
	Import = sdk.Op[ImportInput, Imported]{
		Name: "memory.import", Summary: "Bring in memories from a list, JSON, or an export of mem0 or memory-lancedb",
		Surfaces: terminal, Effect: sdk.Adds, Arg: "file", ArgIsFile: true, OwnerOnly: true, Timeout: 10 * time.Minute,
		Examples: []string{"memory import memories.txt", "memory import mem0.json --user alex"},
	}
	Export = sdk.Op[sdk.None, Exported]{
		Name: "memory.export", Summary: "Print your memories as JSON Lines, which import takes",
		Surfaces: sdk.CLI, RawOutput: true, ReadOnly: true, Timeout: 10 * time.Minute,
		Examples: []string{"memory export > memories.jsonl"},
	}
)

// SaveInput is the input of Save.
type SaveInput struct {
	Text      string   `json:"text" jsonschema:"minLength=1,maxLength=20000" jsonschema_description:"What to remember."`
	Type      Type     `json:"type,omitempty" jsonschema:"enum=episodic,enum=semantic,enum=procedural,enum=self,default=semantic" jsonschema_description:"The kind of knowledge."`
	Tags      []string `json:"tags,omitempty" jsonschema:"maxItems=32" jsonschema_description:"Tags, separated by commas. The tag preference makes a standing preference."`
	Privacy   Privacy  `json:"privacy,omitempty" jsonschema:"enum=P0,enum=P1,enum=P2,enum=P3,enum=P4" jsonschema_description:"How far it may travel: P1 by default, or P0 if it holds a password or key."`
	Emotion   *float64 `json:"emotion,omitempty" jsonschema:"minimum=0,maximum=1" jsonschema_description:"Emotional weight, 0.5 by default."`
	Important bool     `json:"important,omitempty" jsonschema_description:"Keep it in the hot tier, in the profile, and out of the archive."`
	Cues      []string `json:"cues,omitempty" jsonschema:"maxItems=40" jsonschema_description:"Words that a message would hold when this matters, separated by commas. They are searched, and not shown."`
}

// SearchInput is the input of Search.
type SearchInput struct {
	Query string `json:"query,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"Words or a question, in Chinese or English."`
	Tag   string `json:"tag,omitempty" jsonschema_description:"Only memories with this tag."`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=10" jsonschema_description:"The most results to give."`
}

// ListInput is the input of the plain listings.
type ListInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=100" jsonschema_description:"The most results to give."`
}

// RecentInput is the input of Recent.
type RecentInput struct {
	Days int `json:"days,omitempty" jsonschema:"minimum=1,maximum=36500,default=7" jsonschema_description:"How many days, counting today."`
	ListInput
}

// LongtermInput is the input of Longterm.
type LongtermInput struct {
	Category Category `json:"category,omitempty" jsonschema:"enum=preferences,enum=identity,enum=skills,enum=important,enum=facts" jsonschema_description:"preferences, identity, skills, important or facts; all by default."`
	ListInput
}

// IDInput names one memory.
type IDInput struct {
	ID string `json:"id" jsonschema:"minLength=1" jsonschema_description:"The memory's id."`
}

// CorrectInput is the input of Correct.
type CorrectInput struct {
	IDInput
	Text string `json:"text" jsonschema:"minLength=1,maxLength=20000" jsonschema_description:"The new text."`
	Seen
}

// ShareInput is the input of Share.
type ShareInput struct {
	IDInput
	Privacy Privacy `json:"privacy,omitempty" jsonschema:"enum=P0,enum=P1,enum=P2,enum=P3,enum=P4,default=P3" jsonschema_description:"The new level."`
	With    string  `json:"with,omitempty" jsonschema:"minLength=1,maxLength=200" jsonschema_description:"One person or group, by name or CHANNEL:ID, who alone is to see it too. It is then P1."`
	Seen
}

// Seen guards a change against one that was made meanwhile.
type Seen struct {
	Was        string  `json:"was,omitempty" jsonschema:"maxLength=20000" jsonschema_description:"The text as you last saw it. If it is now another, nothing is changed."`
	WasPrivacy Privacy `json:"was_privacy,omitempty" jsonschema:"enum=P0,enum=P1,enum=P2,enum=P3,enum=P4" jsonschema_description:"The level as you last saw it. If it is now another, nothing is changed."`
}

// ForgetInput is the input of Forget.
type ForgetInput struct {
	Query string `json:"query" jsonschema:"minLength=1,maxLength=20000" jsonschema_description:"Ids; words that stand in exactly one memory; or numbers from the list that the last forget gave."`
}

// HistoryInput is the input of History.
type HistoryInput struct {
	ID string `json:"id,omitempty" jsonschema_description:"A memory's id; all of yours by default."`
	ListInput
}

// UndoInput is the input of Undo.
type UndoInput struct {
	ID   string `json:"id,omitempty" jsonschema_description:"A memory's id; by default the one that you changed last."`
	Save bool   `json:"save,omitempty" jsonschema_description:"Take back the memory itself, whatever has changed since it was saved."`
	Seen
}

// CleanupInput is the input of Cleanup.
type CleanupInput struct {
	DryRun bool   `json:"dry_run,omitempty" jsonschema_description:"Report what would change, and change nothing."`
	Now    string `json:"now,omitempty" jsonschema_description:"Judge as if it were this time."`
}

// OverflowInput is the input of Overflow.
type OverflowInput struct {
	Move bool `json:"move,omitempty" jsonschema_description:"Shorten the file, leaving a backup beside it."`
}

// ImportInput is the input of Import.
type ImportInput struct {
	File string `json:"file" jsonschema:"minLength=1" jsonschema_description:"A memory on each line, a JSON array or JSON Lines; - for standard input."`
	User string `json:"user,omitempty" jsonschema_description:"Who you are in a file of several people's memories. Only theirs are imported."`
}

// Exchange merges the owner's P3 and P4 memories with those of a remote, for `ganglion sync`.
var Exchange = sdk.Op[Shared, Shared]{
	Name: "memory.exchange", Summary: "Merge with a remote's memories",
	OwnerOnly: true, Timeout: 10 * time.Minute,
}

// Shared is what a remote holds, or should hold.
type Shared struct {
	Remote   string   `json:"remote,omitempty"`
	Memories []Memory `json:"memories,omitempty"`
	Gone     []Gone   `json:"gone,omitempty"`
	Received int      `json:"received,omitempty"`
}

// Gone is a memory that must not be in the remote again. One that was forgotten is erased everywhere.
type Gone struct {
	ID        string `json:"id"`
	Forgotten bool   `json:"forgotten,omitempty"`
	// Privacy is the level that it was lowered to, which the other machines then give it too.
	Privacy Privacy `json:"privacy,omitempty"`
}
