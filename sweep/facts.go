package sweep

import (
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// facts is all that a plan depends on.
type facts struct {
	now       time.Time
	config    *git.Config
	refs      git.Refs
	worktrees []git.Worktree
	sessions  []ledger.Session
	runs      []ledger.Run
	// pushed has the commits that the pre-push hook saw.
	pushed map[string]bool

	// carried has the commits that lie under a carrier, and are in no base.
	carried map[string]carriage

	// base is where new work starts, and moreBases are the other places where it may land.
	base      git.Base
	moreBases []git.Base
	// baseWarnings tell of the bases that are not here.
	baseWarnings []error
	protected    protection
	subjects     []*subject
}

// subject is the facts about one entry.
type subject struct {
	Entry
	// considered is false for what the caller did not name: it is kept, and not looked into.
	considered bool
	// named is true if the caller gave names, and this entry's is among them.
	named bool
	// adopting marks a session that a pattern adopts, and whose lease is not written yet.
	adopting bool
	// onlyIfRemoved marks an adoption by Policy.Clean, which leaves a worktree that stays as it found it.
	onlyIfRemoved bool

	// tree is the session's worktree, or nil.
	tree     *git.Worktree
	local    ledger.Local
	holder   proc.State
	contents contents
	reflog   []git.ReflogEntry // of the branch
	headLog  []git.ReflogEntry // of the worktree
	// inherited marks an empty session whose commits another branch has.
	inherited bool
	// head is the verdict on a detached HEAD that the branch does not reach.
	head landed.Result
	// unprovedHead marks a detached HEAD that has no proof, and that the branch does not reach.
	unprovedHead bool
	// moved is when the branch or the worktree's HEAD last changed.
	moved time.Time

	// found lists the holds that looking at records, processes and files turned up.
	found []Hold
	// ruleHolds lists the holds that the rules gave.
	ruleHolds []Hold
}

// linked reports that the session has a worktree that may be removed.
func (sub *subject) linked() bool {
	if sub.tree == nil {
		return false
	}
	//safety:true the main checkout never goes
	return !sub.tree.Main
}

func (sub *subject) isSession() bool { return sub.Session != nil }

// filter returns the items that keep accepts.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func entriesOf(subjects []*subject) []Entry {
	entries := make([]Entry, len(subjects))
	for i, sub := range subjects {
		entries[i] = sub.Entry
	}
	return entries
}

// consider marks the subjects that have the names or, with no names, all of them.
func (f *facts) consider(names []string) error {
	for _, sub := range f.subjects {
		sub.considered = len(names) == 0
	}
	entries := entriesOf(f.subjects)
	for _, name := range names {
		i, err := indexOf(entries, name)
		if err != nil {
			return err
		}
		f.subjects[i].considered = true
		f.subjects[i].named = true
	}
	return nil
}

// judged lists the subjects that must be looked into.
func (f *facts) judged() []*subject {
	return filter(f.subjects, func(sub *subject) bool { return sub.considered && !sub.foreign() })
}

func (f *facts) allBases() []git.Base { return append([]git.Base{f.base}, f.moreBases...) }

// hasOwnBase reports a session that began on another base, and is judged against that alone.
func (sub *subject) hasOwnBase(policy Policy) bool {
	return sub.isSession() && sub.Session.BasePinned && len(policy.baseNames()) == 0
}

// basesOf returns where a subject's work may land.
func (f *facts) basesOf(sub *subject, policy Policy) []git.Base {
	if sub.hasOwnBase(policy) {
		return []git.Base{git.PinnedBase(f.config, f.refs, sub.Session.Base, f.base)}
	}
	return f.allBases()
}

// baseOf returns the base that gave a subject its verdict.
func (f *facts) baseOf(sub *subject, policy Policy) git.Base {
	return git.BaseWithID(f.basesOf(sub, policy), sub.BaseTip)
}

// unadopted lists the linked worktrees that are no session's.
func (f *facts) unadopted() []git.Worktree {
	leased := map[string]bool{}
	for _, sub := range f.subjects {
		leased[sub.Worktree] = true
	}
	return slices.DeleteFunc(slices.Clone(f.worktrees), func(tree git.Worktree) bool {
		return tree.Main || leased[tree.Path]
	})
}
