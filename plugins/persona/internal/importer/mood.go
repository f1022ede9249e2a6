package importer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/sdk/lang"
)

const (
	maxFigure = 100
	maxXP     = 1e9
)

// oldMood is the old state. Its figures run from 0 to 100, and are nil where the file has none.
type oldMood struct {
	energy, connection, stress *float64
	xp                         int
	at                         time.Time // Zero if the file does not say.
}

func readMood(f *oldFile) {
	o, ok := importer.Document[object](f.File)
	if !ok {
		return
	}
	m := oldMood{
		energy:     f.number(o, "energy", maxFigure),
		connection: f.number(o, "connection", maxFigure),
		stress:     f.number(o, "stress", maxFigure),
	}
	figures := slices.DeleteFunc([]*float64{m.energy, m.connection, m.stress}, func(figure *float64) bool { return figure == nil })
	if len(figures) > 0 && !slices.ContainsFunc(figures, func(figure *float64) bool { return *figure > 1 }) {
		f.Remark(lang.T("No figure is above 1, so they are read as fractions of 100.", "各项数值都不超过 1，因此按比例换算为 0 到 100。"))
		for _, figure := range figures {
			*figure *= maxFigure
		}
	}
	if xp := f.number(o, "xp", maxXP); xp != nil {
		m.xp = int(*xp)
	}
	if text := o.take("lastUpdate"); text != "" {
		at, err := when.Parse(text, f.zone)
		if err != nil {
			f.Fail(f.lineOf("lastUpdate"), err)
		} else {
			m.at = at
		}
	}
	if len(figures) > 0 || m.xp > 0 {
		f.mood = &m
		f.Remark(lang.T("The mood and the level follow from the figures and the XP.", "心情和等级由各项数值和经验重新得出。"))
	}
	f.nameTheRest(o, "mood", "level", "lastInteraction")
}

func (f *oldFile) number(o object, key string, most float64) *float64 {
	text := o.take(key)
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && number >= 0 && number <= most {
		return &number
	}
	if text != "" {
		f.Leave(f.lineOf(key), lang.T("%s is %q, and must be a number from 0 to %.0f", "%s 是 %q，应为 0 到 %.0f 之间的数", key, text, most))
	}
	return nil
}

// readHistory only counts. Ganglion's history is of praise, complaints and commands, and none of the old events is one of those.
func readHistory(f *oldFile) {
	counts := map[string]int{}
	for line, moment := range importer.Records[struct{ Event string }](f.File) {
		if moment.Event == "" {
			f.Leave(line, lang.T(`it has no "event"`, `缺少 "event"`))
		} else {
			counts[moment.Event]++
		}
	}
	var events []string
	for _, event := range slices.Sorted(maps.Keys(counts)) {
		events = append(events, fmt.Sprintf("%s ×%d", event, counts[event]))
	}
	f.noCounterpart(events...)
}
