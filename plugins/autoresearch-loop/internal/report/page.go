package report

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

//go:embed report.css
var styles string

const document = `<!doctype html>
<html lang="%s"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title><style>%s</style></head>
<body>%s</body></html>`

// markup is HTML that is safe as it stands.
// html/template is not used, since its reflection keeps the linker from dropping unused methods.
type markup string

// format is Sprintf that escapes every string, and masks its secrets, since the page is made to be passed on.
func format(layout string, args ...any) markup {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(strings.ReplaceAll(redact.Secrets(text), "\r", ""))
		}
	}
	return markup(fmt.Sprintf(layout, args...))
}

func join(parts []markup) markup {
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(string(part))
	}
	return markup(all.String())
}

// page is a run that is being written out in one language.
type page struct {
	api.Run
	language lang.Code
}

func (p page) text(english, chinese string, args ...any) string {
	return lang.T(english, chinese, args...).In(p.language)
}

// html gives the whole file.
func (p page) html(attempts []api.Shown) string {
	wording := p.Word(p.language)
	kept := p.text("Kept %d of %d attempts", "保留 %d/%d 次尝试", p.Successes, p.Iteration)
	body := []markup{
		format(`<p class="muted">Ganglion · %s · %s</p><h1>%s</h1>`, p.ID, p.StartedAt.Format(time.DateOnly), p.Goal),
		alarm(wording.Alarm),
		format(`<p class="progress">%s</p><p>%s</p><p>%s</p>`, p.Progress().In(p.language), wording.Standing, wording.Judging),
		format(`<p>%s</p><p><code>%s</code></p>`, kept, p.Verify),
		p.chart(),
	}
	for _, remark := range wording.Remarks {
		body = append(body, format(`<p class="muted">%s</p>`, remark))
	}
	body = append(body, format("<h2>%s</h2>\n", p.text("Attempts", "尝试")))
	if p.BaselineReceipt != nil {
		body = append(body, format("<details><summary>%s</summary>%s</details>\n", p.text("Baseline", "基线"), p.receipt(p.BaselineReceipt)))
	}
	for _, attempt := range attempts {
		body = append(body, format("<details class=\"%s\"><summary>%s</summary>%s%s%s</details>\n",
			string(attempt.Result), attempt.Line().In(p.language), p.receipt(attempt.Receipt), p.files(attempt.Changes), highlight(attempt.Diff)))
	}
	return string(format(document, p.text("en", "zh-CN"), p.Goal, markup(styles), join(body)))
}

func alarm(text string) markup {
	if text == "" {
		return ""
	}
	return format(`<p class="alarm" role="alert">%s</p>`, text)
}

func (p page) files(changes []api.FileChange) markup {
	var items []markup
	for _, change := range changes {
		items = append(items, format("<li><code>%s</code></li>", change.Line().In(p.language)))
	}
	return format("<ul>%s</ul>", join(items))
}

func (p page) receipt(r *sdk.Receipt) markup {
	if r == nil {
		return ""
	}
	heading := p.text("$ %s → exit code %d, %d ms", "$ %s → 退出码 %d，%d 毫秒", r.Command, r.ExitCode, r.DurationMS)
	return format(`<pre><span class="muted">%s</span>%s</pre>`, heading, r.Output)
}

// highlight colours a diff's lines by their first characters.
func highlight(diff string) markup {
	if diff == "" {
		return ""
	}
	classes := map[byte]string{'+': "added", '-': "removed", '@': "muted"}
	var lines []markup
	for line := range strings.Lines(redact.Secrets(diff)) {
		if class, ok := classes[line[0]]; ok {
			lines = append(lines, format(`<span class="%s">%s</span>`, class, line))
		} else {
			lines = append(lines, format("%s", line))
		}
	}
	return format("<pre>%s</pre>", join(lines))
}
