package tasks

// Config is the plugin's section of the config.
type Config struct {
	MaxDepth       int      `json:"max_depth,omitempty" jsonschema:"minimum=1,maximum=20,default=4" jsonschema_description:"The most levels in a tree, counting the goal."`
	MaxTries       int      `json:"max_tries,omitempty" jsonschema:"minimum=1,maximum=50,default=4" jsonschema_description:"The most attempts at one task."`
	MaxModelCalls  int      `json:"max_model_calls,omitempty" jsonschema:"minimum=1,maximum=10000,default=60" jsonschema_description:"The model calls after which a run pauses."`
	MaxTokens      int      `json:"max_tokens,omitempty" jsonschema:"minimum=16,maximum=200000,default=4096" jsonschema_description:"The longest reply to ask for."`
	TimeoutSeconds int      `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=86400,default=120" jsonschema_description:"Time after which a script or a check, and all that it started, is killed."`
	Python         string   `json:"python,omitempty" jsonschema_description:"The interpreter; by default the project's virtual environment, else python3."`
	Wrapper        []string `json:"wrapper,omitempty" jsonschema_description:"The words of a command that scripts and checks run inside, with {dir} for the work folder; or just bubblewrap."`
	PassEnv        []string `json:"pass_env,omitempty" jsonschema_description:"Environment variables that scripts and checks get, beyond the basic ones."`
}
