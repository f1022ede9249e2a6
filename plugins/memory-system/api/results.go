package api

import "ganglion/sdk"

// Elsewhere is what a forget, a correction or P0 found outside the memory.
type Elsewhere struct {
	// AlsoErased names the other plugins' records that held the text, and went with it.
	AlsoErased []string `json:"also_erased,omitempty"`
	// AlsoIn names other places that hold the text: files that are the user's or OpenClaw's,
	// a remote's history, and memories and notes by id.
	AlsoIn []string `json:"also_in,omitempty"`
	// Failures says which plugins could not erase their copies, and why.
	Failures []string `json:"failures,omitempty"`
}

// Include adds what the plugins have left.
func (e *Elsewhere) Include(left sdk.Leftovers) {
	e.AlsoErased = append(e.AlsoErased, left.Erased...)
	e.AlsoIn = append(e.AlsoIn, left.Places...)
	e.Failures = append(e.Failures, left.Failures...)
}

// Succeeded implements sdk.Outcome.
func (e Elsewhere) Succeeded() bool { return len(e.Failures) == 0 }

// Saved is the result of Save.
type Saved struct {
	Memory
	Elsewhere
	Duplicate bool     `json:"duplicate,omitempty"` // It was there already.
	Replaced  []Memory `json:"replaced,omitempty"`
	Note      string   `json:"note,omitempty"`
}

// Memories is a listing, best or newest first.
type Memories struct {
	Results []Memory `json:"results"`
	More    int      `json:"more,omitempty"` // How many the limit left out, where that is known.
}

// Remembered is the result of Overview.
type Remembered struct {
	Total    int      `json:"total"`
	Private  int      `json:"private"` // P0 memories, which are counted and not listed.
	Longterm []Memory `json:"longterm"`
	Recent   []Memory `json:"recent"`
}

// Changed is a memory after a change.
type Changed struct {
	Memory
	Elsewhere
	Restored []Memory `json:"restored,omitempty"` // What an undone save had replaced.
	Note     string   `json:"note,omitempty"`
}

// Forgotten is the result of Forget.
type Forgotten struct {
	Forgotten []string `json:"forgotten"` // Ids.
	// Erased holds those memories as they were. A P0 one comes without its text.
	Erased []Memory `json:"erased,omitempty"`
	// Candidates are to pick from, by id or by their place here, counting from 1.
	Candidates []Memory `json:"candidates"`
	Elsewhere
	// Earlier holds the ids of the superseded values that went with them.
	Earlier []string `json:"earlier,omitempty"`
	// Unknown holds the ids and numbers that name nothing.
	Unknown []string `json:"unknown,omitempty"`
	// Swept means that no memory held the words, and that they were taken out of summaries, notes and logs.
	Swept bool `json:"swept,omitempty"`
	// Unread names the files that could not be looked through, being locked or no text.
	Unread []string `json:"unread,omitempty"`
}

// Events is the result of History, oldest first.
type Events struct {
	Events []Event `json:"events"`
	// Versions holds the memory and those that it superseded, when one was named.
	Versions []Memory `json:"versions,omitempty"`
}

// Statistics counts the memories that the caller can see.
type Statistics struct {
	Total      int             `json:"total"` // Not counting the superseded.
	Dormant    int             `json:"dormant"`
	Superseded int             `json:"superseded"`
	ByTier     map[Tier]int    `json:"by_tier"`
	ByType     map[Type]int    `json:"by_type"`
	ByPrivacy  map[Privacy]int `json:"by_privacy"`
	Index      *IndexCheck     `json:"index,omitempty"` // For the owner in private.
}

// IndexCheck is the result of comparing the index with every file.
type IndexCheck struct {
	OK       bool      `json:"ok"`
	Files    int       `json:"files"`
	Repaired int       `json:"repaired"` // Parts of the index that were damaged or behind, and were made again.
	Problems []Problem `json:"problems"`
}

// Problem is a line or a file that could not be read. It is left as it is.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Mend    string `json:"mend,omitempty"`
}

// Cleaned counts what Cleanup did, or in a dry run would do.
type Cleaned struct {
	DryRun   bool `json:"dry_run"`
	Promoted int  `json:"promoted"`
	Demoted  int  `json:"demoted"`
	Merged   int  `json:"merged"`
	Dormant  int  `json:"dormant"`
	Archived int  `json:"archived"`
	Restored int  `json:"restored"`
	// Changes lists the first hundred.
	Changes []Event `json:"changes"`
}

// Imported is the result of Import.
type Imported struct {
	Imported int `json:"imported"`
	// Skipped counts the lines that were there already, forgotten earlier, left out, or unreadable.
	Skipped    int       `json:"skipped"`
	Unreadable int       `json:"unreadable"`
	Problems   []Problem `json:"problems,omitempty"` // The first hundred.
	// Dropped names the fields that had a value, and have no place in a memory.
	Dropped []string `json:"dropped,omitempty"`
}

// Exported is the result of Export. Its lines are its rendered text.
type Exported struct {
	Count  int       `json:"count"`
	Locked []string  `json:"locked,omitempty"` // The ids of P0 memories whose key is missing.
	Unread []Problem `json:"unread,omitempty"` // The first hundred lines and files that could not be read.
	Lines  string    `json:"-"`
}

// Succeeded implements sdk.Outcome.
func (e Exported) Succeeded() bool { return len(e.Locked)+len(e.Unread) == 0 }

// TopicList is the result of Topics.
type TopicList struct {
	Topics []Topic `json:"topics"`
	Page   string  `json:"page"`
}

// Topic is a tag, which starts with #, or a word that several memories have.
type Topic struct {
	Name   string   `json:"name"`
	Count  int      `json:"count"`
	Newest []string `json:"newest"` // Ids.
}

// Overflowed is the size of MEMORY.md, after the move if there was one.
type Overflowed struct {
	File          string `json:"file"`
	Lines         int    `json:"lines"`
	MaxLines      int    `json:"max_lines"`
	Characters    int    `json:"characters"`
	MaxCharacters int    `json:"max_characters"`
	Over          bool   `json:"over"`
	Moved         int    `json:"moved"`
	Backup        string `json:"backup,omitempty"`
}
