package phrase

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

// starts gives the goal and the command of each message.
var starts = map[string][2]string{
	"自动迭代 缩短构建时间 make build":                                       {"缩短构建时间", "make build"},
	"自动迭代：清理告警 ./tools/check.sh --strict":                          {"清理告警", "./tools/check.sh --strict"},
	"自动迭代 优化 YAML 读取 go test -bench Read ./yaml":                   {"优化 YAML 读取", "go test -bench Read ./yaml"},
	"自动循环 修复 pytest 的警告 pytest -W error":                           {"修复 pytest 的警告", "pytest -W error"},
	"跑起来别停，提高准确率，python3 eval.py --metric f1":                      {"提高准确率", "python3 eval.py --metric f1"},
	"自動迭代 讓測試通過 cargo test":                                        {"讓測試通過", "cargo test"},
	"自动迭代优化查询速度npm run bench":                                      {"优化查询速度", "npm run bench"},
	"请帮我自动迭代 减小体积，验证命令：du -k dist":                                 {"减小体积", "du -k dist"},
	"自动迭代 修复登录，用 npm test 验证":                                      {"修复登录", "npm test"},
	"自动迭代 让 go 版本更快 make bench":                                    {"让 go 版本更快", "make bench"},
	"自动迭代 [降低延迟] [wrk-report summary]":                             {"降低延迟", "wrk-report summary"},
	`自动迭代 "降低延迟" "make bench"`:                                     {"降低延迟", "make bench"},
	"自动迭代 通过中文用例 python 测试/跑.py":                                   {"通过中文用例", "python 测试/跑.py"},
	"自动迭代　不要再泄漏内存　make leaks":                                      {"不要再泄漏内存", "make leaks"},
	"自动迭代 修复测试\nCI=1 npm test && npm run lint":                     {"修复测试", "CI=1 npm test && npm run lint"},
	"autoresearch make the tests pass make test":                   {"make the tests pass", "make test"},
	"autoresearch make tests pass pytest -x":                       {"make tests pass", "pytest -x"},
	"autoresearch make it go faster go test -bench . .":            {"make it go faster", "go test -bench . ."},
	"Autoresearch: fix eslint warnings npm run lint":               {"fix eslint warnings", "npm run lint"},
	"autoresearch speed up `parse` make bench":                     {"speed up `parse`", "make bench"},
	"autoresearch shrink the bundle with `size-limit`":             {"shrink the bundle", "size-limit"},
	"autoresearch reduce node count sh count.sh":                   {"reduce node count", "sh count.sh"},
	"/autoresearch lower the loss uv run train.py":                 {"lower the loss", "uv run train.py"},
	"autoresearch make the parser faster":                          {"make the parser faster", ""},
	"autoresearch get npm test passing":                            {"get npm test passing", "npm test"},
	"autoresearch fix tests with pytest please":                    {"fix tests", "pytest"},
	"autoresearch fix the bug so that go test ./... succeeds":      {"fix the bug so that go test ./... succeeds", "go test ./..."},
	"autoresearch fix it with npm test, don't touch the lock file": {"fix it with npm test, don't touch the lock file", "npm test"},
	"run autoresearch on the flaky tests until pytest passes":      {"the flaky tests until pytest passes", "pytest"},
	"Can you autoresearch the build time? Use make build":          {"the build time", "make build"},
	"autoresearch speed it up make clean test.":                    {"speed it up", "make clean test"},
	`自动迭代 提速 pytest -k "not slow"`:                                 {"提速", `pytest -k "not slow"`},
	"自动迭代，目标：减小包体积；验证：npm run size；最多二十次":                          {"减小包体积", "npm run size"},
	"请自动迭代，降低 val_loss，命令：python train.py --epochs 1。":             {"降低 val_loss", "python train.py --epochs 1"},
	"跑起来别停！直到 make test 通过":                                        {"直到 make test 通过", "make test"},
	"自动迭代 让cargo test通过":                                           {"让cargo test通过", "cargo test"},
	"自动迭代 加速排序 ./bench.sh 只改 src/sort.py":                          {"加速排序 ./bench.sh 只改 src/sort.py", "./bench.sh"},
	"麻烦自动迭代下 修复单测，跑 npm test 就行，谢谢":                                {"修复单测", "npm test"},
	"自动迭代 修好解析 cargo test parser":                                  {"修好解析", "cargo test parser"},
	"自动迭代 查出为什么慢 make bench":                                       {"查出为什么慢", "make bench"},
	"自动迭代 优化性能":                                                    {"优化性能", ""},
	"自动迭代 make test":                                               {"", "make test"},
	"自动迭代":                                                         {"", ""},
}

