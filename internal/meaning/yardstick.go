package meaning

import "math"

// yardsticks are embedded in every cache, under the fingerprints 1, 2 and so on. They show how alike the
// model finds unrelated texts, which a store of three memories cannot.
var yardsticks = []string{
	"The train to the coast leaves from the second platform",
	"I repainted the fence last spring",
	"Our neighbour collects old maps",
	"The build takes longer when the cache is cold",
	"I find long speeches tiring",
	"The invoice was sent to the wrong office",
	"She plays the cello in a small orchestra",
	"We ran out of candles during the storm",
	"My cousin is learning to sail",
	"The soup needs a little more salt",
	"I lost a glove at the museum",
	"Please keep the gate closed",
	"河边的柳树今年发芽很早",
	"我把旧杂志都捐给图书馆了",
	"仓库的灯坏了两盏",
	"这个脚本在凌晨自动运行",
	"我小时候学过两年书法",
	"楼下新开了一家五金店",
	"他打算把阁楼改成画室",
	"比赛因为大雾推迟了",
	"我觉得这把椅子太硬",
	"合唱团下个月有演出",
	"我舅舅以前是邮递员",
	"这批货要走海运",
}

func isYardstick(fingerprint uint64) bool { return fingerprint <= uint64(len(yardsticks)) }

// baseline is how similar a query is to texts in general. Models differ widely in that, so a similarity counts only by how far it stands out.
type baseline struct{ mean, deviation float64 }

func baselineOf(similarities []float64) (b baseline) {
	for _, similarity := range similarities {
		b.mean += similarity / float64(len(similarities))
	}
	for _, similarity := range similarities {
		b.deviation += (similarity - b.mean) * (similarity - b.mean) / float64(len(similarities))
	}
	b.deviation = max(math.Sqrt(b.deviation), b.span()/20)
	return b
}

// span is the way from a usual text to the query. Its floor keeps rounding from standing out where all texts are alike.
func (b baseline) span() float64 { return max(1-b.mean, 0.05) }

// closeness is 0 for a text like any other, and 1 for the query itself.
func (b baseline) closeness(similarity float64) float64 {
	return min(max(similarity-b.mean, 0)/b.span(), 1)
}

// deviations is a closeness in standard deviations.
func (b baseline) deviations(closeness float64) float64 {
	return closeness * b.span() / b.deviation
}
