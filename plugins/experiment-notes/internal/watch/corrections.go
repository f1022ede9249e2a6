package watch

import (
	"context"
	"log/slog"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
)

// longestCorrection is the most characters that are kept whole as a lesson.
const longestCorrection = 200

// A message can open as a correction does and put nothing right: it calls something off, lets it go on, or only objects.
const (
	enNo      = `^(?:(?:no+|nope)\W+)+`
	enCallOff = `(?:please )?(?:don'?t|do not|stop|cancel|never ?mind|forget|leave|skip|hold|not (?:now|yet|really)|no need|i don'?t think)\b`
	enGoOn    = `(?:go (?:ahead|on)|carry on|continue|keep (?:going|it)|(?:it|that)'?s (?:fine|ok|okay)|you'?re right|nothing)\b`
	zhNo      = `^(?:(?:不不+|不对|不是的?|错了)[啊呀吧哦]?[,。!\s]*)+`
	zhCallOff = `(?:不要了?|不用了?|算了|取消|停|先?别\p{Han}{0,3}|没事|也?没关系|继续|再试一[次下])吧?[。!\s]*$`
	objection = `怎么[又还]|又错|还是(?:不|错|没|报错)|\b(?:again|anyway)\W*$|\bstill (?:not|doesn'?t|broken|wrong|fail)` +
		`|^(?:(?:that'?s |that is )?(?:wrong|incorrect|not what i \w+)\W*)+$|^i told you so`
)

var (
	putsNothingRight = words.NewPattern(enNo + `(?:` + enCallOff + `|` + enGoOn + `)|` + zhNo + zhCallOff + `|` + objection)
	// saysWhatIsRight outweighs that, and a question too: "No, don't send it to Ann, I meant Bob".
	saysWhatIsRight = words.NewPattern(`我(?:说|要|指|问)的是|不是.+(?:而是|[,\s]是)|应该是[^?]+$|\b(?:i meant|instead|should be|the other)\b`)
)

// correctsAFact reports whether a message is a correction that is worth keeping whole, such as "不对，我说的是北京的仓库".
func correctsAFact(message string) bool {
	if utf8.RuneCountInString(message) > longestCorrection || !speech.IsCorrection(message) || !words.HasSubstance(message) {
		return false
	}
	folded := words.Fold(strings.TrimSpace(message))
	return saysWhatIsRight.In(folded) || !putsNothingRight.In(folded) && !speech.IsQuestion(message)
}

// keepCorrection adds a lesson on the task in hand, or counts it if it is there already.
func (s *session) keepCorrection(ctx context.Context, lesson string) error {
	if !s.options.Capture {
		slog.Debug("a correction is not kept, since auto_capture is off")
		return nil
	}
	slog.Debug("a correction is kept as a lesson")
	return s.notes.Write(ctx, func(tx *store.Tx) error {
		similar, _, err := tx.Rank(s.agent, store.Query{Text: lesson, Scope: store.Advice, Limit: 5})
		if err != nil {
			return err
		}
		for _, note := range similar {
			if words.Canonical(note.Lesson) == words.Canonical(lesson) && note.Task == s.request {
				return tx.Ledger.Mark(ledger.Seen, note.ID)
			}
		}
		_, err = tx.Add(api.Record{Lesson: lesson, Task: s.request, Source: store.Correction, Agent: s.agent, Tags: words.List(s.lastProgram)})
		return err
	})
}
