package sdk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"reflect"
	"slices"
	"unicode/utf8"
)

// A Label is a string that may be logged, since a programmer wrote it or a program made it: a name, an id, a reason.
type Label string

// NewLogger returns the logger that Serve makes log/slog's default, so a plugin only calls slog.Debug and its kin.
//
// It keeps people's words out of the log. A plain string is written as its length, a struct as its type, and an error
// as its code, unless it is the system's on a file. Numbers, times and named string types, such as Label,
// are written as they are. Keep the message a constant.
func NewLogger(out io.Writer, level slog.Level) *slog.Logger {
	withoutTime := func(groups []string, attr slog.Attr) slog.Attr {
		if len(groups) == 0 && attr.Key == slog.TimeKey {
			return slog.Attr{} // OpenClaw's log has its own.
		}
		return attr
	}
	return slog.New(wordless{slog.NewTextHandler(out, &slog.HandlerOptions{Level: level, ReplaceAttr: withoutTime})})
}

type wordless struct{ slog.Handler }

func (w wordless) Handle(ctx context.Context, record slog.Record) error {
	filtered := slog.NewRecord(record.Time, record.Level, record.Message, record.PC)
	filtered.AddAttrs(allWithoutWords(slices.Collect(record.Attrs))...)
	return w.Handler.Handle(ctx, filtered)
}

func (w wordless) WithAttrs(attrs []slog.Attr) slog.Handler {
	return wordless{w.Handler.WithAttrs(allWithoutWords(attrs))}
}

func (w wordless) WithGroup(name string) slog.Handler { return wordless{w.Handler.WithGroup(name)} }

func allWithoutWords(attrs []slog.Attr) []slog.Attr {
	filtered := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		filtered[i] = withoutWords(attr)
	}
	return filtered
}

func withoutWords(attr slog.Attr) slog.Attr {
	attr.Value = attr.Value.Resolve()
	switch kind := attr.Value.Kind(); {
	case kind == slog.KindGroup:
		return slog.GroupAttrs(attr.Key, allWithoutWords(attr.Value.Group())...)
	case kind == slog.KindString:
		return slog.String(attr.Key, fmt.Sprintf("(%d characters)", utf8.RuneCountInString(attr.Value.String())))
	case kind != slog.KindAny:
		return attr
	}
	value := attr.Value.Any()
	if err, ok := value.(error); ok {
		if onPath, ok := errors.AsType[*fs.PathError](err); ok {
			return slog.String(attr.Key, onPath.Error())
		}
		return slog.String(attr.Key, string(classify(err).Code))
	}
	if reflect.ValueOf(value).Kind() == reflect.String {
		return attr
	}
	return slog.String(attr.Key, fmt.Sprintf("(%T)", value))
}
