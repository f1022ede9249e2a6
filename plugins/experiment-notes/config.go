package notes

// Config is the plugin's section of the config.
type Config struct {
	AutoCapture bool   `json:"auto_capture,omitempty" jsonschema:"default=true" jsonschema_description:"Write notes from the agent's commands and the owner's corrections."`
	Deliver     bool   `json:"deliver,omitempty" jsonschema:"default=true" jsonschema_description:"Add fixes to tool results, and lessons to turns."`
	SyncRemote  string `json:"sync_remote,omitempty" jsonschema_description:"The git remote for ganglion sync."`
}
