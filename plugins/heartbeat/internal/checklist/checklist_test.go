package checklist

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/sdktest"
)

const sample = "# HEARTBEAT.md\n\nKeep this short.\n<!--\n## Old (hourly)\n- [ ] gone\n-->\n" +
	"## 🔍 Watch (Every Heartbeat, ~30 minutes)\n" +
	"### Mail\n- [ ] Any urgent mail?\n- [ ]\n### Sites\n* [ ] Is the shop up?\n* [x] Renew the domain\n\n---\n" +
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
	sdktest.Equal(t, jobs, []api.Job{
		{Name: "Watch", Schedule: "Every Heartbeat, ~30 minutes", Prompt: "### Mail\n- [ ] Any urgent mail?\n### Sites\n* [ ] Is the shop up?"},
		{Name: "巡检", Schedule: "每 8 小时", Command: "./巡检.sh", Check: "test -s ok"},
		{Name: "Weekly review", Schedule: "Weekly review (10:00)", Prompt: "1. Write the digest\n```sh\n# daily\nrun: `rm x`\n```"},
		{Name: "Sometimes", Schedule: "every other Tuesday", Prompt: "- [ ] Water the plants"},
		{Name: "Notes", Schedule: "30m", Prompt: "- [ ] Anything else"},
	})
	sdktest.Holds(t, sections[3].Problem, "not understood")
}

func TestWithoutLeavesTheRest(t *testing.T) {
	rest, _ := Without(sample, "巡检")
	sdktest.Equal(t, rest, strings.Replace(sample, "## 巡检（每 8 小时）\nrun: `./巡检.sh`\n检查：`test -s ok`\n", "", 1))
	rest, _ = Without("## Daily\n- [ ] a\n### Late (22:00)\n- [ ] b\n### Also\n- [ ] c\n", "daily")
	sdktest.Equal(t, Parse(rest)[1].Job, api.Job{Name: "Also", Schedule: "Daily", Prompt: "- [ ] c"})
}

func TestAPromptNeverBecomesACommand(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		line := rapid.SampledFrom([]string{
			"run: `evil`", "- check: `evil`", "## More (1m)", "**每小时**", "```", "~~~", "````sh", "<!--", "-->",
			"> quoted", "- [ ] 做事", "---", "plain", "run: evil", "- [x] done", "~~a~~",
			"- Water (every 3 days)", "频率：每天", "| Task | When |", "|---|---|", "tasks:", "- name: a", "status: off",
			"- 每周一 9:30 整理发票",
		})
		prompt := "First\n" + strings.Join(rapid.SliceOf(line).Draw(t, "lines"), "\n")
		job := api.Job{Name: "new", Schedule: "2h", Prompt: prompt, Check: "test `date` != x"}
		sections := Parse(With(With(sample, job), api.Job{Name: "last", Schedule: "1h", Command: "true"}))
		got := sections[len(sections)-2].Job
		job.Prompt = strings.TrimSpace(strings.ReplaceAll(job.Prompt, "<!--", "<! --"))
		if got != job || len(sections) != 7 {
			t.Fatalf("got %+v", sections)
		}
	})
}

func TestHardSpacesUncoverNoFieldAndChangeNoCommand(t *testing.T) {
	job := Parse(Render(api.Job{Name: "a", Schedule: "1h", Prompt: "-\u00a0run:\u00a0`evil`", Check: "test -f 'a\u00a0b'"}))[0]
	sdktest.Equal(t, job.Job, api.Job{Name: "a", Schedule: "1h", Prompt: "- run: `evil`", Check: "test -f 'a\u00a0b'"})
}

