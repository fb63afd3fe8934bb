package sweep

import (
	"time"

	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// State is what a sweep makes of an entry. Only Reapable permits removal.
type State string

// An entry has the first of these states that applies.
const (
	Live     State = "live"
	Grace    State = "grace"
	Held     State = "held"
	Reapable State = "reapable"
)

// Hold is one reason to keep an entry.
type Hold struct {
	Code   Code
	Detail string // the reason, in plain words
	Remedy string // what the user can do about it
}

// Entry is a session, or a branch that is no session's.
type Entry struct {
	// Session is nil for a plain branch.
	Session *ledger.Session
	// Branch is the one that a session's worktree is on, or else its lease names.
	Branch string
	// Tip is empty if the branch does not exist.
	Tip string
	// Worktree is the session's worktree, or empty.
	Worktree string
	// FolderMissing marks a worktree whose folder was deleted or moved without git, or is on an absent drive.
	FolderMissing bool

	State State
	Holds []Hold

	// Base and BaseTip are what Landed was judged against.
	Base    string
	BaseTip string
	// Landed is the verdict on Tip or, for a session with no branch, on its worktree's detached HEAD.
	Landed landed.Result
	// Request is the number of its pull request, where the repository knows that, or 0.
	Request int
	// Unpushed counts the commits that are neither on a remote nor in the base.
	Unpushed int
	// Empty marks a session that is still at its start point, or has only followed its base.
	Empty bool
	// Dirty marks a session whose worktree was seen to have changes or untracked files.
	Dirty bool
	// Released marks a session that was released, and has not moved since.
	Released bool
	// Stale marks unlanded work that is older than Policy.OlderThan. It goes as Discard would take it.
	Stale bool
	// Active is the last sign of work.
	Active time.Time
}

// Name returns a session's ID, or a plain branch's name.
func (e Entry) Name() string {
	if e.Session != nil {
		return e.Session.ID
	}
	return e.Branch
}

// Has reports whether the entry has a hold with the code.
func (e Entry) Has(code Code) bool { return hasCode(e.Holds, code) }

// Unlanded reports that a judged entry has no work that reached its base.
func (e Entry) Unlanded() bool { return e.Empty || !e.Landed.Verdict.Proved() }

// Unleased reports a worktree that the plan counts as a session, though no lease has been written for it.
func (e Entry) Unleased() bool { return e.Session != nil && e.Session.Ref == "" }

func (e Entry) foreign() bool { return e.Session != nil && e.Session.Foreign }

// Plan is the state of every session and branch. Reap removes the Reapable ones.
type Plan struct {
	// Base is the repository's base, as a person would name it.
	Base    string
	Entries []Entry
	// Unadopted lists the linked worktrees that no lease names.
	Unadopted []Worktree
	// MoreWithHistory counts the further entries that Policy.History would reap.
	MoreWithHistory int
	// Warnings name the settings that protect other branches than their writer probably meant,
	// and the configured bases that are not here.
	Warnings []error
}

// Worktree is a linked worktree.
type Worktree struct {
	Path   string
	Branch string // empty when detached
}
