// Package linear is a small classifier whose weights are a text table, to be embedded in a program.
// It uses whole numbers only, so training gives the same table on every machine.
//
// It trains and scores. Choosing the features, and the lead at which to act, is up to you.
package linear

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Model scores a set of features for each of its classes.
type Model struct {
	classes int
	rows    func() []string
}

// Load takes a table that Train wrote. It is read on first use.
func Load(table string, classes int) Model {
	rows := sync.OnceValue(func() []string { return strings.Split(strings.TrimSpace(table), "\n") })
	return Model{classes: classes, rows: rows}
}

// Scores gives one number for each class. The highest wins, and a lead of Margin is a clear one.
func (m Model) Scores(features []string) []int {
	total := make([]int, m.classes)
	for _, feature := range features {
		class := 0
		for cell := range strings.SplitSeq(m.weightsOf(feature), "\t") {
			weight, _ := strconv.Atoi(cell) // An empty cell is zero.
			total[class] += weight
			class++
		}
	}
	return total
}

// weightsOf searches the table where it is, since a map of it would take megabytes.
func (m Model) weightsOf(feature string) string {
	at, found := slices.BinarySearchFunc(m.rows(), feature, func(row, feature string) int {
		name, _, _ := strings.Cut(row, "\t")
		return strings.Compare(name, feature)
	})
	if !found {
		return ""
	}
	_, weights, _ := strings.Cut(m.rows()[at], "\t")
	return strings.TrimSuffix(weights, "\r")
}

// Best is the class with the highest score, and the first of them in a tie.
func Best(scores []int) int { return slices.Index(scores, slices.Max(scores)) }
