// Package report makes a run into one HTML file, which has no script and asks for nothing else.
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

// markup is HTML that is safe as it stands. html/template is not used, since its reflection keeps the linker from dropping unused methods.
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

type page struct {
	api.Run
	language lang.Code
}

func (p page) t(english, chinese string, args ...any) string {
	return lang.T(english, chinese, args...).In(p.language)
}

// Write gives the report. diffs has each attempt's, in order.
func Write(run api.Run, diffs []string, language lang.Code) string {
	p, wording := page{run, language}, run.Word(language)
	body := []markup{
		format(`<p class="muted">Ganglion · %s · %s</p><h1>%s</h1>`, run.ID, run.StartedAt.Format(time.DateOnly), run.Goal),
		format(`<p class="progress">%s</p><p>%s</p><p>%s</p>`, run.Progress().In(language), wording.Standing, wording.Judging),
		format(`<p>%s</p><p><code>%s</code></p>`, p.t("Kept %d of %d attempts", "保留 %d/%d 次尝试", run.Successes, run.Iteration), run.Verify),
		p.chart(),
	}
	for _, remark := range wording.Remarks {
		body = append(body, format(`<p class="muted">%s</p>`, remark))
	}
	body = append(body, format("<h2>%s</h2>\n", p.t("Attempts", "尝试")))
	if run.BaselineReceipt != nil {
		body = append(body, format("<details><summary>%s</summary>%s</details>\n", p.t("Baseline", "基线"), p.receipt(run.BaselineReceipt)))
	}
	for i, attempt := range run.History {
		body = append(body, format("<details class=\"%s\"><summary>%s</summary>%s%s</details>\n", string(attempt.Result), attempt.Line().In(language), p.receipt(attempt.Receipt), diff(diffs[i])))
	}
	return string(format(`<!doctype html>
<html lang="%s"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title><style>%s</style></head>
<body>%s</body></html>`, p.t("en", "zh-CN"), run.Goal, markup(styles), join(body)))
}

func (p page) receipt(r *sdk.Receipt) markup {
	if r == nil {
		return ""
	}
	return format(`<pre><span class="muted">%s</span>%s</pre>`, p.t("$ %s → exit code %d, %d ms", "$ %s → 退出码 %d，%d 毫秒", r.Command, r.ExitCode, r.DurationMS), r.Output)
}

func diff(text string) markup {
	if text == "" {
		return ""
	}
	var lines []markup
	for line := range strings.Lines(redact.Secrets(text)) {
		if class := map[byte]string{'+': "added", '-': "removed", '@': "muted"}[line[0]]; class != "" {
			lines = append(lines, format(`<span class="%s">%s</span>`, class, line))
		} else {
			lines = append(lines, format("%s", line))
		}
	}
	return format("<pre>%s</pre>", join(lines))
}
