package doctor

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

func (e *exam) checkBase(ctx context.Context) {
	if _, _, base, err := e.repo.Survey(ctx, ""); err != nil {
		e.problem("base", err.Error(), "")
	} else {
		e.ok("base", base.Name())
	}
	if shallow, _ := e.repo.Shallow(); len(shallow) > 0 {
		e.note("history", "this clone is shallow, so older branches cannot be judged", "`git fetch --unshallow`")
	}
}

// checkSettings reports whether every command would accept them.
func (e *exam) checkSettings(config *git.Config) (usable bool) {
	usable = true
	for _, fault := range settings.Check(config) {
		remedy := "`git config --show-origin --get-all " + display.Quote(fault.Key) + "` shows where it is set"
		if fault.Refused {
			e.problem("settings", fault.Detail, remedy)
			usable = false
		} else {
			e.note("settings", fault.Detail, remedy)
		}
	}
	return usable
}

// checkProtection finds the patterns and keys that were meant to protect a branch, and do not.
func (e *exam) checkProtection(ctx context.Context) {
	if _, err := e.manager.Base(ctx, ""); err != nil {
		return // checkBase has said so, and the team's file is on the base.
	}
	warnings, err := e.manager.Sweeper.CheckProtection(ctx)
	if err != nil {
		warnings = append(warnings, err)
	}
	for _, warning := range warnings {
		e.problem("protection", warning.Error(), "")
	}
}

func (e *exam) checkPruning(config *git.Config) {
	if err := config.CheckPruning(); err != nil {
		e.problem("ledger", err.Error(), "")
	}
}

func (e *exam) checkHooks(ctx context.Context) {
	outdated, _ := hooks.Outdated(ctx, e.repo) // Status fails in the same way.
	if len(outdated) > 0 {
		detail := "an earlier release wrote " + strings.Join(outdated, " and ") +
			", which may keep git-lfs from uploading, and stops after `pre-commit install`"
		if e.fix || files.Exists(filepath.Join(e.repo.CommonDir, "lfs")) {
			e.mendable("hooks", detail, func() error { return hooks.Renew(ctx, e.repo) })
		} else {
			e.note("hooks", detail, "`git shepherd hooks install`")
		}
	}
	list, err := hooks.Status(ctx, e.repo)
	if err != nil {
		e.problem("hooks", err.Error(), "")
	}
	onPath := session.CheckCommand([]string{"git-shepherd"}) == nil
	for _, hook := range list {
		switch {
		case !hook.Installed:
			e.note("hooks", hook.Name+" is not installed", "`git shepherd hooks install`")
		case !onPath:
			e.problem("hooks", hook.Name+" is installed, but does nothing: git-shepherd is not on PATH",
				"add its folder to PATH")
		default:
			e.ok("hooks", hook.Name+" is installed")
		}
	}
}
