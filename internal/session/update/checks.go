package update

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session/move"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// A check here returns a *move.Refusal if the session is to be skipped.

func skip(format string, args ...any) error {
	return &move.Refusal{Reason: fmt.Sprintf(format, args...)}
}

// Agents tells an update about coding agents, which the processes in a worktree cannot.
type Agents interface {
	// Turn returns what a session's agent is doing now.
	Turn(ctx context.Context, entry sweep.Entry) Turn
	// IsAgent reports whether a program's name is that of a coding agent.
	IsAgent(program string) bool
}

// Turn is how far an agent is with its work.
type Turn int

// The zero Turn is for a session that has no agent, or whose agent cannot be asked.
const (
	TurnUnknown Turn = iota
	TurnUnderWay
	TurnAsking
	TurnOver
)

// checkFit refuses a session that is in no state to be rebased.
func (u Updater) checkFit(ctx context.Context, e sweep.Entry, tree git.Worktree) error {
	switch operation := u.Manager.Repo.Operation(ctx, tree); {
	case e.Session.Err != nil:
		return skip("%v", e.Session.Err)
	case tree.Main:
		return skip("it works in the main checkout")
	case operation != "":
		return skip("`git %s` is in progress", operation)
	case tree.Branch == "":
		return skip("its HEAD is detached")
	case tree.Branch != e.Branch || tree.Head != e.Tip:
		return skip("it has just moved")
	case e.Has(sweep.CodeProtected):
		return skip("its branch %s is protected", e.Branch)
	case hasLanded(e):
		return skip("it has landed in %s", e.Base)
	case e.Landed.Verdict == landed.Unknown:
		return skip("it cannot be judged: %s", e.Landed.Reason)
	}
	return nil
}

// harmless lists the sweep's holds on a worktree that are no reason to leave it where it is.
var harmless = []sweep.Code{sweep.CodeCurrent, sweep.CodeSubmodule}

// checkIdleAndClean refuses a worktree that the sweep would call busy or dirty, as it is at this moment.
// The exceptions are a shell that only stands there, and an agent that is between turns or asks for the update itself.
// The caller may allow more holds.
func (u Updater) checkIdleAndClean(ctx context.Context, e sweep.Entry, allowed ...sweep.Code) error {
	agentAgrees, err := u.askAgent(ctx, e)
	if err != nil {
		return err
	}
	if holder := e.Session.Holder; holder != nil && !agentAgrees && proc.Identity(*holder).State() != proc.Gone {
		return skip("its holder, pid %d, may be working", holder.PID)
	}
	sweeper := u.Manager.Sweeper
	holds, err := sweeper.With(sweeper.Policy, idleShells{}).Inspect(ctx, e.Session.FullID())
	if err != nil {
		return err
	}
	for _, hold := range holds {
		running := hold.Code == sweep.CodeProcess || hold.Code == sweep.CodeHolder
		switch {
		//safety:true an update leaves a busy or dirty worktree
		case slices.Contains(harmless, hold.Code) || slices.Contains(allowed, hold.Code) || (running && agentAgrees):
		case running:
			return &move.Refusal{Reason: "something may be working: " + hold.Detail, Remedy: hold.Remedy}
		default:
			return &move.Refusal{Reason: hold.Detail, Remedy: hold.Remedy}
		}
	}
	return nil
}

// askAgent reports that the session's agent is running this command itself, or has ended its turn.
// It refuses an agent that is in the middle of a turn.
func (u Updater) askAgent(ctx context.Context, e sweep.Entry) (agrees bool, err error) {
	processes, _ := proc.ScanIn([]string{e.Worktree}, git.OwnCall) // The sweep's own scan reports a failure.
	for _, process := range processes {
		isHolder := e.Session.Holder != nil && process.PID == e.Session.Holder.PID
		if process.Own && (isHolder || u.Agents.IsAgent(process.Name)) {
			return true, nil
		}
	}
	switch u.Agents.Turn(ctx, e) {
	case TurnUnderWay:
		return false, skip("its agent is working")
	case TurnAsking:
		return false, skip("its agent waits for an answer, in the middle of a turn")
	case TurnOver:
		return true, nil
	}
	return false, nil
}

// idleShells tells the sweep that a shell does no work itself. Whatever it runs is a process of its own.
type idleShells struct{ sweep.BaseRule }

func (idleShells) Idle(_ context.Context, pids []int) ([]int, error) {
	shells := []string{"sh", "ash", "bash", "dash", "zsh", "fish", "ksh", "csh", "tcsh", "nu", "pwsh"}
	return slices.DeleteFunc(pids, func(pid int) bool {
		program := strings.TrimPrefix(proc.Name(pid), "-") // A login shell has a dash.
		return !slices.Contains(shells, program)
	}), nil
}

// checkCommits refuses a rebase that would copy the base's commits, or lose part of the session's.
func (u Updater) checkCommits(ctx context.Context, e sweep.Entry, t target) error {
	repo := u.Manager.Repo
	if t.stack.Parent != "" {
		all, err := repo.Count(ctx, t.revisions(e.Tip)...)
		if err != nil {
			return err
		}
		own, err := repo.Count(ctx, append(t.revisions(e.Tip), "^"+e.BaseTip)...)
		if err != nil {
			return err
		}
		if own != all {
			return skip("it has more of %s than %s has; update that first", e.Base, t.name)
		}
	}
	changes, err := repo.MergesWithChanges(ctx, t.revisions(e.Tip)...)
	if err != nil || !changes {
		return err
	}
	return &move.Refusal{
		Reason: "a rebase would lose what was changed in one of its merges",
		Remedy: fmt.Sprintf("merge instead: `git shepherd exec %s -- git merge %s`", e.Name(), git.Short(t.onto)),
	}
}
