package reply

import (
	"slices"
	"strings"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

const (
	secondThoughtsEnglish = `\b(?:wait|actually|oops|sorry|correct\w*|fix\w*|instead|better|revised|updated|final|alternatively)\b`
	secondThoughtsChinese = `修正|更正|改为|改成|修改后|不对|等等|抱歉|最终`
)

var (
	// The groups of fence are the language, the code and the closing fence, which is empty if there is none.
	fence     = words.NewPattern("(?ms)^[ \\t]*```+[ \\t]*([\\w+-]*)[^\\n]*\\n(.*?)(^[ \\t]*```+[ \\t]*$|\\z)")
	lastFence = words.NewPattern("(?m)^[ \\t]*```+[ \\t]*$")
	// secondThoughts between two blocks mean that the later replaces the earlier.
	secondThoughts = words.NewPattern(`(?i)` + secondThoughtsEnglish + `|` + secondThoughtsChinese)
	transcript     = words.NewPattern(`^(?:#.*\n|\n)*\$ `)
	hereDocument   = words.NewPattern(`[^<]<<-?\s*["']?([A-Za-z_]\w*)`)
	looksLikeCode  = words.NewPattern(`(?m)^\s*(?:import \w|from \w+ import|def \w|print\(|with open)`)
)

func (r *Reply) addBlock(e element) {
	code := e.body
	if match := fence().FindStringSubmatch(code); match != nil && strings.HasPrefix(strings.TrimSpace(code), "```") {
		code = "\n" + match[2]
		e.unclosed = e.unclosed && match[3] == ""
	} else if at := lastFence().FindStringIndex(code); at != nil && strings.Count(code, "```") == 1 {
		code = code[:at[0]] // The fence was opened before the tag.
		e.unclosed = false
	}
	block := Block{Language: e.name, Code: dedent(code)}
	if block.Language == Shell {
		block.Code = typedIn(block.Code)
	}
	if block.Code == "" || block.Code == "..." || slices.Contains(r.Script, block) {
		return
	}
	r.Unclosed = e.unclosed
	if secondThoughts.In(e.before) {
		r.Script = slices.DeleteFunc(r.Script, func(earlier Block) bool { return earlier.Language == block.Language })
	}
	// Blocks in one language are one program, as in a notebook.
	if last := len(r.Script) - 1; last >= 0 && r.Script[last].Language == block.Language {
		r.Script[last].Code += "\n" + block.Code
		return
	}
	r.Script = append(r.Script, block)
}

// addLook takes Python, bare or in a script's own tags.
func (r *Reply) addLook(e element) {
	inner, _ := elements(e.body)
	if len(inner) == 0 {
		e.name = Python
		inner = []element{e}
	}
	for _, block := range inner {
		if block.name == Python || block.name == Shell {
			r.addBlock(block)
		}
	}
}

// typedIn takes the commands out of a transcript, whose other lines are output and must not be run.
func typedIn(code string) string {
	if !transcript.In(code) {
		return code
	}
	var typed []string
	var continued bool
	var until string // The word that ends the here-document that is open.
	for line := range strings.SplitSeq(code, "\n") {
		command, prompted := strings.CutPrefix(line, "$ ")
		switch {
		case until != "" || continued:
			command = strings.TrimPrefix(line, "> ")
			if strings.TrimSpace(command) == until {
				until = ""
			}
		case strings.HasPrefix(line, "> ") && unfinished(typed):
			command = line[2:]
		case !prompted:
			continue
		default:
			if match := hereDocument().FindStringSubmatch(command); match != nil {
				until = match[1]
			}
		}
		typed = append(typed, command)
		continued = strings.HasSuffix(command, `\`)
	}
	return strings.Join(typed, "\n")
}

// unfinished tells the shell's second prompt from output that starts with ">".
func unfinished(typed []string) bool {
	_, err := shell.Parse(strings.Join(typed, "\n"))
	return err != nil
}

// addFenced takes code with no tags. Shell beside Python is then advice on how to run it.
func (r *Reply) addFenced(text string) {
	for _, wanted := range []string{Python, Shell} {
		from := 0
		for _, at := range fence().FindAllStringSubmatchIndex(text, -1) {
			e := element{
				name:     kindOf(text[at[2]:at[3]]),
				body:     "\n" + text[at[4]:at[5]],
				before:   text[from:at[0]],
				unclosed: at[6] == at[7],
			}
			from = at[1]
			if e.name == "" && looksLikeCode.In(e.body) {
				e.name = Python
			}
			if e.name == wanted {
				r.addBlock(e)
			}
		}
		if r.Script != nil {
			return
		}
	}
}

// dedent takes off the margin that all lines share, unless the code starts on the line of its tag.
func dedent(code string) string {
	lines := strings.Split(strings.TrimRight(code, " \t\n"), "\n")
	lines[0] = strings.TrimSpace(lines[0])
	if lines[0] != "" {
		return strings.Join(lines, "\n")
	}
	margin := len(code)
	for _, line := range lines {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n")
}
