package sweep

import (
	"fmt"
)

// Code names a kind of hold. Codes are stable; later releases may add more.
type Code string

// These make an entry Live.
const (
	CodeHolder      Code = "holder"       // the lease's holder runs
	CodeProcess     Code = "process"      // a process works in the worktree
	CodeRemoteLease Code = "remote-lease" // a lease whose holder cannot be seen from here is recent
)

// CodeGrace puts an entry in Grace.
const CodeGrace Code = "grace"

// These hold an entry for what it is.
const (
	CodeProtected  Code = "protected"   // the default branch, a base, or protected by a setting
	CodeOtherClone Code = "other-clone" // only its own clone reaps it
	CodeUnreadable Code = "unreadable"  // its record is corrupt or too new
	CodeRestored   Code = "restored"    // undo brought it back
	CodeLeased     Code = "leased"      // a kept lease names the branch
	CodeCheckedOut Code = "checked-out" // a kept worktree uses the branch
	CodeUpstream   Code = "upstream"    // a kept branch has it as its upstream
	CodeStacked    Code = "stacked"     // a kept branch on the remote is built on it
	CodeMainline   Code = "mainline"    // on a remote, it marks a commit of the base's first-parent line
	CodeFailed     Code = "check-failed"
)

// These hold an entry for its commits.
const (
	CodeUnknown      Code = "unknown"
	CodeReverted     Code = "reverted"
	CodeChangedSince Code = "changed-since"
	CodeNotLanded    Code = "not-landed"
	CodeUnpushed     Code = "unpushed"    // its commits are on no remote
	CodeOnlyPushed   Code = "only-pushed" // a remote has its commits, but they have not landed
	CodeNoCommits    Code = "no-commits"  // an unattended sweep leaves a branch that never had one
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
)

func stateOf(holds []Hold) State {
	state := Reapable
	for _, hold := range holds {
		switch {
		case hold.Code == CodeHolder || hold.Code == CodeProcess || hold.Code == CodeRemoteLease:
			return Live
		case hold.Code == CodeGrace:
			state = Grace
		case state == Reapable:
			state = Held
		}
	}
	return state
}

// discardable reports that Discard may override a hold: the trash can take all that it stands for.
func (c Code) discardable() bool {
	switch c {
	case CodeGrace, CodeRestored, CodeUnknown, CodeReverted, CodeChangedSince, CodeNotLanded, CodeUnpushed,
		CodeOnlyPushed, CodeNoCommits, CodeChanges, CodeUntracked, CodeDetached, CodeHalfMade:
		return true
	}
	return false
}

func failedCheck(what string, err error) Hold {
	return Hold{CodeFailed, fmt.Sprintf("cannot check %s: %v", what, err), "mend that, and run it again"}
}
