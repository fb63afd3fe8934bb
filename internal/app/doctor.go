package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app/doctor"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// DoctorRequest asks what is wrong with the repository's set-up.
type DoctorRequest struct {
	Caller
	// Fix mends what can be mended without risk to any work.
	Fix bool
}

// Doctor checks git, the base, the settings, the hooks, the ledger and half-made sessions.
func Doctor(ctx context.Context, request DoctorRequest) (*report.Doctor, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	open := func() (*session.Manager, error) { return request.open(ctx) }
	findings, err := doctor.Examine(ctx, repo, open, request.Fix)
	if err != nil {
		return nil, err
	}
	return &report.Doctor{Schema: report.Schema("doctor"), Findings: findings}, nil
}
