package checklist

import (
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

// started gives the jobs that need no question, each by the last word of its name.
func started(t *testing.T, text string) string {
	t.Helper()
	var names []string
	sections, _ := Review(text, inBeijing)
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
	for _, above := range []string{"# On ice\n", "# 已停用的清单\n", "These are paused.\n\n", "# Bakery\nAll paused.\n## Mail\n"} {
		sdktest.Equal(t, above+started(t, above+unwanted), above)
	}
	sdktest.Equal(t, started(t, "- Every day at 22:00: turn off the lights"), "lights")
	sdktest.Equal(t, started(t, "- [ ] Is the shop up? Tell me.\n- [ ] Any urgent mail?"), "checklist")
	sdktest.Equal(t, started(t, "| Task | When | Status |\n|-|-|-|\n| Post | daily 9:00 | ✅ |"), "Post")
	sdktest.Equal(t, started(t, "## Mornings\n- Every 2 hours: post"), "")
}

func TestARemarkOnAJobLeadsToAQuestion(t *testing.T) {
	for _, text := range []string{
		"- Every day at 9:00: post (Sam has it)",
		"- Every day at 9:00: post. Sam took this over",
		"- 每天9点发朋友圈 ← 交给小王了",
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
