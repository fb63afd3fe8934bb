package sweep

import (
	"cmp"
	"fmt"
	"slices"
)

// Code names a kind of hold. Codes are stable; later releases may add more.
// [Codes] says what each means.
type Code string

// These make an entry Live.
const (
	CodeHolder      Code = "holder"
	CodeProcess     Code = "process"
	CodeRemoteLease Code = "remote-lease"
	CodePaneInUse   Code = "pane-in-use"
)

// CodeGrace puts an entry in Grace.
const CodeGrace Code = "grace"

// These hold a branch for what it is to others.
const (
	CodeProtected   Code = "protected"
	CodeLeased      Code = "leased"
	CodeCheckedOut  Code = "checked-out"
	CodeUpstream    Code = "upstream"
	CodeStacked     Code = "stacked"
	CodeMainline    Code = "mainline"
	CodeRestored    Code = "restored"
	CodeNotAccepted Code = "not-accepted"
	CodeOpenRequest Code = "open-request"
)

// These hold only a branch of a remote.
const (
	CodeUnprovedRequest Code = "unproved-request"
	CodeLongLived       Code = "long-lived"
	CodeNotAllowed      Code = "not-allowed"
	CodeOverLimit       Code = "over-limit"
)

// These hold an entry for its commits.
const (
	CodeUnknown      Code = "unknown"
	CodeReverted     Code = "reverted"
	CodeChangedSince Code = "changed-since"
	CodeNotLanded    Code = "not-landed"
	CodeUnpushed     Code = "unpushed"
	CodeOnlyPushed   Code = "only-pushed"
	CodeNoCommits    Code = "no-commits"
)

// These hold a session for its worktree.
const (
	CodeCurrent    Code = "current-worktree"
	CodeChanges    Code = "changes"
	CodeUntracked  Code = "untracked"
	CodeLocked     Code = "locked"
	CodeOperation  Code = "operation"
	CodeDetached   Code = "detached-commits"
	CodeNested     Code = "nested-repository"
	CodeSubmodule  Code = "submodule"
	CodeTooLarge   Code = "ignored-too-large"
	CodeHalfMade   Code = "half-made"
	CodeBrokenLink Code = "broken-worktree"
	CodeMissing    Code = "folder-missing"
	CodeNoTeardown Code = "teardown-not-run"
	CodeTeardown   Code = "teardown-failed"
)

// These hold an unlanded session that has more to come.
const (
	CodeMerging    Code = "merging"
	CodeTrain      Code = "train"
	CodeStopped    Code = "stopped"
	CodeUsageLimit Code = "usage-limit"
	CodeReady      Code = "ready"
	CodePlanning   Code = "planning"
)

// These hold an entry that this sweep cannot judge.
const (
	CodeOtherClone Code = "other-clone"
	CodeUnreadable Code = "unreadable"
	CodeFailed     Code = "check-failed"
)

// Topic is the part of an entry that a hold is about.
type Topic string

// The topics of holds.
const (
	AboutLease    Topic = "lease"
	AboutBranch   Topic = "branch"
	AboutCommits  Topic = "commits"
	AboutWorktree Topic = "worktree"
	AboutProgress Topic = "progress"
)

// CodeInfo describes a kind of hold.
type CodeInfo struct {
	Code Code
	// State is the state that the hold gives an entry.
	State State
	Topic Topic
	// Discardable reports that Discard overrides the hold: the trash can take all that it stands for.
	Discardable bool
	// Meaning says why an entry is kept, as a sentence in Markdown with no full stop.
	Meaning string
}

