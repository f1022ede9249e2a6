package memory

// Config is the plugin's section of the config.
type Config struct {
	DormantDays      int      `json:"dormant_days,omitempty" jsonschema:"minimum=1,maximum=36500,default=30" jsonschema_description:"Days without use after which cleanup marks a low-emotion memory dormant."`
	ArchiveDays      int      `json:"archive_days,omitempty" jsonschema:"minimum=1,maximum=36500,default=90" jsonschema_description:"Days without use after which cleanup archives a memory that is not important."`
	MinEmotionForget float64  `json:"min_emotion_forget,omitempty" jsonschema:"minimum=0,maximum=1,default=0.3" jsonschema_description:"Emotional weight under which a memory can go dormant."`
	InjectCharacters int      `json:"inject_characters,omitempty" jsonschema:"minimum=0,maximum=2000,default=2000" jsonschema_description:"The most that is attached to one turn; 0 attaches nothing."`
	FollowLinks      bool     `json:"follow_links,omitempty" jsonschema:"default=true" jsonschema_description:"Let a search follow a shared name or thing to a memory that has the rest of the question."`
	AutoSave         AutoSave `json:"auto_save,omitempty" jsonschema_description:"What is saved from direct chats without being asked."`
}

// AutoSave switches each kind of automatic saving.
type AutoSave struct {
	Enabled             bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"false turns off all of the below."`
	BootstrapComplete   bool `json:"bootstrap_complete,omitempty" jsonschema:"default=true" jsonschema_description:"The agent's identity, when its first-run set-up ends."`
	PreferenceSet       bool `json:"preference_set,omitempty" jsonschema:"default=true" jsonschema_description:"A preference stated in passing."`
	ImportantEvent      bool `json:"important_event,omitempty" jsonschema:"default=true" jsonschema_description:"A life event, an allergy, or what the user marks as important."`
	ConversationSummary bool `json:"conversation_summary,omitempty" jsonschema:"default=true" jsonschema_description:"The user's main points, when a conversation ends, resets or is compacted."`
}
