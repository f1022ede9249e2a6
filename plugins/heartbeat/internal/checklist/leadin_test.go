package checklist

import (
	"strings"
	"testing"

	"ganglion/kit/redact"
	"ganglion/sdk/sdktest"
)

// started gives the jobs that need no question, each by the last word of its name.
func started(t *testing.T, text string) string {
	t.Helper()
	var names []string
	sections := Review(text, inBeijing).Sections
	for _, s := range sections {
		sdktest.NoError(t, s.Problem)
		if s.Doubt.English == "" {
			names = append(names, s.Name[strings.LastIndex(s.Name, " ")+1:])
		}
	}
	return strings.Join(names, " ")
}

const (
	wanted   = "- Every day at 8:00: read wanted\n"
	unwanted = "- Every day at 9:00: post unwanted\n"
)

func TestUnknownWordsAboveAJobLeadToAQuestion(t *testing.T) {
	for _, said := range []string{"On ice", "Icebox", "冷宫", "Winter", "Sam's jobs", "去年的任务", "其他人的", "Mail (for later)", "Next month", "⏸ Mail"} {
		for _, layout := range []string{
			wanted + "## X\n" + unwanted,
			"## X\n### Mail\n" + unwanted + "## Home\n" + wanted,
			"# Heartbeat\n" + wanted + "# X\n## unwanted (daily 9:00)\n- post",
			"**X**\n" + unwanted + "**Daily jobs**\n" + wanted,
			wanted + "\nX\n" + unwanted,
			"X:\n" + unwanted + "\nCurrent:\n" + wanted,
			"Shop\n====\n\nX\n---\n" + unwanted + "## Mail\n" + wanted,
			"- X\n  " + unwanted + wanted,
			"## Work\nX\n### Mail\n" + unwanted + "## Home\n" + wanted,
			wanted + "\n---\nX\n\n## Mail\n" + unwanted,
			wanted + "\nX:\n\n## Mail\n## Home\n" + unwanted,
			wanted + "**X**\n### Mail\n" + unwanted,
			wanted + "## Mail\nX | Sam\n" + unwanted,
			wanted + "## Mail\nDescription: X\n" + unwanted,
			wanted + "## X\n| Task | When |\n|-|-|\n| unwanted | daily 9:00 |",
			wanted + "## X\n```yaml\ntasks:\n- name: unwanted\n  interval: 2h\n```",
		} {
			text := strings.Replace(layout, "X", said, 1)
			for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
				if got := started(t, saved); got != "wanted" {
					t.Errorf("%q starts %q", saved, got)
				}
			}
		}
	}
}

func TestTopicsAndTheFilesOwnNameNeedNoQuestion(t *testing.T) {
	for _, above := range []string{
		"", "# Blue Door Bakery\nKeep it short.\n", "# HEARTBEAT.md (do not delete)\n", "# 老王面馆\n## 📦 订单和库存\n",
		"## 2. Recurring tasks\n### Email & calendar\n", "## Morning\n", "<!-- On ice -->\n", "# Bakery\n```\n# On ice\n```\n",
		"---\ntitle: Mine\n---\n# Bakery\nKeep it short.\n## Mail\n",
	} {
		sdktest.Equal(t, above+started(t, above+wanted), above+"wanted")
	}
	for _, above := range []string{
		"# On ice\n", "# 已停用的清单\n", "These are paused.\n\n", "# Bakery\nAll paused.\n## Mail\n",
		"# Bakery\nenabled: false\n## Mail\n", "# Bakery\n状态：暂停\n## Mail\n", "---\nstatus: off\n---\n# Bakery\n", "## Work\nenabled: no\n### Mail\n",
	} {
		sdktest.Equal(t, above+started(t, above+unwanted), above)
	}
	sdktest.Equal(t, started(t, "- Every day at 22:00: turn off the lights"), "lights")
	sdktest.Equal(t, started(t, "- [ ] Is the shop up? Tell me.\n- [ ] Any urgent mail?"), "checklist")
	sdktest.Equal(t, started(t, "| Task | When | Status |\n|-|-|-|\n| Post | daily 9:00 | ✅ |"), "Post")
	sdktest.Equal(t, started(t, "## Post (daily 9:00)\n- write\nStatus: paused\n## Mail\n"+wanted), "wanted")
	sdktest.Equal(t, started(t, "## Mornings\n- Every 2 hours: post"), "")
}

func TestMoreOfAnInstructionNeedsNoQuestion(t *testing.T) {
	for _, text := range []string{
		"- Every day at 9:00: read the mail, and tell me what is urgent",
		"- 每天9点看库存，快卖完了就告诉我",
		"## Rotate the logs (daily 2:30)\nrun: `./rotate.sh`",
	} {
		if started(t, text) == "" {
			t.Errorf("%q does not start", text)
		}
	}
}

func TestTheTopOfAFileIsKeptWholeOrAskedAbout(t *testing.T) {
	top := Review("# Bakery\nThe till's password: Tr0ub4dor&3x\n\nKeep it short.\n"+wanted, inBeijing).Top
	sdktest.Holds(t, top, "Bakery\nThe till's")
	sdktest.Holds(t, top, "Keep it short.")
	sdktest.Equal(t, strings.Contains(top, "Tr0ub4dor"), false)
	sdktest.Equal(t, started(t, "# Bakery\n"+strings.Repeat("Keep it short.\n", 100)+wanted), "")
}