// codes is the one table of holds. It drives the states, Discard, and the reference in docs/sweep.md.
var codes = []CodeInfo{
	{
		Code: CodeHolder, State: Live, Topic: AboutLease,
		Meaning: "Its holder runs, or it is still starting",
	},
	{
		Code: CodeProcess, State: Live, Topic: AboutWorktree,
		Meaning: "A process works in its worktree",
	},
	{
		Code: CodeRemoteLease, State: Live, Topic: AboutLease,
		Meaning: "A recent lease has a holder that cannot be seen from here",
	},
	{
		Code: CodePaneInUse, State: Live, Topic: AboutLease,
		Meaning: "Its pane is in use, so `archive` must not close the pane",
	},
	{
		Code: CodeGrace, State: Grace, Topic: AboutLease, Discardable: true,
		Meaning: "It is in its grace",
	},
	{
		Code: CodeProtected, State: Held, Topic: AboutBranch,
		Meaning: "It is a base or the default branch, or a setting protects it",
	},
	{
		Code: CodeLeased, State: Held, Topic: AboutBranch,
		Meaning: "A kept lease names it",
	},
	{
		Code: CodeCheckedOut, State: Held, Topic: AboutBranch,
		Meaning: "A kept worktree has it checked out, or is rebasing or bisecting it",
	},
	{
		Code: CodeUpstream, State: Held, Topic: AboutBranch,
		Meaning: "It is a kept branch's upstream, or a session's base",
	},
	{
		Code: CodeStacked, State: Held, Topic: AboutBranch,
		Meaning: "On a remote, an unlanded branch or request is built on it",
	},
	{
		Code: CodeMainline, State: Held, Topic: AboutBranch,
		Meaning: "On a remote, it marks a commit of the base's first-parent line",
	},
	{
		Code: CodeOpenRequest, State: Held, Topic: AboutBranch,
		Meaning: "It is the head of an open request or, on a remote, the base of one",
	},
	{
		Code: CodeUnprovedRequest, State: Held, Topic: AboutBranch,
		Meaning: "On a remote, git alone cannot show that every request from it was merged",
	},
	{
		Code: CodeLongLived, State: Held, Topic: AboutBranch,
		Meaning: "On a remote, it has been merged again and again",
	},
	{
		Code: CodeNotAllowed, State: Held, Topic: AboutBranch,
		Meaning: "On a remote, it does not match `--only` or `shepherd.only`",
	},
	{
		Code: CodeOverLimit, State: Held, Topic: AboutBranch,
		Meaning: "On a remote, `--max` or `shepherd.max` leaves it to a later sweep",
	},
	{
		Code: CodeRestored, State: Held, Topic: AboutBranch, Discardable: true,
		Meaning: "`undo` brought it back. This lasts until it moves or `reap` names it",
	},
	{
		Code: CodeNotAccepted, State: Held, Topic: AboutBranch,
		Meaning: "It is not among what the person accepted from `clean`, or it has moved since",
	},
	{
		Code: CodeUnknown, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "Whether it has landed cannot be judged",
	},
	{
		Code: CodeReverted, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "It landed, and the base took it back",
	},
	{
		Code: CodeChangedSince, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "It landed, and the base has changed its files again",
	},
	{
		Code: CodeNotLanded, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "Its changes are not in the base",
	},
	{
		Code: CodeUnpushed, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "Its commits are on no remote",
	},
	{
		Code: CodeOnlyPushed, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "A remote has its commits, but they have not landed",
	},
	{
		Code: CodeNoCommits, State: Held, Topic: AboutCommits, Discardable: true,
		Meaning: "It never had a commit, and the sweep is a hook's",
	},
	{
		Code: CodeCurrent, State: Held, Topic: AboutWorktree,
		Meaning: "You are standing in its worktree",
	},
	{
		Code: CodeChanges, State: Held, Topic: AboutWorktree, Discardable: true,
		Meaning: "It has uncommitted changes, even if `git status` hides them",
	},
	{
		Code: CodeUntracked, State: Held, Topic: AboutWorktree, Discardable: true,
		Meaning: "It has untracked files, even if `git status` hides them",
	},
	{
		Code: CodeLocked, State: Held, Topic: AboutWorktree,
		Meaning: "Its worktree is locked",
	},
	{
		Code: CodeOperation, State: Held, Topic: AboutWorktree,
		Meaning: "A rebase, merge or bisect is in progress, or the worktree has refs of its own",
	},
	{
		Code: CodeDetached, State: Held, Topic: AboutWorktree, Discardable: true,
		Meaning: "Only its worktree's HEAD reaches some commits",
	},
	{
		Code: CodeNested, State: Held, Topic: AboutWorktree,
		Meaning: "Another repository, worktree or mount is inside, even in an ignored folder",
	},
	{
		Code: CodeSubmodule, State: Held, Topic: AboutWorktree,
		Meaning: "A submodule has changes, stashes or commits that were made there",
	},
	{
		Code: CodeTooLarge, State: Held, Topic: AboutWorktree,
		Meaning: "The ignored files to be saved come to more than 100 MiB",
	},
	{
		Code: CodeHalfMade, State: Held, Topic: AboutWorktree, Discardable: true,
		Meaning: "Its start was cut short",
	},
	{
		Code: CodeBrokenLink, State: Held, Topic: AboutWorktree,
		Meaning: "Its folder is no longer linked to the repository",
	},
	{
		Code: CodeMissing, State: Held, Topic: AboutWorktree,
		Meaning: "Its folder has moved or cannot be seen; or it was deleted, and the sweep is a hook's",
	},
	{
		Code: CodeNoTeardown, State: Held, Topic: AboutWorktree,
		Meaning: "It needs a teardown, and the sweep is that of a Go program that runs none",
	},
	{
		Code: CodeTeardown, State: Held, Topic: AboutWorktree, Discardable: true,
		Meaning: "Its teardown failed. `discard` runs the teardown again",
	},
	{
		Code: CodeMerging, State: Held, Topic: AboutProgress, Discardable: true,
		Meaning: "A train is merging it",
	},
	{
		Code: CodeTrain, State: Held, Topic: AboutProgress, Discardable: true,
		Meaning: "It runs a train, or waits in one",
	},
	{
		Code: CodeStopped, State: Held, Topic: AboutProgress, Discardable: true,
		Meaning: "`down` stopped its agent",
	},
	{
		Code: CodeUsageLimit, State: Held, Topic: AboutProgress, Discardable: true,
		Meaning: "A usage limit halted its agent",
	},
	{
		Code: CodeReady, State: Held, Topic: AboutProgress, Discardable: true,
		Meaning: "It is ready to merge",
	},
	{
		Code: CodePlanning, State: Held, Topic: AboutProgress, Discardable: true,
		Meaning: "It is in a plan gate",
	},
	{
		Code: CodeOtherClone, State: Held, Topic: AboutLease,
		Meaning: "Only its own clone reaps it",
	},
	{
		Code: CodeUnreadable, State: Held, Topic: AboutLease,
		Meaning: "One of its records is corrupt or too new",
	},
	{
		Code: CodeFailed, State: Held, Topic: AboutLease,
		Meaning: "A check could not be made",
	},
}

