package evidence

import (
	"ganglion/kit/check/report"
	"ganglion/plugins/task-tree/internal/fingerprint"
	"ganglion/sdk/lang"
)

// Baseline is a report, with the fingerprint of the check that gave it.
type Baseline struct {
	Check  string        `json:"check"`
	Report report.Report `json:"report"`
	// Terms is the fingerprint of the check's tests and settings as the last script left them. Any other is someone else's doing.
	Terms string `json:"terms,omitempty"`
	// Code is the fingerprint of the other source files when the check last showed that no test was lost.
	Code string `json:"code,omitempty"`
	// IsAmended is set once a script has changed the terms, as it may when it is asked for tests.
	IsAmended bool `json:"amended,omitempty"`
}

// Lost says what a later run of the check, on some terms, no longer covers.
func (b Baseline) Lost(said report.Report, terms string) lang.Text {
	lost := report.Compare(b.Report.Tests(), said.Tests(), nil).Lost
	// The pass of a new test makes up, in the count, for an old one that is switched off.
	more := said.Skips() - b.Report.Skips()
	if lost == (lang.Text{}) && more > 0 && (b.IsAmended || terms != b.Terms) {
		return lang.T("tests that are now skipped: %d", "有 %d 个测试现在被跳过了", more)
	}
	return lost
}

// TakeBaseline holds later runs of a check to this one. If tests have gone since an earlier baseline,
// and a change to the code may be the cause, no pass of the check proves anything.
func (l *Log) TakeBaseline(check, terms, code string, said report.Report) {
	_, taken := l.BaselineOf(check)
	isSameCode := taken && code != "" && l.Before.Code == code
	if taken && !isSameCode && l.Before.Lost(said, terms) != (lang.Text{}) {
		l.Vacuous = fingerprint.Of(check)
	}
	l.Before = &Baseline{Check: fingerprint.Of(check), Report: said.WithMessages(0, nil), Terms: terms, Code: code}
}

// BaselineOf gives what a check said before any work, if it is the one that was run then.
func (l *Log) BaselineOf(check string) (report.Report, bool) {
	if l.Before == nil || l.Before.Check != fingerprint.Of(check) {
		return report.Report{}, false
	}
	return l.Before.Report, true
}
