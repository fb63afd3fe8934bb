// Package session starts, resumes and releases sessions, and runs commands in them.
package session

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// EnvVar holds the ID of the session that a command runs in.
const EnvVar = provision.SessionVar

// Manager acts on one repository's sessions. Use cases and features share it; the faces never see it.
type Manager struct {
	Repo    *git.Repo
	Ledger  *ledger.Ledger
	Sweeper *sweep.Sweeper
	// Provision sets worktrees up, and is attached to the sweep.
	Provision *provision.Provisioner
	// Dir is where the caller stands.
	Dir string

	// onDisk is set only in a Navigator's manager, which has no Sweeper to ask.
	onDisk *listing
}

// Open finds the repository that contains dir, or the working directory if dir is empty.
func Open(ctx context.Context, dir string) (*Manager, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	sweeper, err := sweep.Open(ctx, repo.CommonDir)
	if err != nil {
		return nil, err
	}
	provisioner := provision.New(repo, sweeper.Ledger)
	sweeper.Rules = append(sweeper.Rules, provisioner.SweepRule())
	return &Manager{
		Repo:      repo,
		Ledger:    sweeper.Ledger,
		Sweeper:   sweeper,
		Provision: provisioner,
		Dir:       files.RealPath(dir),
	}, nil
}
