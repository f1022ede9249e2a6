package job_test

import (
	"testing"

	"ganglion/kit/job"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestBudget(t *testing.T) {
	for budget, wantCalls := range map[job.Budget]int{
		{}:                             10,
		{MaxCalls: 2}:                  2,
		{MaxTokens: 250}:               3,
		{MaxCalls: 5, MaxTokens: 100}:  1,
		{MaxTokens: 100, Tokens: 1000}: 0,
	} {
		for range 10 {
			if budget.Call() == nil {
				budget.Tokens += 100
			}
		}
		sdktest.Equal(t, budget.Calls, wantCalls)
	}
}

func TestTokensAreEstimatedOnlyWhenTheModelGivesNone(t *testing.T) {
	tokens, estimated := job.CountTokens("12345678", sdk.ModelReply{Text: "1234", Tokens: 50})
	sdktest.Equal(t, []any{tokens, estimated}, []any{50, false})
	tokens, estimated = job.CountTokens("12345678", sdk.ModelReply{Text: "1234"})
	sdktest.Equal(t, []any{tokens, estimated}, []any{3, true})
}
