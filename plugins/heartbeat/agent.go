package heartbeat

import (
	"cmp"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/digest"
	"ganglion/kit/run/local"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/agenda"
	"ganglion/plugins/heartbeat/internal/feeds"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/importer"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/plugins/heartbeat/internal/offer"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/plugins/heartbeat/internal/reminders"
	"ganglion/plugins/heartbeat/internal/report"
	"ganglion/plugins/heartbeat/internal/routines"
	"ganglion/plugins/heartbeat/internal/runner"
	"ganglion/plugins/heartbeat/internal/scheduler"
	"ganglion/plugins/heartbeat/internal/skills"
	"ganglion/sdk"
)

// agent holds the parts that work on one agent's files.
type agent struct {
	learned   learned.Store
	inbox     proposals.Inbox
	activity  *activity.Recorder
	skills    *skills.Library
	list      *jobs.List
	store     jobs.Store
	editor    jobs.Editor
	notifier  notify.Notifier
	runner    *runner.Runner
	scheduler scheduler.Scheduler
	reporter  report.Reporter
	importer  importer.Importer
	reminders reminders.Book
	agenda    agenda.Keeper
	desk      offer.Desk
}

// newAgent only joins the parts. It runs for a process's first message, so none of them may open a file here.
func newAgent(id string, env sdk.Env, c Config, host sdk.Host, keys *digest.Keys) *agent {
	dir := folder.Folder(env.AgentDir(id, "heartbeat"))
	a := &agent{}
	a.learned = learned.Store{Folder: dir, Keys: keys}
	a.inbox = proposals.Inbox{Learned: a.learned, Host: host}
	a.activity = &activity.Recorder{Folder: dir, Learned: a.learned, Keys: keys}
	a.skills = &skills.Library{
		Host:       host,
		OpenClaw:   config.Paths{Root: env.Root, File: env.ConfigFile},
		Learned:    a.learned,
		Activity:   a.activity,
		Topics:     c.Topics,
		VectorsDir: dir.Vectors(),
		Embedder:   env.Embedder,
	}
	a.list = &jobs.List{Folder: dir, Configured: c.Jobs, QuietHours: c.QuietHours}
	a.store = jobs.Store{Folder: dir}
	a.editor = jobs.Editor{List: a.list, Store: a.store, DailyModelCalls: c.DailyModelCalls}
	a.notifier = notify.Notifier{Host: host, Store: a.store, QuietHours: c.QuietHours}
	a.reminders = reminders.Book{Host: host, Folder: dir}
	a.agenda = agenda.Keeper{Host: host, Reminders: a.reminders}
	a.desk = offer.Desk{Folder: dir, Host: host, Activity: a.activity, Notifier: a.notifier, Brief: c.DeliverReports, Research: c.Research.Enabled}
	a.runner = &runner.Runner{
		Host:     host,
		Commands: local.Runner{},
		Budget:   &runner.Budget{Host: host, Store: a.store, Notifier: a.notifier, Activity: a.activity, PerDay: c.DailyModelCalls},
		Folder:   dir,
		Timeout:  time.Duration(c.TimeoutSeconds) * time.Second,
		Encoding: env.OutputEncoding,
	}
	a.scheduler = scheduler.Scheduler{
		List:           a.list,
		Store:          a.store,
		Runner:         a.runner,
		Notifier:       a.notifier,
		Activity:       a.activity,
		TellOfRoutines: a.desk.WantsBrief,
	}
	a.reporter = report.Reporter{
		Host:            host,
		List:            a.list,
		Store:           a.store,
		Activity:        a.activity,
		Inbox:           a.inbox,
		Agenda:          a.agenda,
		DailyModelCalls: c.DailyModelCalls,
	}
	a.importer = importer.Importer{Host: host, Root: env.Root, Folder: dir, List: a.list, Store: a.store, Editor: a.editor}
	a.list.Builtin = a.builtinJobs(c, host) // Last, since the reports are on the list and also read it.
	return a
}

// builtinJobs run in this order, the reports after the work that they cover.
func (a *agent) builtinJobs(c Config, host sdk.Host) []jobs.BuiltinJob {
	learning := routines.Learning{
		Skills:   a.skills,
		Feeds:    feeds.Reader{Addresses: c.Feeds, Topics: c.Topics, Learned: a.learned, Inbox: a.inbox, Notifier: a.notifier},
		Updates:  feeds.Updates{Enabled: c.ClawHubUpdates, Learned: a.learned, Inbox: a.inbox},
		Activity: a.activity,
		Learned:  a.learned,
		Inbox:    a.inbox,
	}
	memory := routines.Memory{Host: host, Inbox: a.inbox}
	improvements := routines.Improvements{Skills: a.skills, Activity: a.activity, Inbox: a.inbox}
	research := routines.Research{Host: host, Topics: c.Topics, Runner: a.runner, Activity: a.activity, Inbox: a.inbox}
	tasks := routines.Tasks{Host: host, Budget: a.runner.Budget, Notifier: a.notifier}
	reportOf := func(kind report.Kind) routines.Report {
		return routines.Report{Kind: kind, Deliver: a.desk.WantsBrief, Reporter: a.reporter, Store: a.store, Notifier: a.notifier}
	}
	return []jobs.BuiltinJob{
		builtin("learning", "30m", c.Learning, learning),
		builtin("memory", "4h", c.Memory, memory),
		builtin("improvements", "8h", c.Improvements, improvements),
		{Name: "research", Schedule: cmp.Or(c.Research.Schedule, "daily 09:00"), IsOn: a.desk.WantsResearch, Routine: research},
		builtin("tasks", "30m", Rhythm(c.Tasks), tasks),
		builtin(string(report.Standup), "daily 20:00", c.Standup, reportOf(report.Standup)),
		builtin(string(report.Weekly), "Sunday 10:00", c.Weekly, reportOf(report.Weekly)),
	}
}

func builtin(name, usualSchedule string, settings Rhythm, routine jobs.Routine) jobs.BuiltinJob {
	isOn := func() bool { return settings.Enabled }
	return jobs.BuiltinJob{Name: name, Schedule: cmp.Or(settings.Schedule, usualSchedule), IsOn: isOn, Routine: routine}
}
