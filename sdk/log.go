package sdk

import (
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"unicode/utf8"
)

// A Label is a string that may be logged, since a programmer wrote it or a program made it: a name, an id, a reason.
type Label string

// NewLogger returns the logger that Serve makes log/slog's default, so a plugin only calls slog.Debug and its kin.
//
// It keeps people's words out of the log. A plain string is written as its length, an error as its code, and a struct as
// its type. Numbers, times and named string types, such as Label, are written as they are. Keep the message a constant.
func NewLogger(out io.Writer, level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: level, ReplaceAttr: withoutWords}))
}

func withoutWords(groups []string, attr slog.Attr) slog.Attr {
	isBuiltIn := len(groups) == 0 && (attr.Key == slog.MessageKey || attr.Key == slog.LevelKey)
	switch kind := attr.Value.Kind(); {
	case isBuiltIn:
		return attr
	case len(groups) == 0 && attr.Key == slog.TimeKey:
		return slog.Attr{} // OpenClaw's log has its own.
	case kind == slog.KindString:
		return slog.String(attr.Key, fmt.Sprintf("(%d characters)", utf8.RuneCountInString(attr.Value.String())))
	case kind != slog.KindAny:
		return attr
	}
	value := attr.Value.Any()
	if err, ok := value.(error); ok {
		return slog.String(attr.Key, string(classify(err).Code))
	}
	if reflect.ValueOf(value).Kind() == reflect.String {
		return attr
	}
	return slog.String(attr.Key, fmt.Sprintf("(%T)", value))
}
