package pack

import (
	"context"
	"encoding/json"

	"ganglion/sdk"
)

// Approval words what the owner is asked before a tool call. It asks nothing of a call that will be refused anyway.
func (p *Pack) Approval(ctx context.Context, request sdk.Request) sdk.Question {
	operation, caller, err := p.Preview(ctx, request)
	if err != nil {
		return sdk.Question{}
	}
	request.Caller = caller
	foreseen, err := p.foresee(ctx, operation.Spec, request)
	if err != nil {
		return sdk.Question{}
	}
	return p.policy.Question(ctx, operation, request, foreseen)
}

// permit names what is wrong with a call before it names the approval that it lacks, since nobody was asked for that.
func (p *Pack) permit(ctx context.Context, spec sdk.Spec, request sdk.Request) error {
	denial := p.policy.Permit(ctx, spec, request)
	if denial == nil {
		return nil
	}
	if _, err := p.foresee(ctx, spec, request); err != nil {
		return err
	}
	return denial
}

// foresee asks a plugin what a call would do. Most operations do not say.
func (p *Pack) foresee(ctx context.Context, spec sdk.Spec, request sdk.Request) (foreseen sdk.Question, _ error) {
	if spec.Foresee == "" {
		return foreseen, nil
	}
	request.Op = spec.Foresee
	response, err := p.Call(ctx, request)
	if err != nil {
		return foreseen, err
	}
	err = json.Unmarshal(response.Data, &foreseen)
	return foreseen, err
}
