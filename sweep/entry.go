package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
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
	Landed  landed.Result
	// Unpushed counts the commits that are neither on a remote nor in the base.
	Unpushed int
	// Empty marks a session that is still at its start point, or has only followed its base.
	Empty bool
	// Released marks a session that was released, and has not moved since.
	Released bool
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
func (e Entry) Has(code Code) bool {
	return slices.ContainsFunc(e.Holds, func(h Hold) bool { return h.Code == code })
}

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
}

// Worktree is a linked worktree.
type Worktree struct {
	Path   string
	Branch string // empty when detached
}

// ErrUnknownName is returned for a name that is no session's ID, name or branch, and no branch.
var ErrUnknownName = errors.New("no session or branch is named")

// Find returns the entry that a session's ID or name, or a branch's name, stands
// for. This clone's entries come before those of other clones.
func Find(entries []Entry, name string) (Entry, error) {
	i, err := find(len(entries), func(i int) *Entry { return &entries[i] }, name)
	if err != nil {
		return Entry{}, err
	}
	return entries[i], nil
}

func find(n int, at func(int) *Entry, name string) (int, error) {
	branch := strings.TrimPrefix(name, git.Heads)
	for _, foreign := range []bool{false, true} {
		var found []int
		var names []string
		for i := range n {
			e := at(i)
			if name == "" || e.foreign() != foreign {
				continue
			}
			if e.Branch == branch || e.Session != nil && (e.Session.ID == name || e.Session.Name == name || e.Session.FullID() == name) {
				found = append(found, i)
				names = append(names, uniqueName(e))
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return 0, fmt.Errorf("%q could mean %s; use one of those", name, strings.Join(names, " or "))
		}
	}
	return 0, fmt.Errorf("%w %q; see `git shepherd list`", ErrUnknownName, name)
}

func uniqueName(e *Entry) string {
	if e.Session != nil {
		return e.Session.FullID()
	}
	return git.Heads + e.Branch
}
