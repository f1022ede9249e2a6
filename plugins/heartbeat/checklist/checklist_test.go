package checklist

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/internal/hosttest"
	"ganglion/plugins/heartbeat/api"
)

const sample = "# HEARTBEAT.md\n\nKeep this short.\n<!--\n## Old (hourly)\n- [ ] gone\n-->\n" +
	"## 🔍 Watch (Every Heartbeat, ~30 minutes)\n### Mail\n- [ ] Any urgent mail?\n- [ ]\n### Sites\n* [x] Is the shop up?\n\n---\n" +
	"## 巡检（每 8 小时）\nrun: `./巡检.sh`\n检查：`test -s ok`\n" +
	"## Weekly review (10:00)\n1. Write the digest\n```sh\n# daily\nrun: `rm x`\n```\n" +
	"## Sometimes (every other Tuesday)\n- [ ] Water the plants\n" +
	"## Notes\n- [ ] Anything else\n"

func TestParse(t *testing.T) {
	sections := Parse(sample)
	var jobs []api.Job
	for _, section := range sections {
		jobs = append(jobs, section.Job)
	}
	hosttest.Equal(t, jobs, []api.Job{
		{Name: "Watch", Schedule: "Every Heartbeat, ~30 minutes", Prompt: "### Mail\n- [ ] Any urgent mail?\n### Sites\n* [x] Is the shop up?"},
		{Name: "巡检", Schedule: "每 8 小时", Command: "./巡检.sh", Check: "test -s ok"},
		{Name: "Weekly review", Schedule: "Weekly review (10:00)", Prompt: "1. Write the digest\n```sh\n# daily\nrun: `rm x`\n```"},
		{Name: "Sometimes", Schedule: "every other Tuesday", Prompt: "- [ ] Water the plants"},
		{Name: "Notes", Schedule: "30m", Prompt: "- [ ] Anything else"},
	})
	hosttest.Holds(t, sections[3].Problem, "not understood")
}

func TestWithoutLeavesTheRest(t *testing.T) {
	rest, _ := Without(sample, "巡检")
	hosttest.Equal(t, rest, strings.Replace(sample, "## 巡检（每 8 小时）\nrun: `./巡检.sh`\n检查：`test -s ok`\n", "", 1))
	rest, _ = Without("## Daily\n- [ ] a\n### Late (22:00)\n- [ ] b\n### Also\n- [ ] c\n", "daily")
	hosttest.Equal(t, Parse(rest)[1].Job, api.Job{Name: "Also", Schedule: "Daily", Prompt: "- [ ] c"})
}

func TestAPromptNeverBecomesACommand(t *testing.T) {
	hosttest.Property(t, func(t *rapid.T) {
		line := rapid.SampledFrom([]string{"run: `evil`", "- check: `evil`", "## More (1m)", "**每小时**", "```", "<!--", "-->", "> quoted", "- [ ] 做事", "---", "plain"})
		job := api.Job{Name: "new", Schedule: "2h", Prompt: "First\n" + strings.Join(rapid.SliceOf(line).Draw(t, "lines"), "\n"), Check: "test `date` != x"}
		sections := Parse(With(With(sample, job), api.Job{Name: "last", Schedule: "1h", Command: "true"}))
		got := sections[len(sections)-2].Job
		if job.Prompt = strings.TrimSpace(strings.ReplaceAll(job.Prompt, "<!--", "<! --")); got != job || len(sections) != 7 {
			t.Fatalf("got %+v", sections)
		}
	})
}
