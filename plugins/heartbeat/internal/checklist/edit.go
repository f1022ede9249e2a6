package checklist

import (
	"fmt"
	"slices"
	"strings"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk/lang"
)

// Find gives the place of a job, or -1.
func Find(sections []Section, name string) int {
	return slices.IndexFunc(sections, func(s Section) bool { return IsNamed(s.Name, name) })
}

func bracketToSpace(r rune) rune {
	if strings.ContainsRune("()（）【】[]", r) {
		return ' '
	}
	return r
}

// Render writes a job so that Parse gives it back, whatever its prompt holds.
func Render(job api.Job) string {
	cadence := strings.Map(bracketToSpace, job.Schedule)
	if schedule.OnlyTimes(cadence) && hasCadence(job.Name) {
		cadence = "daily " + cadence // Or the name would be read as the other half.
	}
	lines := []string{fmt.Sprintf("## %s (%s)", job.Name, lang.OneLine(cadence))}
	for line := range strings.SplitSeq(strings.ReplaceAll(asTyped(job.Prompt), "<!--", "<! --"), "\n") {
		if isMarkup(line) {
			line = "> " + line
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	addField := func(kind field, value string) {
		if value != "" {
			lines = append(lines, string(kind)+": `"+value+"`")
		}
	}
	addField(runField, job.Command)
	addField(ifField, job.If)
	addField(checkField, job.Check)
	addField(dirField, job.Dir)
	if job.Timeout > 0 {
		addField(timeoutField, fmt.Sprint(job.Timeout))
	}
	return strings.Join(lines, "\n") + "\n"
}

// Without removes a job, and leaves every other line as it is. removed is the job's own name, or "" if there is none.
func Without(text, name string) (rest, removed string) {
	sections := Parse(text)
	at := Find(sections, name)
	if at < 0 {
		return text, ""
	}
	return withoutSection(text, sections, at), sections[at].Name
}

func withoutSection(text string, sections []Section, at int) string {
	lines := strings.Split(text, "\n")
	section := sections[at]
	// Its entries that are jobs of their own stay.
	if at+1 < len(sections) && sections[at+1].Start < section.End {
		return strings.Join(slices.Concat(lines[:section.Start], entriesOf(section, sections[at+1:]), lines[section.End:]), "\n")
	}
	// Later sections may take their cadence from its heading, or be set apart by it.
	if at+1 < len(sections) && section.End < len(lines) {
		own, _ := headingOf(strings.TrimSpace(lines[section.Start]))
		if next, _ := headingOf(strings.TrimSpace(lines[section.End])); own > 0 && next > own {
			section.Start++
		}
	}
	return strings.Join(slices.Delete(lines, section.Start, section.End), "\n")
}

func entriesOf(section Section, later []Section) (rendered []string) {
	for _, entry := range later {
		if entry.Start < section.End {
			rendered = append(rendered, Render(entry.Job))
		}
	}
	return rendered
}

// With adds a job at the end, in place of one with its name, or with the name that its own was cut from.
func With(text string, job api.Job) string {
	sections := Parse(text)
	if at := slices.IndexFunc(sections, func(s Section) bool { return IsNamed(job.Name, s.Name) }); at >= 0 {
		text = withoutSection(text, sections, at)
	}
	return strings.TrimLeft(strings.TrimRight(text, "\r\n")+"\n\n"+Render(job), "\n")
}
