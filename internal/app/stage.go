package app

import (
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const staleAfter = report.StaleAfterDays * 24 * time.Hour

// workFacts is all that decides the stage of a session or a branch.
type workFacts struct {
	sweep.Entry
	agent agentstatus.Status
	// holderDied says that the lease's program is gone, and never released it.
	holderDied    bool
	setUpFailed   bool
	checkFailed   bool
	planWritten   bool
	conflictsWith []string
	// mergedInto names the local base, if that has the work and the remote's base does not yet.
	mergedInto string
	// unadopted marks a branch that is checked out in another tool's worktree.
	unadopted bool
	// branchRequest stands in for the request in a lease, which a plain branch lacks.
	branchRequest ledger.PullRequest
	now           time.Time
}

func (f workFacts) flags() ledger.Flags {
	if f.Session == nil {
		return ledger.Flags{Pull: f.branchRequest}
	}
	return f.Session.Flags
}

func (f workFacts) hasUncommitted() bool {
	return f.Has(sweep.CodeChanges) || f.Has(sweep.CodeUntracked)
}

func (f workFacts) isMerged() bool {
	verdict := f.Landed.Verdict
	return !f.hasNoCommit() && (verdict == landed.Landed || verdict == landed.ChangedSince)
}

func (f workFacts) hasNoCommit() bool {
	// A plain branch has a grace only while it is new and has no commit.
	isNewBranch := f.Session == nil && f.Has(sweep.CodeGrace)
	return f.Empty || f.Has(sweep.CodeNoCommits) || isNewBranch
}

// isInReview goes by the pull request. Where none is known, work that is pushed whole is taken to be waiting for one.
func (f workFacts) isInReview() bool {
	if state := f.flags().Pull.State; state != "" {
		return state == ledger.PullOpen
	}
	return !f.Empty && f.Landed.Verdict == landed.NotLanded && f.Unpushed == 0 && !f.hasUncommitted() && !f.isOld()
}

func (f workFacts) isOld() bool { return f.State != sweep.Live && f.now.Sub(f.Active) >= staleAfter }

// stage also returns what the work needs from its owner, if anything.
func (f workFacts) stage() (stage report.Stage, needs string) {
	switch {
	case f.Session != nil && f.Session.Foreign:
		return report.Elsewhere, ""
	case f.Session == nil && (f.Has(sweep.CodeProtected) || f.Has(sweep.CodeMainline)):
		return report.Permanent, ""
	case f.agent == agentstatus.Blocked:
		return report.NeedsYou, "it is waiting for an answer"
	case f.agent == agentstatus.Working:
		return report.Working, ""
	case (f.isMerged() || f.mergedInto != "") && (f.State != sweep.Live || !f.hasUncommitted()):
		return report.Merged, ""
	case f.isOld() && !f.isInReview():
		return report.Stale, ""
	}
	if needs := f.needs(); needs != "" {
		return report.NeedsYou, needs
	}
	switch {
	case f.isInReview():
		return report.InReview, ""
	case f.State == sweep.Reapable && (f.Empty || f.Tip == ""):
		return report.Stale, ""
	}
	return report.Working, ""
}

// needs returns the most pressing reason why unfinished work cannot go on without its owner.
func (f workFacts) needs() string {
	flags := f.flags()
	switch {
	case f.agent == agentstatus.Interrupted:
		return "its conversation can be resumed"
	case f.holderDied && !flags.Stopped:
		return "its program ended without releasing it"
	case f.setUpFailed:
		return "its set-up failed"
	case f.checkFailed:
		return "its check failed when it was to be merged"
	case flags.Limited:
		return "it has hit a usage limit"
	case flags.Plan.Phase == ledger.Planning && f.planWritten && !flags.Plan.Auto:
		return "it is planning, and has a plan to review"
	case len(f.conflictsWith) > 0 && f.Has(sweep.CodeOperation):
		return f.progress()
	case len(f.conflictsWith) > 0:
		return "it conflicts with " + display.Few(f.conflictsWith, 3)
	case flags.Pull.Checks == ledger.ChecksFailing:
		return "its checks are failing"
	case f.agent == agentstatus.Done && !flags.Ready:
		return "it has finished its turn"
	}
	return ""
}

// summaryCodes are the holds that say something about the work itself. The others only explain a sweep.
var summaryCodes = []sweep.Code{
	sweep.CodeUnreadable, sweep.CodeFailed, sweep.CodeHalfMade, sweep.CodeBrokenLink, sweep.CodeUnknown,
	sweep.CodeReverted, sweep.CodeOperation, sweep.CodeMerging, sweep.CodeTrain, sweep.CodeStopped, sweep.CodeReady,
	sweep.CodePlanning, sweep.CodeChanges, sweep.CodeUntracked, sweep.CodeProcess, sweep.CodeHolder,
}

// cleanOverrides are the holds that keep merged work from reap, and not from clean.
var cleanOverrides = []sweep.Code{
	sweep.CodeChangedSince, sweep.CodeUnpushed, sweep.CodeGrace, sweep.CodeOnlyPushed,
}

// holdsAgainstClean returns what keeps merged work even from clean.
func (f workFacts) holdsAgainstClean() []sweep.Hold {
	return slices.DeleteFunc(slices.Clone(f.Holds), func(hold sweep.Hold) bool {
		return slices.Contains(cleanOverrides, hold.Code)
	})
}

// cleanWouldOffer goes by the plan alone, which has not looked into other tools' worktrees.
func (f workFacts) cleanWouldOffer() bool {
	stands := func(hold sweep.Hold) bool { return !f.unadopted || hold.Code != sweep.CodeCheckedOut }
	return f.isMerged() && !slices.ContainsFunc(f.holdsAgainstClean(), stands)
}

// summary says in a few words where work of that stage stands.
func (f workFacts) summary(stage report.Stage, needs string) string {
	var parts []string
	if f.FolderMissing {
		parts = append(parts, "its folder is missing")
	}
	switch stage {
	case report.Elsewhere, report.Permanent:
		return reasonOf(f.Entry)
	case report.NeedsYou:
		parts = append(parts, needs)
	case report.Merged:
		parts = append(parts, f.mergedInWords()...)
	default:
		parts = append(parts, f.progress())
	}
	if len(f.conflictsWith) > 0 && !strings.Contains(needs, "conflicts") {
		parts = append(parts, "it conflicts with "+display.Few(f.conflictsWith, 3))
	}
	return strings.Join(parts, "; ")
}

func (f workFacts) mergedInWords() []string {
	if f.mergedInto != "" {
		return []string{"in " + f.mergedInto + ", which is not pushed yet"}
	}
	parts := []string{verdictInWords(f.Landed, f.Base)}
	if holds := f.holdsAgainstClean(); len(holds) > 0 {
		parts = append(parts, holds[0].Detail)
	}
	return parts
}

func (f workFacts) progress() string {
	for _, code := range summaryCodes {
		saidByAgent := f.agent != "" && (code == sweep.CodeProcess || code == sweep.CodeHolder)
		at := slices.IndexFunc(f.Holds, func(hold sweep.Hold) bool { return hold.Code == code })
		if at >= 0 && !saidByAgent {
			return f.Holds[at].Detail
		}
	}
	switch {
	case f.Tip == "":
		return "it has no branch"
	case f.hasNoCommit():
		return "no commit yet"
	case f.Unpushed > 0:
		return display.Count(f.Unpushed, "commit") + " on no remote"
	}
	return "pushed"
}
