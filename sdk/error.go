package sdk

import (
	"context"
	"errors"
	"io/fs"
	"syscall"

	"ganglion/manifest"
	"ganglion/sdk/lang"
)

// Code is the part of an error that programs match on.
type Code string

// The codes. InvalidInput makes the CLI exit with 2, the others with 1.
const (
	InvalidInput  Code = "invalid_input"
	InvalidConfig Code = "invalid_config"
	NotFound      Code = "not_found"
	Denied        Code = "denied"
	Disabled      Code = "disabled"
	Unavailable   Code = "unavailable"
	Timeout       Code = "timeout"
	Canceled      Code = "canceled"
	Storage       Code = "storage"
	Failed        Code = "failed"
	Internal      Code = "internal"
)

// Error names a cause and its mend. It crosses process boundaries whole.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	Field   string `json:"field,omitempty"`

	chineseMessage, chineseHint string
}

// Fail returns an error that will be shown in the caller's language.
func Fail(code Code, message, hint lang.Text) *Error {
	return &Error{Code: code, Message: message.English, Hint: hint.English, chineseMessage: message.Chinese, chineseHint: hint.Chinese}
}

// FailOn turns a *manifest.Problem into an error with the given code, and returns other errors as they are.
func FailOn(code Code, err error) error {
	problem, ok := errors.AsType[*manifest.Problem](err)
	if !ok {
		return err
	}
	failure := Fail(code, problem.Message, problem.Mend)
	failure.Field = problem.Field
	return failure
}

func (e *Error) Error() string { return e.Message }

// HasCode reports whether err is an *Error with that code.
func HasCode(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}

// Explain gives any error a code and a hint, in one language.
func Explain(err error, language lang.Code) *Error {
	failure := *classify(err)
	if language == lang.Chinese && failure.chineseMessage != "" {
		failure.Message, failure.Hint = failure.chineseMessage, failure.chineseHint
	}
	return &failure
}

// Wording is an error's cause and mend as a reply in chat.
func Wording(err error, language lang.Code) lang.Text {
	failure := Explain(err, language)
	return lang.Lines(lang.Plain(failure.Message), lang.Plain(failure.Hint))
}

// Cause is an error's message in both languages. One that came from another process has only the language of its call.
func Cause(err error) lang.Text {
	return lang.Text{English: Explain(err, lang.English).Message, Chinese: Explain(err, lang.Chinese).Message}
}

// ReplyWith words a result for a chat, or the error that came in its place.
func ReplyWith(result Renderer, err error, language lang.Code) string {
	if err != nil {
		return Wording(err, language).In(language)
	}
	return result.Render(language)
}

func classify(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	_, onPath := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Fail(Timeout,
			lang.T("the call ran out of time", "调用超时"),
			lang.T("Try again; `ganglion doctor` lists recent faults.", "请重试；`ganglion doctor` 会列出最近的故障。"))
	case errors.Is(err, context.Canceled):
		return Fail(Canceled,
			lang.T("the call was canceled", "调用已取消"),
			lang.T("Run it again, or resume it, to finish.", "重新运行或恢复（resume）即可继续。"))
	case onPath || errors.Is(err, syscall.ENOSPC):
		return Fail(Storage,
			lang.Plain(err.Error()),
			lang.T("Check the path, its permissions and the free disk space.", "请检查路径、权限和磁盘剩余空间。"))
	}
	return Fail(Internal, lang.Plain(err.Error()), lang.T("Run `ganglion doctor`.", "请运行 `ganglion doctor`。"))
}

// ErrorReport is how a failure is printed under --json and returned over MCP.
type ErrorReport struct {
	Error *Error `json:"error"`
}
