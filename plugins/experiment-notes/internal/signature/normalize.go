package signature

import (
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

const (
	quote = "['\"`‘’“”]"
	name  = `([@\w][\w@./+-]*[\w+]|\w)`

	weekday   = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)`
	day       = `(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d+ |\d{4}[-/]\d\d[-/]\d\d[T ]`
	clockTime = `\d\d:\d\d:\d\d\S*(?: [AP]M)?(?: [A-Z]{3,4} \d{4})?`
)

// identities find what tells one error from another of the same wording: which module, command, status or setting.
var identities = []words.Pattern{
	words.NewPattern(`(?i)\b(?:module(?: named)?|package|import(?: name)?|crate|gem|library|extension|fixture|plugin|driver|for kind` +
		`|find name|distribution found for|the requirement|executable|locate package)[: ]+` + quote + name),
	words.NewPattern(`(?i)(?:provides package|providing package|distribution found for|the requirement|locate package` +
		`|command not found:|cannot find -l|^\S* ?package) ?` + name),
	words.NewPattern(name + `: (?:(?:command )?not found|未找到命令|cannot open shared)`),
	words.NewPattern(quote + name + quote + `(?:: executable file not found| is not recognized| 不是内部)`),
	words.NewPattern(`error: ([\w/.+-]+\.h(?:pp)?): No such`),
	words.NewPattern(`(?i)(?:\bhttp\S*|\bstatus(?: code)?|\bcode|\berror|\breturned|\bresponse)[:= ]+([45]\d\d)\b(?:[^:.]|[:.](?:\D|$)|$)`),
	words.NewPattern(`\b([45]\d\d)(?: [A-Z][a-z]+| [!=]= |\]>)`),
	words.NewPattern(`(?i)(?:^curl: \(|\berrno[ :]+|\berror \(?|\bsignal |\bsqlstate )(\d{1,2}|1\d{3})\b(?:[^:.]|: |$)`),
	words.NewPattern(`\b([A-Z]{1,4}\d{3,5}|[A-Z]{2,}(?:_[A-Z0-9]+)+)\b`),
	words.NewPattern(`(?i)(?:unknown|unrecognized|invalid|illegal|bad) (?:option|flag|switch|arguments?)[: -]*` + quote + `?-*([a-z][\w-]*)`),
}

var (
	shellPrefix = words.NewPattern(`^(?:\S*/)?(?:ba|z|da)?sh(?:: ?(?:line )?\d+)?: `)
	timestamp   = words.NewPattern(`(?:` + weekday + `,? )?(?:` + day + `)?` + clockTime)
	// quoted needs a gap before its opening mark, or "can't" would open one.
	quoted = words.NewPattern(`(^|[^\w])(?:'[^']*'|"[^"]*"|` + "`[^`']*[`']" + `|‘[^’]*’|“[^”]*”)`)
	path   = words.NewPattern(`(?:[A-Za-z]:\\|[\w.~@+:-]*/)[^\s:'",;()\[\]]*`)
	token  = words.NewPattern(`[\pL\pN_]+(?:['.+@=-]=?[\pL\pN_]+)*`)
	// kind is a name that says what went wrong, where other names are the user's own.
	kind = words.NewPattern(`^[\w.]*(?:Error|Exception|Warning)$|^[A-Z]+$|^\pL[\p{Ll}\p{Lo}]*(?:'[a-z]+)?$`)
	// named is a value that only the noun before it, or the brackets after it, give away.
	named = words.NewPattern(`\b((?i:branch|table|column|relation|variable|function|method|symbol|user|role|database|container` +
		`|image|host|target|network|volume|service|pod|namespace|bucket|denied for|conflict in|reference to):? +)([a-z_]\w*)|()(\w+)\(\)`)
	grammar   = words.NewPattern(`^(?:not|is|has|was|does|in|on|to|of|for|or|and|name|named|already|with|from|must|cannot|failed|error)$`)
	lastValue = words.NewPattern(`(?i)\b(?:undefined|not used|not defined|host|unknown \w+|no such \w+|not found|invalid \w+` +
		`|error)(: )[a-z_]\w*$|^(?:\w*Error: )()\w+ is not (?:defined|a )`)
)

var haveSubcommands = []string{"git", "go", "npm", "pnpm", "yarn", "pip", "pip3", "cargo", "docker", "kubectl", "apt", "apt-get"}

// argumentsOf gives a command's words after its program and subcommand. Where an error repeats one, that is a value.
func argumentsOf(command string) []string {
	var values []string
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("&|;\n", r) }) {
		fields := strings.Fields(part)
		for i, field := range fields {
			isSubcommand := i == 1 && slices.Contains(haveSubcommands, fields[0])
			if i > 0 && !isSubcommand && !strings.HasPrefix(field, "-") {
				field = strings.Trim(field, `"'`)
				values = append(values, field)
				stem := strings.TrimSuffix(field, filepath.Ext(field))
				values = append(values, strings.FieldsFunc(stem, func(r rune) bool { return r == '/' })...)
			}
		}
	}
	return values
}

// normalize gives a line's wording with every value as "_", followed by its identities.
func normalize(line string, values []string) string {
	line = strings.Replace(shellPrefix().ReplaceAllString(line, ""), ": command not found", ": not found", 1)
	line, _, _ = strings.Cut(line, " Did you mean")
	var found []string
	for _, pattern := range identities {
		for _, match := range pattern().FindAllStringSubmatch(line, -1) {
			found = append(found, strings.ToLower(match[1]))
		}
	}
	line = timestamp().ReplaceAllString(line, "_")
	line = path().ReplaceAllString(quoted().ReplaceAllString(line, "${1}_"), "_")
	line = maskLastValue(line)
	line = named().ReplaceAllStringFunc(line, func(match string) string {
		if parts := named().FindStringSubmatch(match); !grammar.In(parts[2]) {
			return parts[1] + "_"
		}
		return match
	})
	var wording []string
	for _, word := range token().FindAllString(line, -1) {
		if slices.Contains(values, word) || !kind.In(word) {
			word = "_"
		}
		if word != "_" || len(wording) > 0 && wording[len(wording)-1] != "_" {
			wording = append(wording, strings.ToLower(word))
		}
	}
	slices.Sort(found)
	return strings.TrimSuffix(strings.Join(wording, " "), " _") + " [" + strings.Join(slices.Compact(found), " ") + "]"
}

// maskLastValue masks the bare name in "undefined: x" and in "NameError: x is not defined". What follows "error: " is wording, and stays.
func maskLastValue(line string) string {
	at := lastValue().FindStringSubmatchIndex(line)
	if at == nil {
		return line
	}
	colon, afterColon, subject := at[2], at[3], at[4]
	switch {
	case colon >= 0 && !strings.HasSuffix(strings.ToLower(line[:colon]), "error"):
		return line[:afterColon] + "_"
	case subject >= 0:
		return line[:subject] + "_" + line[subject+strings.Index(line[subject:], " "):]
	}
	return line
}
