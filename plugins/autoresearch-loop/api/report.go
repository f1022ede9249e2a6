package api

import "ganglion/sdk/lang"

// Wording is a run in one language, in parts, for a page to lay out.
type Wording struct {
	// Alarm is a fault or a failed holdout, which leads the page.
	Alarm    string   `json:"alarm,omitempty"`
	Standing string   `json:"standing"`
	Judging  string   `json:"judging"`
	Remarks  []string `json:"remarks"` // On the evidence, the holdout, and where the result is.
	Reasons  []string `json:"reasons"` // One for each attempt.
}

// Word gives the run's wording.
func (r Run) Word(language lang.Code) Wording {
	w := Wording{
		Alarm:    r.alarm().In(language),
		Standing: lang.T("The run ", "本次迭代").Then(r.standing()).In(language),
		Judging:  r.Judging().In(language),
		Remarks:  []string{},
		Reasons:  []string{},
	}
	for _, remark := range []lang.Text{r.evidence(), r.skipped(), r.holdout(), r.leftOver(), r.whereItIs()} {
		if text := remark.In(language); text != "" {
			w.Remarks = append(w.Remarks, text)
		}
	}
	for _, attempt := range r.History {
		w.Reasons = append(w.Reasons, attempt.Why().In(language))
	}
	return w
}

// Page is the result of MakePage.
type Page struct {
	ID   string `json:"id"`
	HTML string `json:"html"`
}

// Render implements sdk.Renderer.
func (p Page) Render(lang.Code) string { return p.HTML }
