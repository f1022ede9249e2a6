package metric

import (
	"slices"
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
	timeNames   = `t|[nmuµ]?s|secs?|seconds|millis|time|duration|elapsed|runtime|latency|op`
	errorNames  = `loss|errors?|err|rmse|mse|mae|wer|bpb|ppl|perplexity|fail\w*|warnings?|problems?|issues?|violations?|remaining`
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
	wordStart  = words.NewPattern(`([a-z])([A-Z])`)
	nameParts  = words.NewPattern(`[^\pL/]+`)
	rateName   = words.NewPattern(`(?:\bper |/)(?:[nmuµ]?s|sec|second|min|minute|h|hour)\b|\b(?:\w\w+[^s\W]s|ops|[kmg]b|req|tok|it|img) s\b|/秒|每秒`)
	timingName = words.NewPattern(`\b(?:` + timeNames + `|throughput|[qrtf]ps|speed|speedup|mfu)\b|耗时|时间|延迟|吞吐|速度`)
	errorName  = words.NewPattern(`\b(?:` + errorNames + `)\b|错误|失败`)
	lessName   = words.NewPattern(`\b(?:` + timeNames + `|` + errorNames + `|` + costNames + `)\b|` + zhLessNames)
	moreName   = words.NewPattern(`\b(?:` + enMoreNames + `)\b|` + zhMoreNames)
	scoreName  = words.NewPattern(`\b(?:score|points|quality)\b|得分|分数`)
	lessGoal   = words.NewPattern(`\b(?:reduc|lower|minimi[sz]|shrink|decreas|cut|smaller|fewer|less|shorte)|\bdown\b` +
		`|降|减|缩|压|最小|更少|更小|越[小少低]越好`)
	moreGoal  = words.NewPattern(`\b(?:rais|increas|maximi[sz]|higher|boost)|提高|提升|增加|最大|更高|越[大多高]越好`)
	lastVerb  = words.NewPattern(`(?:[a-z]+ (?:the |our )?|\p{Han}{2} ?)$`)
	speedGoal = words.NewPattern(`\b(?:` + enSpeed + `)|` + zhSpeed)
)

// AboutSpeed reports whether a goal asks for something to take less time.
func AboutSpeed(goal string) bool { return speedGoal.In(words.Fold(goal)) }

// IsTiming reports whether a metric is a time or a rate, by its name or its unit.
func IsTiming(name, unit string) bool {
	return timingName.In(partsOf(name)) || rateName.In(partsOf(name)) || timingName.In(partsOf(unit)) || rateName.In(partsOf(unit))
}

// NamedIn reports whether a goal names a metric, as "lower the eval loss" names eval_loss. A unit at the name's end may be left out.
func NamedIn(goal, name string) bool {
	parts := strings.Fields(partsOf(name))
	if len(parts) > 1 && times[parts[len(parts)-1]] > 0 {
		parts = parts[:len(parts)-1]
	}
	spelledOut := !strings.ContainsAny(name, "0123456789") && len(parts) > 0 && words.Contains(goal, strings.Join(parts, " "))
	return spelledOut || words.Contains(goal, name)
}

func partsOf(name string) string {
	return nameParts().ReplaceAllString(words.Fold(wordStart().ReplaceAllString(name, "$1 $2")), " ")
}

// DirectionOf is the way in which a metric is better, or "" if its name, its unit and the goal do not settle that.
func DirectionOf(name, unit, goal string) string {
	byName := directionOfName(name)
	byUnit := directionOfName(strings.Split(unit, " of ")[0])
	asked := directionAskedFor(name, goal)
	if byName == Min && byUnit == Max && errorName.In(partsOf(name)) {
		return Min
	}
	ways := slices.Compact(slices.DeleteFunc([]string{byName, byUnit, asked}, func(way string) bool { return way == "" }))
	switch len(ways) {
	case 0:
		return directionOfGoal(name, words.Fold(goal))
	case 1:
		return ways[0]
	}
	return ""
}

func directionOfName(name string) string {
	parts := partsOf(name)
	less := lessName.In(parts)
	more := moreName.In(parts)
	switch {
	case rateName.In(parts) && !errorName.In(parts):
		return Max
	case less && !more:
		return Min
	case more && !less:
		return Max
	}
	return ""
}

// directionAskedFor reads the verb that stands right before the metric's name.
func directionAskedFor(name, goal string) string {
	before, _, named := strings.Cut(words.Fold(goal), words.Fold(name))
	verb := lastVerb().FindString(before)
	switch {
	case !named || name == "" || !words.Contains(goal, name):
		return ""
	case lessGoal.In(verb):
		return Min
	case moreGoal.In(verb):
		return Max
	}
	return ""
}

// directionOfGoal is for a name that says nothing. A goal about speed fits a time and a rate alike.
func directionOfGoal(name, goal string) string {
	less := lessGoal.In(goal)
	more := moreGoal.In(goal)
	switch {
	case speedGoal.In(goal) && !NamedIn(goal, name):
		return ""
	case less && !more:
		return Min
	case !less && (more || scoreName.In(partsOf(name))):
		return Max
	}
	return ""
}