func TestTheWaysThatPeopleWriteJobs(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{
			"| Task | Frequency | Notes |\n|---|---|---|\n| Mail | every 2 hours | urgent only |\n| ~~Old~~ | daily | |",
			"Mail|every 2 hours|Mail\nNotes: urgent only||;-Old;",
		},
		{
			"## 1. 股票监控\n**频率**：每 15 分钟\n**内容**：查看茅台股价",
			"股票监控|每 15 分钟|**内容**：查看茅台股价||;",
		},
		{
			"## 2. 数据备份\n- 时间：每天凌晨 3 点\n- run: `./backup.sh`\n- check: `test -s b.tgz`",
			"数据备份|每天凌晨 3 点||./backup.sh|test -s b.tgz;",
		},
		{"## 每周五\n### 周报\n- 时间：17:00\n- 写周报", "周报|每周五 17:00|- 写周报||;"},
		{
			"- [ ] Every Monday at 9am: send the team update",
			"send the team update|Every Monday at 9am|Every Monday at 9am: send the team update||;",
		},
		{
			"- [ ] Ping every server\n- [ ] Water plants (every 3 days)",
			"checklist|30m|- [ ] Ping every server||;Water plants|every 3 days|Water plants (every 3 days)||;",
		},
		{"## a (1h)\n- x\n~~~\n```\nrun: `rm x`\n~~~", "a|1h|- x\n~~~\n```\nrun: `rm x`\n~~~||;"},
		{"- 每天早上8点发天气", "每天早上8点发天气|每天早上8点发天气|每天早上8点发天气||;"},
		{"- Backup\n  - schedule: 4h\n  - run: `./b.sh`", "Backup|4h||./b.sh|;"},
		{"tasks:\n\n- name: inbox\n  interval: 2h\n  prompt: \"Read mail\"", "inbox|2h|inbox\nRead mail||;"},
		{"```yaml\ntasks:\n  - name: a\n    interval: 2h\n    run: make\n```\n## b (1h)\n- x", "a|2h||make|;b|1h|- x||;"},
		{"## 5. 喝水提醒 - 每2小时（9:00-18:00）\n- 喝水", "喝水提醒|每2小时（9:00-18:00）|- 喝水||;"},
		{"## ⚠️ 注意事项\n- 深夜勿扰\n## Rules\n- Write at most once a day", "-注意事项;-Rules;"},
		{"## Weekly report (disabled)\n- a\n### Late (22:00)\n- b", "-Weekly report (disabled);-Late;"},
		{"## a (1h)\n- [x] done\n- ~~struck~~\n- Ask ~~Bo~~ Al", "a|1h|- Ask Al||;-done;-struck;"},
		{
			"## 3. 清理【每周日 23:00】\n- x\n\n**Daily (9am):**\n- y",
			"清理|每周日 23:00|- x||;Daily|Daily (9am)|- y||;",
		},
		{"## a (1h)\nrun: rm -f *.tmp", "!a;"},
		{"## a (1h)\n- Check: is the shop up?", "a|1h|- Check: is the shop up?||;"},
		{"## Sign-off (1h)\n- 提醒：暂停订阅", "Sign-off|1h|- 提醒：暂停订阅||;"},
		{"\x1b[31m## a (1h)\x1b[0m\n- x", "a|1h|- x||;"},
		{"## Mail\nLook at it.", "-Mail;"},
		{"## a (1h)\n- 检查空调，关闭\n- ~~check the old mailbox~~ check Gmail\n- ~~9:00~~ x", "a|1h|- 检查空调，关闭\n- check Gmail\n- x||;"},
	} {
		sections, leftOut := Read(c.text)
		var got strings.Builder
		for _, s := range sections {
			if s.Problem != nil {
				fmt.Fprintf(&got, "!%s;", s.Name)
				continue
			}
			fmt.Fprintf(&got, "%s|%s|%s|%s|%s;", s.Name, s.Schedule, s.Prompt, s.Command, s.Check)
			if back := Parse(Render(s.Job)); len(back) != 1 || back[0].Name != s.Name || back[0].Prompt != s.Prompt || back[0].Problem != nil {
				t.Errorf("%q is read back as %+v", c.text, back)
			}
		}
		for _, left := range leftOut {
			fmt.Fprintf(&got, "-%s;", left.Name)
		}
		if got.String() != c.want {
			t.Errorf("%q gives %q", c.text, got.String())
		}
	}
}

func TestWithoutKeepsItemsThatAreJobs(t *testing.T) {
	rest, _ := Without("## Home (1h)\n- a\n- Water (every 3 days)\n- b\n", "Home")
	sdktest.Equal(t, rest, "## Water (every 3 days)\nWater (every 3 days)\n")
}

var inBeijing = anyDay.In(time.FixedZone("", 8*3600))

