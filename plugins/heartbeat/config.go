package heartbeat

import (
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Config is the plugin's section of the config.
type Config struct {
	DeliverReports  *bool  `json:"deliver_reports,omitempty" jsonschema_description:"Send the brief and the weekly report to the owner. If this is not set, they are off until the owner says yes in chat."`
	EndIdlePolls    bool   `json:"end_idle_polls,omitempty" jsonschema:"default=true" jsonschema_description:"End OpenClaw's heartbeat poll with no model call when it carries nothing."`
	DailyModelCalls int    `json:"daily_model_calls,omitempty" jsonschema:"minimum=0,maximum=100000,default=60" jsonschema_description:"The most agent turns that jobs may start in a day."`
	TimeoutSeconds  int    `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=86400,default=600" jsonschema_description:"The time for each step of a job."`
	QuietHours      string `json:"quiet_hours,omitempty" jsonschema_description:"Such as 23:00-08:00. Jobs still run then, and their messages wait."`

	Topics         []string `json:"topics,omitempty" jsonschema:"maxItems=100" jsonschema_description:"What you care about, for feeds, research and unused skills."`
	Feeds          []string `json:"feeds,omitempty" jsonschema:"maxItems=100" jsonschema_description:"RSS or Atom addresses for the learning scan."`
	ClawHubUpdates bool     `json:"clawhub_updates,omitempty" jsonschema:"default=false" jsonschema_description:"Ask ClawHub once a day for updates to the skills that came from it."`

	Learning     Rhythm  `json:"learning,omitempty" jsonschema_description:"Skills, feeds and an audit of recent turns; every 30m."`
	Memory       Rhythm  `json:"memory,omitempty" jsonschema_description:"Memory upkeep; every 4h."`
	Improvements Rhythm  `json:"improvements,omitempty" jsonschema_description:"Scripts to draft, slow commands and missing settings; every 8h."`
	Standup      Rhythm  `json:"standup,omitempty" jsonschema_description:"The day's brief; daily 20:00."`
	Weekly       Rhythm  `json:"weekly,omitempty" jsonschema_description:"The week's report; Sunday 10:00."`
	Research     Offered `json:"research,omitempty" jsonschema_description:"The agent researches your topics, the interests that you have told it of, and its recurring failures with its web tools; daily 09:00. It spends model calls."`
	Tasks        Extra   `json:"tasks,omitempty" jsonschema_description:"Carry on task-tree's open goals; every 30m. It spends model calls, and scripts still wait for your approval."`

	Jobs []api.Job `json:"jobs,omitempty" jsonschema:"maxItems=200" jsonschema_description:"Your own jobs: name, schedule, and a command or a prompt; optionally if, check, dir and timeout."`
}

// Rhythm is built-in work that costs nothing.
type Rhythm struct {
	Enabled  bool   `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"Whether it runs."`
	Schedule string `json:"schedule,omitempty" jsonschema_description:"Another schedule for it."`
}

// Offered is built-in work that the owner can also accept in chat.
type Offered struct {
	Enabled  *bool  `json:"enabled,omitempty" jsonschema_description:"Whether it runs. If this is not set, it is off until the owner says yes in chat."`
	Schedule string `json:"schedule,omitempty" jsonschema_description:"Another schedule for it."`
}

// Extra is built-in work that is off until the owner accepts it.
type Extra struct {
	Enabled  bool   `json:"enabled,omitempty" jsonschema:"default=false" jsonschema_description:"Whether it runs."`
	Schedule string `json:"schedule,omitempty" jsonschema_description:"Another schedule for it."`
}

var features = []sdk.Feature{
	{Name: "reports", Key: "deliver_reports", Question: lang.T(
		"Send you a brief each evening, and a report each week? They use no model.",
		"每晚给你发日报、每周发周报吗？不会调用模型。")},
	{Name: "research", Key: "research.enabled", Question: lang.T(
		"Let the agent research your topics and its recurring failures each day? It spends model calls.",
		"让智能体每天调研你关心的话题和它反复遇到的失败吗？这会消耗模型调用。")},
	{Name: "carry-on", Key: "tasks.enabled", Question: lang.T(
		"Carry on open goals in the background? It spends model calls, and scripts still wait for your approval.",
		"在后台继续推进未完成的目标吗？这会消耗模型调用，脚本仍需你批准。")},
	{Name: "skill-updates", Key: "clawhub_updates", Question: lang.T(
		"Ask ClawHub once a day for updates to your skills?",
		"每天向 ClawHub 查询一次技能更新吗？")},
}