// Codes describes every hold that git-shepherd gives.
func Codes() []CodeInfo { return slices.Clone(codes) }

// Info describes a code. A code of the caller's own gives the state Held, and has no topic or meaning.
func (c Code) Info() CodeInfo {
	if row := c.row(); row < len(codes) {
		return codes[row]
	}
	return CodeInfo{Code: c, State: Held}
}

// row returns a code's place in the table. Other codes come after all of those.
func (c Code) row() int {
	for i := range codes {
		if codes[i].Code == c {
			return i
		}
	}
	return len(codes)
}

func compareCodes(a, b Hold) int {
	return cmp.Or(a.Code.row()-b.Code.row(), cmp.Compare(a.Code, b.Code))
}

// statesInOrder lists the states, each before those that it outranks.
var statesInOrder = []State{Live, Grace, Held, Reapable}

func compareStates(a, b Hold) int {
	return slices.Index(statesInOrder, a.Code.Info().State) - slices.Index(statesInOrder, b.Code.Info().State)
}

func stateOf(holds []Hold) State {
	if len(holds) == 0 {
		return Reapable
	}
	return slices.MinFunc(holds, compareStates).Code.Info().State
}

// despiteDiscard returns the holds that Discard does not override.
func despiteDiscard(holds []Hold) []Hold {
	return slices.DeleteFunc(holds, func(hold Hold) bool {
		//safety:true discard overrides only what can be saved
		return hold.Code.Info().Discardable
	})
}

func hasCode(holds []Hold, code Code) bool {
	return slices.ContainsFunc(holds, func(hold Hold) bool { return hold.Code == code })
}

func failedCheck(what string, err error) Hold {
	return Hold{
		Code:   CodeFailed,
		Detail: fmt.Sprintf("cannot check %s: %v", what, err),
		Remedy: "mend that, and run it again",
	}
}
