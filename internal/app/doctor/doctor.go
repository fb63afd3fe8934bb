// Package doctor finds what is wrong with a repository's set-up, and mends what is safe to mend.
package doctor

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// exam is one run of the checks.
type exam struct {
	repo *git.Repo
	// manager is nil until the settings are known to be good enough to open one.
	manager  *session.Manager
	fix      bool
	findings []report.Finding
}

// Examine runs every check. With fix it mends what it can without risk to any work.
// It calls open only after it has checked the settings, since a bad one makes that fail.
func Examine(
	ctx context.Context, repo *git.Repo, open func() (*session.Manager, error), fix bool,
) ([]report.Finding, error) {
	e := &exam{repo: repo, fix: fix}
	version, err := git.Version(ctx)
	if err != nil {
		return nil, err
	}
	config, err := repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	e.ok("git", "version "+version)
	e.checkBase(ctx)
	usable := e.checkSettings(config)
	e.checkHooks(ctx)
	e.checkLocks()
	e.checkPruning(config)

	e.manager, err = open()
	switch {
	case err == nil:
		e.checkProtection(ctx)
		e.checkRecords(ctx)
		e.checkAgents(ctx)
	case usable:
		return nil, err
	default:
		e.note("ledger", "it was not checked", "mend the settings, and run `git shepherd doctor` again")
	}
	return e.findings, context.Cause(ctx)
}

func (e *exam) add(status report.FindingStatus, check, detail, remedy string) {
	e.findings = append(e.findings, report.Finding{Check: check, Status: status, Detail: detail, Remedy: remedy})
}

func (e *exam) ok(check, detail string)           { e.add(report.FindingOK, check, detail, "") }
func (e *exam) note(check, detail, remedy string) { e.add(report.FindingNote, check, detail, remedy) }
func (e *exam) problem(check, detail, remedy string) {
	e.add(report.FindingProblem, check, detail, remedy)
}

// mendable reports a problem that mend solves, and calls mend if the exam is to fix things.
func (e *exam) mendable(check, detail string, mend func() error) {
	if !e.fix {
		e.problem(check, detail, "`git shepherd doctor --fix`")
		return
	}
	if err := mend(); err != nil {
		e.problem(check, detail, "it could not be mended: "+err.Error())
		return
	}
	e.add(report.FindingFixed, check, detail, "")
}
