package api

import (
	"math"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/sdk/lang"
)

const (
	listedKeeps    = 10
	listedFailures = 3
)

func (r Run) standing() lang.Text {
	s := r.Settings
	if !r.Status.Over() {
		return map[State]lang.Text{
			Running:     lang.T("is running", "正在运行"),
			Waiting:     lang.T("is waiting for your edits", "正在等待你的修改"),
			Interrupted: lang.T("was interrupted; `ganglion loop resume` goes on", "被中断了；可用 `ganglion loop resume` 继续"),
		}[r.Status]
	}
	return lang.T("has ended: ", "已结束：").Then(map[StopReason]lang.Text{
		MaxIterations:       lang.T("it reached its limit of attempts, %d", "达到 %d 次尝试的上限", s.MaxIterations),
		Converged:           lang.T("the verify passed %d times in a row", "验证已连续通过 %d 次", s.ConvergenceThreshold),
		ConsecutiveFailures: lang.T("more than %d attempts in a row broke the verify", "连续超过 %d 次尝试使验证失败", s.ConvergenceThreshold),
		Plateau:             lang.T("a plateau, with no gain in %d attempts", "进入平台期，%d 次尝试均无提升", s.Plateau),
		TimeBudget:          lang.T("its %g minutes are used up", "%g 分钟的时间已用完", s.MaxMinutes),
		TokenBudget:         lang.T("its %d tokens are used up", "%d 个 token 已用完", s.MaxTokens),
		RunBudget:           lang.T("too few of its %d verify runs are left to judge another idea", "%d 次验证所剩无几，不够再评判一个想法", s.MaxRuns),
		CostBudget:          r.whyCostEnded(),
		StoppedByUser:       lang.T("you stopped it", "你停止了它"),
		AgentFailed:         lang.T("the agent keeps failing", "智能体一再出错"),
		CannotJudge:         lang.T("there is nothing to judge by", "没有可用的评判依据"),
		Fault:               lang.T("an error", "发生错误"),
		WasImported:         lang.T("it was imported", "它是导入的记录"),
	}[r.StopReason])
}

func (r Run) whyCostEnded() lang.Text {
	if r.CostUSD == nil {
		return lang.T("OpenClaw has no price for its model, so max_cost cannot be kept; set the price, or use max_tokens",
			"OpenClaw 不知道该模型的价格，无法执行 max_cost；请配置价格，或改用 max_tokens")
	}
	return lang.T("its $%g are used up", "%g 美元的预算已用完", r.Settings.MaxCost)
}

// Progress is the change from the baseline to the best, or the empty text.
func (r Run) Progress() lang.Text {
	if r.Baseline == nil || r.Best == nil {
		return lang.Text{}
	}
	text := lang.T("%s: %s → %s", "%s：%s → %s", r.Metric, Number(*r.Baseline), Number(*r.Best))
	if r.Imported != nil {
		text = lang.T("Imported ", "导入的 ").Then(text)
	}
	if *r.Baseline != 0 && *r.Best != *r.Baseline {
		// Cut and not rounded, so that no gain is overstated.
		percent := math.Trunc(1000*(*r.Best-*r.Baseline)/math.Abs(*r.Baseline)) / 10
		text = text.Then(lang.T(" (%+.1f%%)", "（%+.1f%%）", percent))
	}
	return text
}

// Outcome words a run's results, with every attempt or only the last keeps.
func (r Run) Outcome(everyAttempt bool) lang.Text {
	lines := []lang.Text{
		lang.T("Loop %s ", "迭代 %s ", r.ID).Then(r.standing()),
		r.alarm(),
		lang.T("Goal: %s", "目标：%s", lang.OneLine(r.Goal)),
		r.Progress(),
	}
	if r.Mode == MakeItPass && r.StopReason != Converged && r.Imported == nil {
		lines = append(lines, lang.T("`%s` does not pass yet", "`%s` 尚未通过", r.Verify))
	}
	lines = append(lines, r.effort())
	if r.Queued > 0 {
		lines = append(lines, lang.T("Jobs in Slurm's queue: %d. `squeue --me` says why", "有 %d 个作业在 Slurm 中排队，可用 `squeue --me` 查看原因", r.Queued))
	}
	listed := r.History
	if !everyAttempt {
		listed = r.highlights()
	}
	for _, attempt := range listed {
		lines = append(lines, attempt.Line())
	}
	return lang.Lines(append(lines, r.Steering(), r.evidence(), r.skipped(), r.holdout(), r.leftOver(), r.whereItIs())...)
}

// highlights are the last keeps or, if there is none, the last few attempts.
func (r Run) highlights() (listed []Attempt) {
	for _, attempt := range r.History {
		if attempt.Result == Keep || r.Successes == 0 && attempt.Iteration > r.Iteration-listedFailures {
			listed = append(listed, attempt)
		}
	}
	return listed[max(0, len(listed)-listedKeeps):]
}

