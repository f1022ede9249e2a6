package api

import (
	"fmt"
	"strings"
	"time"

	"ganglion/sdk/lang"
)

// The values of Proposal.Kind. Accepting a script or a memory proposal changes the workspace; the others are to-dos.
const (
	KindFeed     = "feed"
	KindUpdate   = "update"
	KindSkill    = "skill"
	KindAudit    = "audit"
	KindResearch = "research"
	KindSlow     = "slow"
	KindScript   = "script"
	KindMemory   = "memory"
)

// Proposal is a to-do, or something that Ganglion would do on the owner's word.
type Proposal struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	Title    string    `json:"title"`
	Evidence string    `json:"evidence,omitempty"`
	Source   string    `json:"source,omitempty"`
	Script   string    `json:"script,omitempty"`
	Time     time.Time `json:"time"`
	// Titles and Evidences are stored, and in no result.
	Titles    lang.Both `json:"titles,omitzero"`
	Evidences lang.Both `json:"evidences,omitzero"`
}

// In gives a stored proposal as a result has it.
func (p Proposal) In(language lang.Code) Proposal {
	p.Title = p.Titles.Or(p.Title).In(language)
	p.Evidence = p.Evidences.Or(p.Evidence).In(language)
	p.Titles = lang.Both{}
	p.Evidences = lang.Both{}
	return p
}

// Line words a proposal.
func (p Proposal) Line() string {
	return strings.TrimSpace(fmt.Sprintf("[%s] %s %s", p.ID, p.Title, p.Source))
}

// Proposals is the result of ListProposals.
type Proposals struct {
	Proposals []Proposal `json:"proposals"`
	More      int        `json:"more,omitempty"` // Older ones that are not listed.
}

// Render implements sdk.Renderer.
func (l Proposals) Render(language lang.Code) string {
	lines := []lang.Text{lang.T("Open: %d. Answer one with “accept ID” or “dismiss ID”.",
		"待处理 %d 条。可以说“接受 编号”或“忽略 编号”。", len(l.Proposals)+l.More)}
	for _, p := range l.Proposals {
		lines = append(lines, lang.Plain(p.Line()))
		if more := strings.TrimSpace(p.Evidence + "\n" + p.Script); more != "" {
			lines = append(lines, indented(more))
		}
	}
	return lang.Lines(lines...).In(language)
}
