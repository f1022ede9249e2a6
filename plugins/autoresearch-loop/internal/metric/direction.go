package metric

import (
	"strings"

	"ganglion/kit/text/words"
)

// The directions.
const (
	Min = "min"
	Max = "max"
)

// WallTime is the verify command's own duration, in milliseconds.
const WallTime = "wall_ms"

// The words in a metric's name that say which way is better.
const (
	timeNames   = `[nmuµ]?s|secs?|seconds|millis|time|duration|elapsed|runtime|latency|op`
	errorNames  = `loss|errors?|err|rmse|mse|mae|wer|bpb|ppl|perplexity|fail\w*|warnings?`
	costNames   = `bytes|[kmg]b|size|mem|memory|rss|allocs?|cost|loc|lines|steps|cycles|comparisons|calls|queries|p`
	zhLessNames = `耗时|时间|延迟|损失|误差|错误|失败|体积|内存|成本`

	enMoreNames = `acc|accuracy|precision|recall|f|auc|bleu|rouge|coverage|throughput|qps|rps|tps|fps|speed|speedup|reward|passed|passing|wins?`
	zhMoreNames = `准确|精度|召回|覆盖|吞吐|速度|通过`
)

// The words in a goal that ask for speed.
const (
	enSpeed = `fast|quick|speed|slow|perf|latenc|accelerat|bottleneck|run ?time|(?:wall|build|test|startup|execution) time|throughput`
	zhSpeed = `性能|速度|加速|提速|加快|更快|变快|快一|太慢|耗时|延迟|瓶颈|时间|效率`
)

var (
	wordStart = words.NewPattern(`([a-z])([A-Z])`)
	nameParts = words.NewPattern(`[^\pL]+`)
	rateName  = words.NewPattern(`\b(?:per (?:s|sec|second)|(?:ops|[kmg]b|req|tokens) s)\b`)
	lessName  = words.NewPattern(`\b(?:` + timeNames + `|` + errorNames + `|` + costNames + `)\b|` + zhLessNames)
	moreName  = words.NewPattern(`\b(?:` + enMoreNames + `)\b|` + zhMoreNames)
	scoreName = words.NewPattern(`\b(?:score|points|quality)\b|得分|分数`)
	lessGoal  = words.NewPattern(`\b(?:reduc|lower|minimi[sz]|shrink|decreas|cut|smaller|fewer|less|shorte)|\bdown\b` +
		`|降|减|缩|压|最小|更少|更小|越[小少低]越好`)
	moreGoal  = words.NewPattern(`\b(?:rais|increas|maximi[sz]|higher|boost)|提高|提升|增加|最大|更高|越[大多高]越好`)
	speedGoal = words.NewPattern(`\b(?:` + enSpeed + `)|` + zhSpeed)
)

// AboutSpeed reports whether a goal asks for something to take less time.
func AboutSpeed(goal string) bool { return speedGoal.In(words.Fold(goal)) }

// DirectionOf is the way in which a metric is better, by its name and the goal, or "" if they do not say.
func DirectionOf(name, goal string) string {
	goal = words.Fold(goal)
	parts := nameParts().ReplaceAllString(words.Fold(wordStart().ReplaceAllString(name, "$1 $2")), " ")
	less := lessGoal.In(goal)
	more := moreGoal.In(goal)
	switch {
	case rateName.In(parts):
		return Max
	case strings.HasPrefix(name, "Benchmark") || lessName.In(parts) && !moreName.In(parts):
		return Min
	case moreName.In(parts) && !lessName.In(parts):
		return Max
	case less && !more:
		return Min
	case scoreName.In(parts) && !less || more && !less && !speedGoal.In(goal):
		return Max
	case speedGoal.In(goal):
		return Min
	}
	return ""
}
