package vector

import (
	"context"
	"math"
	"os"
)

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

// checkModel starts the cache anew if it has none of this model's vectors. A server can be given another model under the same name.
func (f filler) checkModel(ctx context.Context) error {
	first, err := f.ask(ctx, yardsticks[:1])
	if err != nil {
		return err
	} else if first[0] == nil {
		return errUnusable
	}
	c, complete := f.Cache, true
	err = f.Write(ctx, func() error {
		if !c.agrees(first[0]) {
			if err := c.reset(len(first[0])); err != nil {
				return err
			}
			c.refresh()
		}
		for i := range yardsticks {
			_, has := c.rowOf[uint64(i+1)]
			complete = complete && has
		}
		c.trusted = true
		return nil
	})
	if err != nil || complete {
		return err
	}
	vectors, err := f.ask(ctx, yardsticks)
	if err != nil {
		return err
	}
	rows := make([]row, len(vectors))
	for i, vector := range vectors {
		rows[i] = newRow(uint64(i+1), contentOf(yardsticks[i]), vector, len(first[0]))
	}
	return f.Write(ctx, func() error { return c.put(rows) })
}

// agrees reports whether the file has this vector for the first yardstick.
func (c *Cache) agrees(vector Vector) bool {
	file := c.open(os.O_RDONLY)
	if file == nil {
		return false
	}
	defer func() { _ = file.Close() }()
	at, has := c.rowOf[1]
	r := make(row, c.rowSize())
	return has && len(vector) == c.dimensions && c.read(file, at, r) && r.similarity(vector) >= sameModel
}
