package loop

import (
	"cmp"
	"context"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/forget"
	"ganglion/plugins/autoresearch-loop/internal/report"
	"ganglion/sdk"
)

func (s *service) start(ctx context.Context, caller sdk.Caller, in api.StartInput) (api.Ended, error) {
	return s.engine.Start(ctx, caller, in)
}

func (s *service) begin(ctx context.Context, caller sdk.Caller, in api.StartInput) (api.Ended, error) {
	return s.engine.Begin(ctx, caller, in)
}

func (s *service) step(ctx context.Context, caller sdk.Caller, in api.StepInput) (api.Ended, error) {
	ended, err := s.engine.Step(ctx, caller, in)
	// The client's model has read each earlier attempt in its own step.
	if caller.Via == sdk.ViaMCP && ended.Status == api.Waiting {
		ended.History = ended.History[max(0, len(ended.History)-1):]
	}
	return ended, err
}

func (s *service) resume(ctx context.Context, caller sdk.Caller, in api.ResumeInput) (api.Ended, error) {
	return s.engine.Resume(ctx, caller, in)
}

func (s *service) apply(ctx context.Context, caller sdk.Caller, in api.ApplyInput) (api.Run, error) {
	return s.engine.Apply(ctx, caller, in)
}

func (s *service) steer(ctx context.Context, caller sdk.Caller, in api.SteerInput) (api.Run, error) {
	return s.engine.Steer(ctx, caller, in)
}

func (s *service) clean(ctx context.Context, caller sdk.Caller, in api.ForceInput) (api.Run, error) {
	return s.engine.Clean(ctx, caller, in)
}

func (s *service) stop(ctx context.Context, caller sdk.Caller, which api.Which) (api.Run, error) {
	r, err := s.store.Find(ctx, caller, which)
	if err != nil {
		return api.Run{}, err
	}
	stopped, err := s.engine.Stop(ctx, r)
	if err != nil {
		return api.Run{}, err
	}
	return stopped.View(caller), nil
}

func (s *service) status(ctx context.Context, caller sdk.Caller, which api.Which) (api.Run, error) {
	r, err := s.store.Find(ctx, caller, which)
	if err != nil {
		return api.Run{}, err
	}
	return r.View(caller), nil
}

func (s *service) summary(ctx context.Context, caller sdk.Caller, which api.Which) (api.Report, error) {
	view, err := s.status(ctx, caller, which)
	return api.Report{Run: view, Wording: view.Word(caller.Lang)}, err
}

func (s *service) list(ctx context.Context, caller sdk.Caller, _ sdk.None) (api.Runs, error) {
	runs, damage := s.store.All(ctx, caller.Agent)
	list := report.List(runs)
	if damage != nil {
		list.Damage = sdk.Wording(damage, caller.Lang).In(caller.Lang)
	}
	return list, nil
}

func (s *service) show(ctx context.Context, caller sdk.Caller, in api.ShowInput) (api.Shown, error) {
	r, err := s.store.Find(ctx, caller, in.Which)
	if err != nil {
		return api.Shown{}, err
	}
	return report.Attempt(r, cmp.Or(in.Iteration, r.Iteration))
}

func (s *service) page(ctx context.Context, caller sdk.Caller, which api.Which) (api.Page, error) {
	r, err := s.store.Find(ctx, caller, which)
	if err != nil {
		return api.Page{}, err
	}
	return report.Page(r, caller.Lang)
}

func (s *service) export(ctx context.Context, caller sdk.Caller, which api.Which) (api.Table, error) {
	r, err := s.store.Find(ctx, caller, which)
	if err != nil {
		return api.Table{}, err
	}
	return report.Table(r.Run), nil
}

func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	return s.chat.Answer(ctx, caller, message), nil
}

func (s *service) onTick(_ context.Context, caller sdk.Caller, _ sdk.None) (sdk.None, error) {
	return sdk.None{}, s.engine.ResumeGatewayRuns(caller.Agent)
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (sdk.Imported, error) {
	return s.importer.Import(ctx, caller, in)
}

func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (sdk.Leftovers, error) {
	return forget.Erase(ctx, s.store.Jobs(caller.Agent), s.mirror, in)
}

func (s *service) onCheckup(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.Findings, error) {
	return report.Checkup(ctx, s.store, caller), nil
}
