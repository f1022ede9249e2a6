package linear

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Margin is the lead over every other class that training asks of the right one.
const Margin = 40

const (
	rounds = 40
	// Hiding features at random keeps the model from leaning on a few.
	hiddenOneIn = 4
	// A feature whose weights are all under this is left out of the table.
	smallestWeight = 2
)

// An Example is a set of features and the class that they should give. A feature holds no tab and no line end.
type Example struct {
	Features []string
	Class    int
}

// Train gives the table for Load. It is an averaged perceptron.
func Train(examples []Example, classes int) string {
	random := rand.New(rand.NewPCG(1, 2))
	p := perceptron{classes: classes, features: map[string]*weights{}}
	for range rounds {
		for _, at := range random.Perm(len(examples)) {
			shown := slices.Clone(examples[at].Features)
			shown = slices.DeleteFunc(shown, func(string) bool { return random.IntN(hiddenOneIn) == 0 })
			p.learn(shown, examples[at].Class)
		}
	}
	return p.table()
}

type perceptron struct {
	classes  int
	step     int
	features map[string]*weights
}

type weights struct {
	current []int
	// timed sums each change times its step, which gives the average over all steps without visiting them.
	timed []int
}

func (p *perceptron) learn(features []string, right int) {
	p.step++
	scores := make([]int, p.classes)
	for _, feature := range features {
		for class, weight := range p.weightsOf(feature).current {
			scores[class] += weight
		}
	}
	own := scores[right]
	scores[right] = math.MinInt
	rival := Best(scores)
	if own-scores[rival] >= Margin {
		return
	}
	for _, feature := range features {
		w := p.weightsOf(feature)
		w.current[right]++
		w.current[rival]--
		w.timed[right] += p.step
		w.timed[rival] -= p.step
	}
}

func (p *perceptron) weightsOf(feature string) *weights {
	w := p.features[feature]
	if w == nil {
		w = &weights{current: make([]int, p.classes), timed: make([]int, p.classes)}
		p.features[feature] = w
	}
	return w
}

func (p *perceptron) table() string {
	var table strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(p.features)) {
		w := p.features[feature]
		row, largest := feature, 0
		for class := range p.classes {
			average := (w.current[class]*p.step - w.timed[class]) / p.step
			largest = max(largest, average, -average)
			row += "\t" + strings.TrimPrefix(strconv.Itoa(average), "0")
		}
		if largest >= smallestWeight {
			table.WriteString(strings.TrimRight(row, "\t") + "\n")
		}
	}
	return table.String()
}
