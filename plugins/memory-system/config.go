package memory

// Config is the plugin's section of the config.
type Config struct {
	DormantDays      int      `json:"dormant_days,omitempty" jsonschema:"minimum=1,maximum=36500,default=30" jsonschema_description:"Days without use after which cleanup marks a low-emotion memory dormant."`
	ArchiveDays      int      `json:"archive_days,omitempty" jsonschema:"minimum=1,maximum=36500,default=90" jsonschema_description:"Days without use after which cleanup archives a memory that is not important."`
	MinEmotionForget float64  `json:"min_emotion_forget,omitempty" jsonschema:"minimum=0,maximum=1,default=0.3" jsonschema_description:"Emotional weight under which a memory can go dormant."`
	InjectCharacters int      `json:"inject_characters,omitempty" jsonschema:"minimum=0,maximum=3600,default=3600" jsonschema_description:"The most that is attached to one turn, of which the profile gets four ninths; 0 attaches nothing."`
	FollowLinks      bool     `json:"follow_links,omitempty" jsonschema:"default=true" jsonschema_description:"Let a search follow a shared name or thing to a memory that has the rest of the question."`
	AutoSave         AutoSave `json:"auto_save,omitempty" jsonschema_description:"What is saved from direct chats without being asked."`
	Learning         Learning `json:"learning,omitempty" jsonschema_description:"The model reads the owner's direct chat in batches, and proposes facts, changes and cues."`
}

// Learning bounds the model's part.
type Learning struct {
	Enabled      bool   `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"false, or auto_save.enabled false, makes no model call and keeps no turn."`
	DailyCalls   int    `json:"daily_calls,omitempty" jsonschema:"minimum=1,maximum=1000,default=30" jsonschema_description:"The most model calls that it makes by itself in a day, for each agent."`
	PauseMinutes int    `json:"pause_minutes,omitempty" jsonschema:"minimum=0,maximum=1440,default=5" jsonschema_description:"How long the chat must be quiet before fewer than 12 turns are read."`
	Model        string `json:"model,omitempty" jsonschema_description:"A cheaper model for it, as PROVIDER/MODEL, or as host.endpoint names it. Run setup after setting it."`
}

// learns reports whether both switches are on.
func (c Config) learns() bool { return c.Learning.Enabled && c.AutoSave.Enabled }

// profileRoom is 1,600 characters by default.
func (c Config) profileRoom() int { return c.InjectCharacters * 4 / 9 }

// AutoSave switches each kind of automatic saving.
type AutoSave struct {
	Enabled             bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"false turns off all of the below, and learning."`
	BootstrapComplete   bool `json:"bootstrap_complete,omitempty" jsonschema:"default=true" jsonschema_description:"The agent's identity, when its first-run set-up ends."`
	PreferenceSet       bool `json:"preference_set,omitempty" jsonschema:"default=true" jsonschema_description:"A preference stated in passing."`
	ImportantEvent      bool `json:"important_event,omitempty" jsonschema:"default=true" jsonschema_description:"A life event, an allergy, or what the user marks as important."`
	ConversationSummary bool `json:"conversation_summary,omitempty" jsonschema:"default=true" jsonschema_description:"The user's main points, when a conversation ends, resets or is compacted, where no model learns from it."`
}
