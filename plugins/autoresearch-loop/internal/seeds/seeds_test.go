package seeds

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/check/weaken"
	"ganglion/sdk/sdktest"
)

var sites = []string{
	"torch.manual_seed(%d)", "np.random.default_rng(%d)", "SEED = %d", "seed: int = %d", `"seed": %d,`, "  seed: %d", "SEED ?= %d",
	"split(x, random_state=%d)", "jax.random.PRNGKey(%d)", "rand.NewSource(%d)", "std::mt19937 gen(%d);", "train.py --seed %d",
	`add_argument("--seed", type=int, default=%d)`, `os.getenv("SEED", "%d")`, "lr, seed = 0.1, %d", "pl.seed_everything(%d)",
	"SEEDS = [%[1]d, %[1]d]", "for seed in (%d,):",
}

func TestEverySpellingOfASeedIsVaried(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		site := rapid.SampledFrom(sites).Draw(t, "site")
		seed := rapid.IntRange(0, Limit-1).Draw(t, "seed")
		offset := rapid.IntRange(-Limit, Limit).Draw(t, "offset")
		want := fmt.Sprintf(site, (seed+offset+Limit)%Limit)
		if got := Vary(fmt.Sprintf(site, seed), offset); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestWhatOnlyLooksLikeASeedIsLeftAlone(t *testing.T) {
	for _, text := range []string{"speed = 3", "n_seeds = 5", "seed_size = 10", "if seed == 3:", "seed = 0.5", "random.randint(0, 9)", "range(3)"} {
		sdktest.Equal(t, Vary(text, 1), text)
	}
}

func TestOnlyMoved(t *testing.T) {
	for edit, want := range map[[2]string]bool{
		{"seed(1)\nlr = 1", "seed(2)  # better\nlr = 1"}:    true,
		{"lr = 1", "import random\nrandom.seed(5)\nlr = 1"}: true,
		{"seed(SEED)\nf(seed)", "seed(SEED)\nf(seed + 1)"}:  true,
		{"fit(x, random_state=1)", "fit(x)"}:                true,
		{"fit(seed=1, lr=1)", "fit(seed=2, lr=2)"}:          false,
		{"lr = 1", "lr = 1  # a comment"}:                   false,
		{"if a:\n    b()\nc()", "if a:\n    b()\n    c()"}:  false,
	} {
		if got := OnlyMoved([]weaken.File{{Before: edit[0], After: edit[1]}}); got != want {
			t.Errorf("%q: got %v", edit, got)
		}
	}
}
