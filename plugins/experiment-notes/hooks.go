package notes

import (
	"context"
	"errors"
	"log/slog"

	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/advice"
	"ganglion/plugins/experiment-notes/internal/catalog"
	"ganglion/plugins/experiment-notes/internal/forget"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func (s *service) onHeard(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.None, error) {
	if caller.FromModel() {
		slog.Debug("a message starts no turn, since a model wrote it")
		return sdk.None{}, nil
	}
	return sdk.None{}, s.watcher.Heard(ctx, caller, message.Text)
}

// onPrompt attaches the lessons of past tasks like this one.
func (s *service) onPrompt(ctx context.Context, caller sdk.Caller, in sdk.Prompt) (sdk.Attachment, error) {
	if !caller.Owner || caller.Audience != sdk.Direct || !s.config.Deliver || !words.HasSubstance(in.Text) {
		slog.Debug("no lessons are sought for a turn", "owner", caller.Owner, "audience", caller.Audience, "deliver", s.config.Deliver)
		return sdk.Attachment{}, nil
	}
	var lessons []api.Note
	err := s.notes.Read(ctx, func(tx *store.Tx) (err error) {
		lessons, err = advice.Lessons(tx, caller.Agent, in.Text, in.Budget)
		return err
	})
	slog.Debug("lessons were sought for a turn", "found", len(lessons))
	if err == nil && !in.DryRun {
		err = s.watcher.Offered(caller, lessons)
	}
	return sdk.Attachment{Context: advice.DescribeLessons(lessons)}, err
}

func (s *service) onToolResult(ctx context.Context, caller sdk.Caller, result sdk.ToolResult) (sdk.Attachment, error) {
	if result.NoExitCode {
		catalog.NoteNoExitCode(s.notes)
	}
	hint, err := s.watcher.Ran(ctx, caller, result)
	return sdk.Attachment{Context: hint}, err
}

func (s *service) onSessionEnd(ctx context.Context, caller sdk.Caller, end sdk.SessionEnd) (sdk.None, error) {
	if end.Reason == "compaction" { // The work goes on.
		return sdk.None{}, nil
	}
	return sdk.None{}, s.watcher.End(ctx, caller)
}

func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (sdk.Leftovers, error) {
	openErr := s.watcher.Forget(ctx, caller.Agent, erasure.All(in))
	left, err := forget.Erase(ctx, s.notes, caller, in, s.syncer.LastRemote())
	return left, errors.Join(openErr, err)
}

func (s *service) onSettle(ctx context.Context, _ sdk.Caller, _ sdk.None) (sdk.None, error) {
	return sdk.None{}, s.notes.Write(ctx, func(tx *store.Tx) error { return tx.EraseDeleted(ctx) })
}

func (s *service) onEmbed(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) (sdk.Coverage, error) {
	return s.notes.Corpus().CatchUp(ctx, s.host, caller, in, lang.T("notes", "笔记"))
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (sdk.Imported, error) {
	return s.importer.Run(ctx, caller, in)
}

func (s *service) onCheckup(ctx context.Context, caller sdk.Caller, _ sdk.None) (found sdk.Findings, err error) {
	err = s.notes.Read(ctx, func(tx *store.Tx) error {
		found = catalog.Checkup(tx, caller.Lang)
		return nil
	})
	catalog.CheckRuntime(s.notes, caller.Lang, &found)
	return found, err
}
