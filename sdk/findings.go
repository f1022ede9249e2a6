package sdk

import (
	"slices"
	"strings"

	"ganglion/sdk/lang"
)

// Findings is a plugin's part of `ganglion doctor`.
type Findings struct {
	Findings []Finding `json:"findings"`
}

// Severity ranks a finding. Only Broken makes doctor fail.
type Severity string

// The severities.
const (
	Fine    Severity = "ok"
	Warning Severity = "warning"
	Broken  Severity = "error"
)

// Finding is the result of one check, in the caller's language.
type Finding struct {
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
}

// NewFinding words a finding in one language.
func NewFinding(language lang.Code, check string, severity Severity, message, hint lang.Text) Finding {
	return Finding{check, severity, message.In(language), hint.In(language)}
}

// Add words a finding in one language, and adds it.
func (f *Findings) Add(language lang.Code, check string, severity Severity, message, hint lang.Text) {
	f.Findings = append(f.Findings, NewFinding(language, check, severity, message, hint))
}

// AddFailure adds an error's cause and mend as a finding. With no error it adds nothing.
func (f *Findings) AddFailure(language lang.Code, check string, severity Severity, err error) {
	if err != nil {
		failure := Explain(err, language)
		f.Findings = append(f.Findings, Finding{check, severity, failure.Message, failure.Hint})
	}
}

// Include adds other findings.
func (f *Findings) Include(more Findings) { f.Findings = append(f.Findings, more.Findings...) }

// HasBroken reports whether a finding makes doctor fail.
func (f Findings) HasBroken() bool {
	return slices.ContainsFunc(f.Findings, func(one Finding) bool { return one.Severity == Broken })
}

// Render implements Renderer.
func (f Findings) Render(lang.Code) string {
	marks := map[Severity]string{Fine: "✓", Warning: "!", Broken: "✗"}
	var lines []string
	for _, finding := range f.Findings {
		lines = append(lines, marks[finding.Severity]+" "+finding.Message)
		if finding.Hint != "" {
			lines = append(lines, "  "+finding.Hint)
		}
	}
	return strings.Join(lines, "\n")
}
