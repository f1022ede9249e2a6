package tasks

import (
	"cmp"
	"os"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/task-tree/api"
)

const keptAttempts = 20

// taskLog is one task's evidence.
type taskLog struct {
	Version  int           `json:"version"`
	Attempts []api.Attempt `json:"attempts"`
	Message  string        `json:"message,omitempty"`
	// Tries counts the attempts since the task was last blocked or closed, and Failed holds the hashes of their scripts.
	Tries  int      `json:"tries,omitempty"`
	Failed []string `json:"failed,omitempty"`
	// Vacuous is the hash of a model's check that passed before any work was done.
	Vacuous string `json:"vacuous,omitempty"`
	// Written names the files that its check runs and that its own attempts made, which they may go on changing.
	Written []string `json:"written,omitempty"`
}

func newAttempt() api.Attempt { return api.Attempt{Time: time.Now()} }

func (l *taskLog) add(attempt api.Attempt) {
	l.Attempts = append(l.Attempts[max(0, len(l.Attempts)+1-keptAttempts):], attempt)
}

func (l *taskLog) last() api.Attempt {
	if len(l.Attempts) == 0 {
		return api.Attempt{}
	}
	return l.Attempts[len(l.Attempts)-1]
}

func (c *call) logPath(id string) string { return c.path("attempts", id+".json") }

func (c *call) loadLog(id string) (taskLog, error) {
	log := taskLog{Version: formatVersion}
	_, err := durable.ReadDocument(c.logPath(id), formatVersion, &log)
	return log, err
}

func (c *call) damagedLogs() (damage error) {
	entries, _ := os.ReadDir(c.path("attempts")) // There is no folder before the first attempt.
	for _, entry := range entries {
		if id, isLog := strings.CutSuffix(entry.Name(), ".json"); isLog {
			_, err := c.loadLog(id)
			damage = cmp.Or(damage, err)
		}
	}
	return damage
}

func (c *call) updateLog(id string, change func(*taskLog)) error {
	unlock, err := durable.Lock(c.ctx, c.path(".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	log, err := c.loadLog(id)
	if err != nil {
		return err
	}
	change(&log)
	return durable.WriteDocument(c.logPath(id), log)
}
