package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
)

// LandedRequest names the branches to check.
type LandedRequest struct {
	Caller
	PlanOptions
	// Branches are branches, sessions or other commits. None means the current branch.
	Branches []string
	// All takes every local branch.
	All bool
}

// Landed proves by content whether branches are in the base.
func Landed(ctx context.Context, request LandedRequest) (*report.Landed, error) {
	if request.All && len(request.Branches) > 0 {
		return nil, invalidf("%s takes every branch, so it cannot have names; pass one or the other",
			display.Option("all"))
	}
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	request.progress("checking branches")
	judged, err := manager.Landed(ctx, request.Bases, request.All, request.Branches...)
	if err != nil {
		return nil, err
	}
	return &report.Landed{Schema: report.Schema("landed"), Branches: convert(judged, verdictOf)}, nil
}

func verdictOf(judged session.Judged) report.Verdict {
	verdict := report.Verdict{
		Branch:   judged.Branch,
		Tip:      judged.Tip,
		Base:     judged.Base.ID,
		BaseRef:  judged.Base.Ref,
		Evidence: evidenceOf(judged.Result),
		InWords:  verdictInWords(judged.Result, judged.Base.Name()),
	}
	if judged.Empty {
		verdict.InWords = emptyInWords
	}
	return verdict
}

func evidenceOf(result landed.Result) report.Evidence {
	return report.Evidence{
		Verdict: result.Verdict.String(),
		Proof:   string(result.Proof),
		Witness: result.Witness,
		Onto:    result.Onto,
		From:    result.From,
		Reason:  result.Reason,
	}
}