func TestNoPartOfASecretIsCutIntoAReasonOrAName(t *testing.T) {
	const address = "postgres://admin:S3cretPassw0rd12@db.example/shop"
	for _, text := range []string{
		"# Shop\nThe db " + address + "\n## Backup (daily 2:30)\nrun: `./backup.sh`",
		"## The db " + address + "\n" + wanted,
		"- Every day at 9:00: vacuum " + address,
		"- Vacuum it " + address + " (every 2 hours)\n  run: `true`",
	} {
		job := Review(text, inBeijing).Sections[0]
		sdktest.Equal(t, strings.Contains(job.Name+job.Doubt.English, "S3cr"), false)
	}
}

func TestNoReaderGetsANameWithSomeOfASecret(t *testing.T) {
	for padding := range 24 {
		task := "Vacuum " + strings.Repeat("o", padding) + " postgres://admin:Z3cretPassw0rd12@db.example/shop"
		for _, text := range []string{
			"- [ ] " + task + " (every 2 hours)\n- [x] " + task,
			"| Task | Frequency |\n|---|---|\n| **" + task + "** | 2h |\n| ~~" + task + "~~ | 2h |",
			"tasks:\n- name: " + task + "\n  interval: 2h\n- name: " + task + "\n  enabled: false",
		} {
			sections, leftOut := Read(text)
			for _, name := range []string{sections[0].Name, leftOut[0].Name} {
				sdktest.Holds(t, name, "Vacuum")
				sdktest.Lacks(t, name, "Z")
			}
		}
	}
}

func TestACutNameIsItsJobsOwnWhateverStandsBesideIt(t *testing.T) {
	const first = "- Memory ghp_Z3cretPassw0rd12Z3cretPassw0rd12abcd (every 2 hours)\n"
	const second = "- Memory ghp_Q9otherPassw0rd1Z3cretPassw0rd12abcd (every 2 hours)\n"
	one, other := Parse(first)[0].Name, Parse(second)[0].Name
	sdktest.Equal(t, one == other, false)
	together := Parse(first + second + "- Memory (every 4 hours)")
	sdktest.Equal(t, []string{together[0].Name, together[1].Name, together[2].Name}, []string{one, other, "Memory"})
}

func TestACutNameIsTheSameOnceItIsAHeading(t *testing.T) {
	for _, text := range []string{
		"- 每天9点 登录后台检查订单，密码是 Z3cretPassw0rd12",
		"- Log in, the password is Z3cretPassw0rd12 (every 2 hours)",
		"- ghp_Z3cretPassw0rd12Z3cretPassw0rd12abcd (every 2 hours)",
	} {
		job := Parse(text)[0].Job
		sdktest.Lacks(t, job.Name, "Z3")
		sdktest.Equal(t, redact.Secrets(job.Name), job.Name)
		sdktest.Equal(t, Parse(Render(job))[0].Name, job.Name)
	}
}

func TestARemarkOnAJobLeadsToAQuestion(t *testing.T) {
	for _, text := range []string{
		"- Every day at 9:00: post (Sam has it)",
		"- Every day at 9:00: post. Sam took this over",
		"- 每天9点发朋友圈 ← 交给小王了",
		"- 每天9点发朋友圈，这个交给小王了",
		"- Every day at 9:00: post, Sam has it",
		"## On ice (daily 9:00)\n- post",
		"## Backup (daily 2:30)\nrun: `./backup.sh`\nSam has it",
		"## The backup went to Sam (daily 2:30)\nrun: `./backup.sh`",
		"## バックアップはやめました (daily 2:30)\nrun: `./backup.sh`",
		"## 备份交给小王管了（每天 2:30）\nrun: `./backup.sh`",
		"# Server\nSam has these.\n## Backup (daily 2:30)\nrun: `./backup.sh`",
		"- ⏸️ Every day at 9:00: post",
		"| Task | When | Notes |\n|-|-|-|\n| Post | daily 9:00 | Sam has it |",
		"## 发帖\n- 频率：每天 9:00\n- 内容：写一条\n- 备注：交给小王了",
		"## 发帖\n时间：每天 9:00\n内容：写一条\n等我说了再开。",
		"## Post (Sam has it)\nSchedule: daily 9:00\n- write one",
		"## Backup (daily 2:30)\nrun: `./backup.sh`\nNotes: Sam has it",
		"| Task | When |\n|-|-|\n| Post (Sam has it) | daily 9:00 |",
		"| Task | When | Status |\n|-|-|-|\n| Post | daily 9:00 | on ice |",
		"## Post (daily 9:00)\nStatus: on ice\n- write one",
		"## Post (daily 9:00)\n- write one ⏸",
		"tasks:\n- name: post\n  interval: 2h\n  enabled: false # too loud",
	} {
		sdktest.Equal(t, text+started(t, text), text)
	}
}