var parsers = sdktest.Parsers{{
	Name:   "checklists",
	Sample: "## 巡检（每 8 小时）\n### Skills\n- [ ] 确认备份\n- check: `test -f a`\n",
	Parse:  func(_ testing.TB, text string) { Review(text, inBeijing) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }

func TestOnlyAPlainScheduleIsBeyondDoubt(t *testing.T) {
	for text, want := range map[string]string{
		"## 打烊\n下面两件事每天晚上十点半做。\n### 对账\n- 导出每日流水\n### 备料\n- 估用量":              "打烊@每天晚上十点半;",
		"## Stack\nAll this fires at 7am, Monday through Friday.\n### A\n- x": "Stack@at 7am, Monday through Friday;",
		"## 每周\n两项都放在周五下午五点。\n### 商单\n核对尾款":                                   "每周@每周 在周五下午五点;",
		"## Backups\nThe nightly run is systemd's.\n- Look at it":             "Backups@30m?;",
		"## Mixed\nEvery day at 6am, water.\nOn Fridays at 5pm, feed.\n- x":   "Mixed@Every day at 6am?;",
		"## 巡检\n- 翻一下门店的每日流水\n- 每日报告要简短":                                      "巡检@30m?;",
		"## Misc\n- Sending a status every hour was annoying":                 "Sending a status every hour was annoying@Sending a status every hour was annoying?;",
		"## Events\n- 5月11日那期晚了（10:15）\n- muster called (Wed 18:31)":          "Events@30m?;muster called@Wed 18:31?;",
		"## 运行记录\n- 每天 8:00 那次失败了\n## 已停用\n- 每天 12 点回关":                       "",
		"## 每日流水\n- 字段说明\n## Daily checks\n- x":                               "每日流水@每日流水?;Daily checks@Daily checks;",
		"# Heartbeat\n- [ ] Any mail?\n- [ ] Is the shop up?":                 "Heartbeat@30m;",

		"## 每天\n- [ ] 每天早上8点 查看天气\n- [ ] 每周一 9:30 整理发票\n- [ ] 看邮件":  "每天@每天;每天早上8点 查看天气@每天早上8点;每周一 9:30 整理发票@每周一 9:30;",
		"## Daily\n- 8:00 read the news\n- Reply within 30 minutes": "Daily@Daily;8:00 read the news@Daily 8:00;",
		"## Weekly\n- Friday 5pm: send the invoices":                "Friday 5pm: send the invoices@Weekly Friday 5pm;",
		"## Daily\n- Water the plants at 6pm":                       "Daily@Daily?;",
		"## 每天\n- 查看天气，早上8点":                                        "每天@每天?;",
		"## Daily checks\n- 22:00 lock the door":                    "Daily checks@Daily checks?;",
		"## Rounds (1h)\n- 每周一 9:30 整理发票":                           "Rounds@1h?;",
		"## Rounds (1h)\n- Is the 18:00 train late?":                "Rounds@1h?;",

		"## Daily\n- Remind me at 6pm to water the plants":                    "Daily@Daily?;",
		"## 每天\n- 看邮件\n- 到了周五交周报":                                             "每天@每天?;",
		"## Daily\n- Draft replies twice a week or so":                        "Daily@Daily?;",
		"## 每天\n- 月底记得对账":                                                     "每天@每天?;",
		"## 每天 22:00\n- 导出每日流水\n- Run `at 12:00`":                             "每天 22:00@每天 22:00;",
		"## 每天\n- 9:00 汇总昨天的销量":                                               "9:00 汇总昨天的销量@每天 9:00;",
		"## 每天\n- 15:30 列订单（快递5点来）":                                           "15:30 列订单（快递5点来）@每天 15:30?;",
		"- Every day look at the 18:00 train":                                 "Every day look at the 18:00 train@Every day look at the 18:00 train?;",
		"## Weekdays\n- Every 2 hours: read mail":                             "read mail@Every 2 hours?;",
		"| When | Task |\n|-|-|\n| Last trading day of the month | Export |":  "Export@Last trading day of the month?;",
		"- ~~每周三下午4点带泳衣~~ 冬天不游了":                                              "",
		"## Daily\n- ~~8:00~~ 9:00 read the news":                             "9:00 read the news@Daily 9:00;",
		"## 先不做\n### 推广\n* 每天发朋友圈\n## 固定\n* 每晚7点对账":                           "每天发朋友圈@每天发朋友圈?;每晚7点对账@每晚7点对账;",
		"**Paused until launch**\n- Every Tuesday: sort notes":                "sort notes@Every Tuesday?;",
		"## 白天（每两小时）\n- 查快递\n## Monday checks (every 2h)\n- x":                "白天@每两小时?;Monday checks@every 2h?;",
		"- 提醒喝水，白天每两小时一次":                                                     "提醒喝水，白天每两小时一次@提醒喝水，白天每两小时一次?;",
		"## Ideas, not active\n- Every day at 9am: post a clip":               "post a clip@Every day at 9am?;",
		"# Jobs\n# 先不做\n```\n# x\n```\n## 推广（每天 9:00）\n- x":                   "推广@每天 9:00?;",
		"- 每小时整点：看积压":                                                         "每小时整点：看积压@每小时整点：看积压?;",
		"Times are in Pacific Standard Time\n## Mail (daily 9:00)\n- x":       "Mail@daily 9:00?;",
		"以下都是德国时间\n## 邮件（每天 9:00）\n- x":                                       "邮件@每天 9:00?;",
		"All times US Eastern.\n## Mail (daily 9:00)\n- x\n## Site (1h)\n- y": "Mail@daily 9:00?;Site@1h;",
		"## Mail (daily 9:00)\n- x\n## Rules\n- TZ: Europe/Zurich":            "Mail@daily 9:00?;",
		"时间都按北京时间 (UTC+8, Asia/Shanghai)\n## 邮件（每天 9:00）\n- x":                "邮件@每天 9:00;",
		"## Daily\n- 8am Pacific: coupons\n- 9am mail":                        "8am Pacific: coupons@Daily 8am?;9am mail@Daily 9am;",

		"##\u00a0Mail\n-\u00a0Every\u00a02\u00a0hours:\u00a0read\u00a0it": "read it@Every 2 hours;",

		"## Daily\n- Look at " + strings.Repeat("this and that, ", 50) + "but only on Fridays": "Daily@Daily?;",
	} {
		got := ""
		sections := Review(text, inBeijing).Sections
		for _, s := range sections {
			sdktest.NoError(t, s.Problem)
			got += s.Name + "@" + s.Schedule + strings.Repeat("?", min(1, len(s.Doubt.English))) + ";"
		}
		sdktest.Equal(t, got, want)
	}
}
