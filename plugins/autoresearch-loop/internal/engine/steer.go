package engine

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"ganglion/kit/durable"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Steer leaves guidance, ideas and limits for whichever process drives the run, and gives the run with them.
func (e *Engine) Steer(ctx context.Context, caller sdk.Caller, in api.SteerInput) (api.Run, error) {
	in.Text = strings.TrimSpace(in.Text)
	in.Idea = append([]string(nil), in.Idea...) // An empty list is none.
	if reflect.DeepEqual(in, api.SteerInput{Which: in.Which}) {
		return api.Run{}, invalid.Field("text",
			lang.T("there is nothing to steer by", "没有给出任何指引"),
			lang.T("Give some guidance, an --idea or a limit.", "请给出指引、--idea 或一项上限。"))
	}
	r, err := e.Store.Find(ctx, caller, in.Which)
	if err != nil {
		return api.Run{}, err
	}
	if r.Status.Over() {
		return api.Run{}, sdk.Fail(sdk.Unavailable,
			lang.T("%s has ended", "%s 已经结束", r.ID),
			lang.T("`ganglion loop resume --reopen` goes on from it.", "可用 `ganglion loop resume --reopen` 接着进行。"))
	}
	if in.MaxCost > 0 && (r.Editor != record.ByGateway || r.Tokens > 0 && r.CostUSD == nil) {
		return api.Run{}, invalid.Field("max_cost",
			lang.T("the price of this run's model is not known", "不知道这次迭代所用模型的价格"), lang.T("Use --max-tokens.", "请改用 --max-tokens。"))
	}
	if err := r.LeaveSteering(in); err != nil {
		return api.Run{}, err
	}
	view := r.View(caller)
	view.Note = lang.Lines(view.Settings.Limits(), lang.T("It takes effect from the next attempt on.", "从下一次尝试起生效。")).In(caller.Lang)
	return view, nil
}

// takeInSteering applies what has been left for the run.
func (d *driver) takeInSteering() (err error) {
	files := d.run.TakeInSteering()
	d.setLimits()
	if len(files) == 0 {
		return nil
	}
	if err := d.saver.checkpoint(); err != nil {
		return err
	}
	for _, file := range files {
		err = errors.Join(err, durable.Remove(file))
	}
	return err
}
