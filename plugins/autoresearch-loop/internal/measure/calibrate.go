package measure

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/sdk/lang"
)

// calibrate reads the base commit until its level and its noise are known.
func (m Meter) calibrate(ctx context.Context, v check.Result) error {
	r := m.run
	first, err := m.reading(v)
	if err != nil {
		return err
	}
	r.Unit = first.Unit
	m.shareOutBudget()
	use, err := m.useOfChance(ctx)
	if err != nil {
		return err
	}
	if r.Mode == api.ByMetric && !metric.IsTiming(r.Metric, r.Unit) {
		r.Varied = use.vary
	}
	r.Seeds = use.seeds(r.Varied != "")
	r.Draws = use.draws
	asWritten := []judge.Reading{{Seed: r.Seed, Value: first.Value}}
	level, noise, err := m.rules().Calibrate(asWritten, m.reader(ctx, r.Base))
	_, failed := errors.AsType[unmeasurable](err)
	if r.Varied != "" && use.fixesSeeds && (failed || err == nil && needsItsSeed(first.Value, noise)) {
		r.Varied = ""
		r.Seeds = api.NoSeeds
		m.remark(lang.T("The code works only with the seeds that it fixes, so a gain may be that seed's luck. Take the seed from GANGLION_SEED",
			"代码只有在它写死的随机种子下才能正常运行，因此提升可能只是这个种子的运气。请从 GANGLION_SEED 读取种子"))
		level, noise, err = m.rules().Calibrate(asWritten, m.reader(ctx, r.Base))
	}
	if failed, ok := errors.AsType[unmeasurable](err); ok {
		return invalid.Field("verify",
			lang.T("the verify is not repeatable: ", "验证结果无法重复：").Then(failed.Why()),
			lang.T("Make it give a result every time on unchanged code.", "请让它在代码不变时每次都能给出结果。"))
	}
	if err != nil {
		return err
	}
	switch {
	case noise.Exact && r.Seeds != api.NoSeeds, r.Seeds == api.NoSeeds && r.IsTimed():
		r.Seeds = ""
	case r.Seeds == api.VariedSeeds:
		level = first.Value // It is what the user gets.
	case noise.Repeatable:
		r.Seeds = api.SharedSeeds
	}
	r.Baseline = &level
	r.Best = &level
	r.Readings = noise
	publishNoise(r)
	return nil
}

// needsItsSeed holds where other seeds all give something quite different, as when the seed also made the data on disk.
func needsItsSeed(asWritten float64, noise judge.Noise) bool {
	const (
		timesTheirRange = 30
		ofItsSize       = 0.2
	)
	if len(noise.Recent) < 3 {
		return false
	}
	others := noise.Recent[1:]
	gap := math.Abs(metric.Median(others) - asWritten)
	return gap > timesTheirRange*(slices.Max(others)-slices.Min(others)) && gap > ofItsSize*math.Abs(asWritten)
}

// chance is how a project's code uses random numbers.
type chance struct {
	draws      bool // In code that may be edited.
	fixesSeeds bool // In the files that vary names.
	takesSeed  bool // From GANGLION_SEED.
	vary       record.Varied
}

func (c chance) seeds(varied bool) api.Seeds {
	switch {
	case c.takesSeed:
		return api.SharedSeeds
	case c.fixesSeeds && varied:
		return api.VariedSeeds
	case c.draws:
		return api.NoSeeds
	}
	return ""
}

// useOfChance leaves a protected file's seeds alone, since they often fix the test data, unless they are all that seeds the rest.
func (m Meter) useOfChance(ctx context.Context) (use chance, err error) {
	r := m.run
	drawing, drawErr := r.Checkout.Grep(ctx, r.Base, seeds.MayDraw)
	taking, takeErr := r.Checkout.Grep(ctx, r.Base, seeds.Variable)
	use.draws = slices.ContainsFunc(drawing, func(name string) bool {
		_, forbidden := scope.Forbids(r.Settings, name)
		return !forbidden && seeds.MayHold(name)
	})
	use.vary = record.InEditable
	use.fixesSeeds, err = m.fixesSeeds(ctx, record.InEditable)
	use.takesSeed = slices.ContainsFunc(taking, seeds.MayHold) || strings.Contains(r.Verify, seeds.Variable)
	if err == nil && use.draws && !use.fixesSeeds && !use.takesSeed {
		use.vary = record.InAll
		use.fixesSeeds, err = m.fixesSeeds(ctx, record.InAll)
	}
	return use, errors.Join(drawErr, takeErr, err)
}

func (m Meter) fixesSeeds(ctx context.Context, which record.Varied) (bool, error) {
	r := m.run
	names, err := seedFiles(ctx, r, r.Base, which)
	return seeds.Fixes(r.Verify) || slices.ContainsFunc(names, func(name string) bool {
		content, _ := r.Checkout.Read(ctx, r.Base, name) // Git has just read it.
		return len(content) <= maxSeedFile && seeds.Fixes(content)
	}), err
}
