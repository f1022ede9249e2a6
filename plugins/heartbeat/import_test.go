//go:build unix

package heartbeat

import (
	"fmt"
	"testing"
	"time"

	"ganglion/kit/importer/importtest"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/sdktest"
)

const oldChecklist = "## Inbox (every 4 hours)\n- [ ] Check email\n## 备份（每 8 小时）\nrun: `true`\n## Odd (every 1M)\n- [ ] Unclear\n"

func (r *rig) standingOf(name string) api.JobStatus {
	for _, job := range sdktest.Must(r.Rig, api.Status, r.owner, api.At{}).Jobs {
		if job.Name == name {
			return job
		}
	}
	return api.JobStatus{}
}

func hoursOn(hours time.Duration) string {
	return time.Now().Add(hours * time.Hour).Format(time.RFC3339)
}

func TestImportedJobsWaitForTheOwner(t *testing.T) {
	r := newRig(t, noRhythms)
	r.answer("done", 1)
	r.Write("workspace/HEARTBEAT.md", oldChecklist)
	importtest.Preview(r.Rig, r.owner, "")
	sdktest.Equal(t, r.Stored("ganglion/agents/main/heartbeat"), "")
	report := importtest.Run(r.Rig, r.owner, "")
	sdktest.Equal(t, report.Imported, 2)
	sdktest.Holds(t, report.Unread(), "5: ")
	sdktest.Equal(t, r.at(hoursOn(1)), "")
	sdktest.Must(r.Rig, api.Resume, r.owner, api.Named{Name: "备份"})
	sdktest.Equal(t, r.at(hoursOn(2)), "备份:done")

	// Neither a job that was removed nor a changed command comes in with a new job.
	sdktest.Must(r.Rig, api.Remove, r.owner, api.Named{Name: "Inbox"})
	r.Write("workspace/HEARTBEAT.md",
		"## Inbox (every 4 hours)\n- [ ] Check email\n## 备份（每 8 小时）\nrun: `false`\n## Plants (daily 9:00)\n- [ ] Water them\n")
	report = importtest.Run(r.Rig, r.owner, "")
	sdktest.Equal(t, report.Imported, 1)
	sdktest.Equal(t, r.standingOf("Inbox").State, "")
	sdktest.Equal(t, r.standingOf("Plants").State, "paused")
	sdktest.Holds(t, report.Unread(), `3: a job named "备份" is here already`)
	sdktest.Equal(t, r.at(hoursOn(48)), "备份:done")

	sdktest.Must(r.Rig, api.Import, r.owner, api.ImportInput{})
	sdktest.Equal(t, r.standingOf("Plants").State, "active")
}

func TestOldStateKeepsJobsFromFiringAtOnce(t *testing.T) {
	t.Parallel()
	ran := time.Now().Add(-time.Hour)
	for name, state := range map[string]string{
		"names":  fmt.Sprintf(`{"last_email_check": %d, "备份": "%[1]d", "weather": 5}`, ran.Unix()),
		"nested": fmt.Sprintf(`{"lastChecks": {"inbox": %d, "备份": %[1]d.5, "weather": null}}`, ran.UnixMilli()),
		"cycles": fmt.Sprintf(`{"execution_history": [{"timestamp": %q}, {"timestamp": "2020-01-01T00:00:00"}]}`, ran.Format(time.RFC3339)),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, noRhythms)
			r.answer("done", 1)
			r.Write("workspace/HEARTBEAT.md", oldChecklist)
			r.Write("workspace/memory/heartbeat-state.json", state)
			importtest.Run(r.Rig, r.owner, "")
			sdktest.Must(r.Rig, api.Resume, r.owner, api.Named{Name: "Inbox"})
			sdktest.Must(r.Rig, api.Resume, r.owner, api.Named{Name: "备份"})
			sdktest.Equal(t, r.at(hoursOn(1)), "")
			sdktest.Equal(t, r.at(hoursOn(4)), "Inbox:unverified")
			sdktest.Equal(t, r.at(hoursOn(6)), "")
		})
	}
}

func TestBootstrapsCycleCountsAsMemoryUpkeep(t *testing.T) {
	r := newRig(t, `"weekly": {"enabled": false}`)
	path := r.Write("saved.txt", fmt.Sprintf(`{"lastPulse": %d, "lastCycle": %[1]d, "failedTasks": []}`, time.Now().UnixMilli()))
	sdktest.Holds(t, importtest.Run(r.Rig, r.owner, path).Sources, "failedTasks, lastPulse")
	sdktest.Equal(t, r.standingOf("memory").Due, false)
	sdktest.Equal(t, r.standingOf("learning").Due, true)

	path = r.Write("saved.txt", fmt.Sprintf("{\n\"learning\": %d}", time.Now().AddDate(1, 0, 0).Unix()))
	sdktest.Holds(t, importtest.Run(r.Rig, r.owner, path).Unread(), "is in the future")
}
