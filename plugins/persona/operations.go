package persona

import (
	"context"
	"errors"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/guard"
	"ganglion/plugins/persona/internal/importer"
	"ganglion/plugins/persona/internal/intent"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/receipts"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func (s *service) init(ctx context.Context, caller sdk.Caller, in api.InitInput) (api.Setup, error) {
	switch {
	case in.Reset:
		return s.guide.Reset(ctx, caller)
	case !s.config.Bootstrap.Enabled:
		return api.Setup{}, turnedOff("bootstrap")
	case in.Defaults || in.Profile != (api.Profile{}):
		return s.guide.Finish(ctx, caller, in.Profile)
	}
	return s.guide.AskInTerminal(ctx, caller)
}

func (s *service) set(ctx context.Context, caller sdk.Caller, in api.SetInput) (api.Setup, error) {
	if !s.config.Bootstrap.Enabled {
		return api.Setup{}, turnedOff("bootstrap")
	}
	return s.guide.Set(ctx, caller, in, s.turns.Said(caller))
}

func (s *service) state(_ context.Context, caller sdk.Caller, in api.StateInput) (api.Standing, error) {
	now, err := s.timeOrNow(in.Now)
	if err != nil {
		return api.Standing{}, err
	}
	record, err := s.profiles.Read(caller.Agent)
	if err != nil {
		return api.Standing{}, err
	}
	standing := api.Standing{
		History:   []api.Moment{},
		Setup:     record.Status,
		Profile:   profile.Merge(record.Profile, profile.FromWorkspace(caller.Workspace)),
		Directive: s.directive(caller, record),
	}
	feeling := lang.T("Emotion is turned off.", "情感系统已关闭。")
	if s.config.Emotion.Enabled {
		state, err := s.moods.Read(caller.Agent, now)
		if err != nil {
			return api.Standing{}, err
		}
		emotion := state.Emotion()
		standing.Emotion = &emotion
		standing.History = state.History
		feeling = state.Describe(s.zone)
	}
	opening := s.styles.Of(record.Profile).StateOpening()
	standing.Text = lang.Lines(opening, profile.Describe(standing.Profile, caller.Lang), feeling).In(caller.Lang)
	return standing, nil
}

func (s *service) analyze(_ context.Context, _ sdk.Caller, in api.AnalyzeInput) (api.Analysis, error) {
	if !s.config.Input.Enabled {
		return api.Analysis{}, turnedOff("input")
	}
	now, err := s.timeOrNow(in.Now)
	return intent.Analyze(in.Text, now), err
}

func (s *service) judge(ctx context.Context, caller sdk.Caller, in api.JudgeInput) (api.Judgement, error) {
	place, err := guard.PlaceOf(ctx, caller, in.Dir)
	reason := guard.Judge(in.Command, place).In(caller.Lang)
	return api.Judgement{Ask: reason != "", Reason: reason}, err
}

func (s *service) listReceipts(_ context.Context, caller sdk.Caller, in api.ReceiptsInput) (api.Receipts, error) {
	if !s.config.Output.Enabled {
		return api.Receipts{}, turnedOff("output")
	}
	latest, err := s.receipts.Latest(caller.Agent, in.Limit)
	record, profileErr := s.profiles.Read(caller.Agent)
	opening := s.styles.Of(record.Profile).ReceiptsOpening()
	text := lang.Lines(opening, receipts.Describe(latest, s.turns.Run(caller.Agent), s.zone))
	return api.Receipts{Results: latest, Text: text.In(caller.Lang)}, errors.Join(err, profileErr)
}

func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (left sdk.Leftovers, err error) {
	if in.Outdated {
		return left, nil
	}
	forgotten := erasure.All(in)
	s.turns.Forget(caller.Agent, forgotten)
	record, err := s.profiles.ClearForgotten(ctx, caller.Agent, in.IDs)
	if slices.ContainsFunc([]string{record.Profile.Name, record.Profile.Role, record.Profile.User, record.Profile.Manner}, forgotten.In) {
		left.Places = []string{s.profiles.Path(caller.Agent)}
	}
	return left, errors.Join(err, s.receipts.Scrub(ctx, caller.Agent, forgotten))
}

func (s *service) onCheckup(_ context.Context, caller sdk.Caller, _ sdk.None) (found sdk.Findings, _ error) {
	_, err := s.profiles.Read(caller.Agent)
	found.AddFailure(caller.Lang, "persona_profile", sdk.Broken, err)
	_, err = s.moods.Read(caller.Agent, s.now())
	found.AddFailure(caller.Lang, "persona_mood", sdk.Broken, err)
	return found, nil
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (sdk.Imported, error) {
	into := importer.Importer{Env: s.env, Profiles: s.profiles, Moods: s.moods, ConfiguredStyle: s.config.Output.Style}
	return into.Run(ctx, caller, in, s.now())
}