func (r Run) effort() lang.Text {
	counts := map[Result]int{}
	for _, attempt := range r.History {
		counts[attempt.Result]++
	}
	if r.Imported != nil {
		return lang.T("Attempts: %d. Kept %d, discarded %d, crashed %d, rejected %d", "尝试 %d 次：保留 %d，丢弃 %d，出错 %d，拒绝 %d",
			r.Iteration, r.Successes, counts[Discard], counts[Crash], counts[Rejected])
	}
	text := lang.T("Attempts: %d of %d. Kept %d, discarded %d, crashed %d, rejected %d. Verify runs: %d. Time: %s",
		"尝试 %d/%d 次：保留 %d，丢弃 %d，出错 %d，拒绝 %d。验证 %d 次，用时 %s",
		r.Iteration, r.Settings.MaxIterations, r.Successes, counts[Discard], counts[Crash]+counts[AgentError], counts[Rejected],
		r.VerifyRuns, time.Duration(math.Ceil(r.Seconds))*time.Second)
	if r.Tokens > 0 && !r.TokensEstimated {
		text = text.Then(lang.T(". Tokens: %d", "，消耗 %d 个 token", r.Tokens))
	} else if r.Tokens > 0 {
		text = text.Then(lang.T(". Tokens in the briefs and replies: about %d", "，任务说明和回复约 %d 个 token", r.Tokens))
	}
	if r.CostUSD != nil {
		text = text.Then(lang.T(". Cost: $%.2f", "，花费 %.2f 美元", *r.CostUSD))
	}
	return text
}

// Steering words the guidance and the backlog.
func (r Run) Steering() lang.Text {
	const listedIdeas = 3
	var lines []lang.Text
	if len(r.Guidance) > 0 && !r.Status.Over() {
		lines = append(lines, lang.T("Guidance: %s", "指引：%s", strings.Join(r.Guidance, "; ")))
	}
	if len(r.Ideas) > 0 {
		first := lang.Clip(strings.Join(r.Ideas[:min(len(r.Ideas), listedIdeas)], "; "), 240)
		lines = append(lines, lang.T("Ideas not yet tried: %d. Next: %s", "还有 %d 个想法未尝试，接下来：%s", len(r.Ideas), first))
	}
	return lang.Lines(lines...)
}

func (r Run) skipped() lang.Text {
	if r.Skipped == nil {
		return lang.Text{}
	}
	var numbers []string
	for _, iteration := range r.Skipped.Iterations {
		numbers = append(numbers, "#"+strconv.Itoa(iteration))
	}
	text := lang.T("Left out: %s", "已跳过：%s", strings.Join(numbers, ", "))
	if r.Skipped.Metric == nil {
		return text
	}
	return text.Then(lang.T(". The rest was measured again, at %s", "。其余改动已重新测量，结果为 %s", Number(*r.Skipped.Metric)))
}

func (r Run) evidence() lang.Text {
	unconfirmed := 0
	for _, attempt := range r.History {
		if attempt.Unconfirmed {
			unconfirmed++
		}
	}
	switch {
	case unconfirmed > 0 && r.Settings.MaxRepeats == 1:
		return lang.T("Evidence: each edit was measured once (max_repeats). Unless the metric is exact, any of these keeps may be noise",
			"证据：每次改动只测了一次（max_repeats）。除非指标没有波动，否则这些保留都可能只是噪声")
	case unconfirmed > 0:
		return lang.T("Evidence: max_repeats %d cut short the test of %d keeps. "+
			"An edit that changes nothing passes that shorter test about 1 time in 20, so over many attempts they may be noise",
			"证据：max_repeats 为 %d，有 %d 次保留未测完。无效改动约有二十分之一的机会通过这种简化检验，尝试多了就可能混入噪声",
			r.Settings.MaxRepeats, unconfirmed)
	case r.Successes == 0 || r.Noise == nil:
		return lang.Text{}
	}
	return r.evidenceOfPairs()
}

// evidenceOfPairs speaks of seeds only where the code was seen to take them.
func (r Run) evidenceOfPairs() lang.Text {
	paired := 0
	for _, attempt := range r.History {
		if attempt.Result == Keep && (attempt.Pairs > 0 || attempt.Beside != nil) {
			paired++
		}
	}
	text := lang.T("Evidence: each keep", "证据：每次保留都")
	if paired < r.Successes {
		text = lang.T("Evidence: %d of the %d keeps", "证据：%[2]d 次保留中有 %[1]d 次", paired, r.Successes)
	}
	switch {
	case paired == 0 && r.Seeds == NoSeeds:
		return lang.T("Evidence: the code draws random numbers from no seed that could be changed. If they reach the metric, a keep may be that seed's luck",
			"证据：代码用到了随机数，但无法更换它的种子。如果指标受其影响，保留的改动可能只是这个种子的运气")
	case paired == 0:
		return lang.Text{}
	case r.Seeds == SharedSeeds || r.Seeds == VariedSeeds:
		return text.Then(lang.T(" was tested against the best before it on 3 or more seeds, with the same seed on both sides. The figures add up those gains, "+
			"and one run on one seed will differ", "在至少 3 个随机种子上与此前的最佳版本对比过，对比双方使用同一种子。数字由这些提升累加而来，单次运行的结果会有出入"))
	}
	text = text.Then(lang.T(" was tested against the best before it in interleaved runs, with noise of ±%s", "与此前的最佳版本交替测量过，噪声 ±%s", rounded(*r.Noise)))
	if r.Seeds == NoSeeds {
		return text.Then(lang.T(". No seed could be changed, so if the code fixes one, a gain may be its luck",
			"。无法更换随机种子；如果代码写死了种子，提升可能只是它的运气"))
	}
	return text
}

