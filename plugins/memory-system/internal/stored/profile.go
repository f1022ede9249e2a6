package stored

import (
	"strings"

	"ganglion/plugins/memory-system/api"
)

// InProfile reports whether a record belongs on every turn of its author's.
func (r Record) InProfile() bool {
	if r.Core != nil {
		return *r.Core
	}
	return r.Standing() || r.IsVital() || r.Important && r.Type != api.Self
}

func (r Record) isCore() bool { return r.Core != nil && *r.Core }

// IsVital reports whether a record is a person's note of an allergy, which no turn should be without.
// The index asks that of every record, so it folds no text.
func (r Record) IsVital() bool {
	names := strings.Contains(r.Text, "过敏") || strings.Contains(r.Text, "過敏") ||
		strings.Contains(r.Text, "llerg") || strings.Contains(r.Text, "LLERG")
	return names && r.IsNote() && r.Source == ""
}