func TestGoalAndCommand(t *testing.T) {
	for message, want := range starts {
		got := Parse(message)
		if got.Intent != Start || got.Input.Goal != want[0] || got.Input.Verify != want[1] || got.BadFlag != "" {
			t.Errorf("%q: %s, goal %q, verify %q, bad flag %q", message, got.Intent, got.Input.Goal, got.Input.Verify, got.BadFlag)
		}
	}
}

// startsWithOptions all have the goal 提速 and the command `make test`.
var startsWithOptions = map[string]api.StartInput{
	"自动迭代 提速 make test --max-iterations 3":                             {MaxIterations: 3},
	"自动迭代 提速 make test --max_iterations=3":                             {MaxIterations: 3},
	"自动迭代 提速 make test 最多3轮":                                           {MaxIterations: 3},
	"自动迭代 提速，最多迭代 ３ 次 make test":                                       {MaxIterations: 3},
	"自动迭代 在 ~/Code/网站 里 提速 make test":                                  {Repo: "~/Code/网站"},
	"在 /srv/App 里自动迭代 提速 make test，最多二十次":                              {Repo: "/srv/App", MaxIterations: 20},
	"自动迭代 提速 cd /srv/App && make test":                                 {Repo: "/srv/App"},
	`自动迭代 提速 make test --repo "/srv/my app" --scope src`:               {Repo: "/srv/my app", Scope: []string{"src"}},
	"autoresearch 提速 in /srv/app `make test` --metric p99 --link data": {Repo: "/srv/app", Metric: "p99", Link: []string{"data"}},
}

var startsWithBadFlags = []string{
	"自动迭代 提速 make test --max-iteration 3",
	"自动迭代 提速 --platau 3 make test",
	"自动迭代 提速 `make test` --max-iterations many",
}

func TestOptions(t *testing.T) {
	for message, want := range startsWithOptions {
		want.Goal = "提速"
		want.Verify = "make test"
		got := Parse(message)
		sdktest.Equal(t, got.Intent, Start)
		sdktest.Equal(t, got.Input, want)
	}
	for _, message := range startsWithBadFlags {
		if Parse(message).BadFlag == "" {
			t.Errorf("%q has no bad flag", message)
		}
	}
}

// otherIntents gives the messages of each intent, between bars.
var otherIntents = map[string]string{
	Stop:   "停止迭代|把自动迭代停了|迭代先停一下|停止迭代吧。|请停止自动迭代|Stop the autoresearch loop!|别再迭代了|停止迭代 l_abc123",
	Status: "迭代状态|迭代进度？|autoresearch status",
	Apply:  "应用迭代|合并迭代结果|apply autoresearch",
	"": "自动迭代是什么|自动迭代 是什么意思|自动迭代怎么用？|自动迭代的原理和 make test 有关吗|自动循环播放这首歌|" +
		"什么是自动迭代|怎么停止迭代|不要停止迭代|停止迭代之后会怎样|应用迭代？|" +
		"autoresearch failed yesterday with npm test|autoresearch broke my build, make test fails now|" +
		"autoresearch 太慢了 pytest|自动迭代太慢了，pytest 每次要跑十分钟|autoresearch is a neat idea|" +
		"autoresearch looks like make test to me|I tried autoresearch yesterday|" +
		"autoresearcher|记住 自动迭代 优化 make test|stop|自动迭代功能真好用|自动迭代 提速 make test 行吗|自动迭代 那 make test 呢",
}

func TestOtherIntents(t *testing.T) {
	for intent, messages := range otherIntents {
		for message := range strings.SplitSeq(messages, "|") {
			if got := Parse(message).Intent; got != intent {
				t.Errorf("%q is %q, want %q", message, got, intent)
			}
		}
	}
}

func TestQuotedCommandIsNeverAltered(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		command := "x" + rapid.StringMatching(`[a-z测试 ;&|$"'=/-]{0,30}`).Draw(t, "command") + "x"
		if got := Parse("自动迭代 提速 `" + command + "`").Input.Verify; got != command {
			t.Fatalf("got %q", got)
		}
		Parse("自动迭代" + rapid.String().Draw(t, "anything"))
	})
}