// alarm is what a reader must hear before any figure.
func (r Run) alarm() lang.Text {
	problem := r.ProblemIn.Or(r.Problem)
	if !r.FailedHoldout() {
		return problem
	}
	return lang.Lines(problem, lang.T("The holdout FAILED with exit code %d, so the gains may fit only the visible check. %s",
		"留出检验未通过（退出码 %d），提升可能只对可见的检查有效。%s",
		r.Holdout.Receipt.ExitCode, run.Last(r.Holdout.Receipt.Output, 300)))
}

func (r Run) holdout() lang.Text {
	switch {
	case r.Holdout != nil && r.Holdout.Passed:
		return lang.T("The holdout passed", "留出检验已通过")
	case r.FailedHoldout():
		return lang.Text{} // The alarm has it.
	case r.HasHoldout && r.Status.Over() && r.Successes > 0:
		return lang.T("The holdout has not run; applying runs it first", "留出检验尚未运行；应用前会先运行它")
	}
	return lang.Text{}
}

func (r Run) leftOver() lang.Text {
	if r.Status.Over() && r.Worktree != "" {
		return lang.T("Edits of yours that were never judged are still in %s", "你还有未经评判的改动留在 %s", r.Worktree)
	}
	return lang.Text{}
}

func (r Run) whereItIs() lang.Text {
	switch {
	case !r.Status.Over():
		return lang.Text{}
	case r.Imported != nil:
		return lang.T("Imported from %s (%s). Ganglion did not measure these figures, and cannot resume or apply the run.",
			"导入自 %s（%s）。这些数字并非 Ganglion 测得，这次迭代也无法继续或应用。", r.Imported.Path, r.Imported.Format)
	case r.Applied:
		return lang.T("It is merged into %s.", "已合并到 %s。", r.AppliedTo)
	case r.Successes == 0:
		return lang.T("Nothing was kept, and your files are untouched.", "没有保留任何改动，你的文件未被改动。")
	case r.FailedHoldout():
		return lang.T("It is on the branch %s, for you to read; your files are untouched.", "结果在分支 %s 上，可供查看；你的文件未被改动。", r.Branch)
	}
	return lang.T("It is on the branch %s; your files are untouched. To merge it, say “apply autoresearch” or run `ganglion loop apply %s`.",
		"结果在分支 %s 上，你的文件未被改动。要合并，请说“应用迭代”，或运行 `ganglion loop apply %s`。", r.Branch, r.ID)
}

// Render implements sdk.Renderer.
func (r Run) Render(language lang.Code) string {
	if r.Brief != "" && r.Iteration == 0 {
		return lang.Lines(r.Plan(), lang.Plain("\n"+r.Brief)).In(language)
	}
	if r.Brief != "" {
		return lang.Lines(lang.Plain(r.Note), lang.Plain("\n"+r.Brief)).In(language)
	}
	return lang.Lines(r.Outcome(false), lang.Plain(r.Note)).In(language)
}

// Render implements sdk.Renderer.
func (r Report) Render(language lang.Code) string {
	if r.Imported != nil && r.Verify != "" {
		return lang.Lines(r.Outcome(true), lang.T("Verify: `%s`", "验证命令：`%s`", r.Verify)).In(language)
	}
	if r.Imported != nil {
		return r.Outcome(true).In(language)
	}
	return lang.Lines(r.Plan(), lang.Plain(" "), r.Outcome(true)).In(language)
}

// Render implements sdk.Renderer.
func (r Runs) Render(language lang.Code) string {
	lines := []lang.Text{lang.T("Runs: %d", "共 %d 次迭代", len(r.Runs))}
	for _, run := range r.Runs {
		if run.Imported != nil {
			run.Status = State(WasImported)
		}
		goal := lang.Clip(lang.OneLine(run.Goal), 60)
		lines = append(lines, lang.T("%s  %s  %-11s kept %d of %d  %s  %s", "%s  %s  %-11s 保留 %d/%d  %s  %s",
			run.ID, run.StartedAt.Format("2006-01-02 15:04"), run.Status, run.Successes, run.Iteration, run.Repo, goal))
	}
	return lang.Lines(append(lines, lang.Plain(r.Damage))...).In(language)
}

// Render implements sdk.Renderer.
func (t Table) Render(lang.Code) string { return t.Text }
