package sweep

import (
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// need is a branch that something kept depends on, and the hold that says so.
type need struct {
	branch string
	hold   Hold
}

// holdNeededBranches holds every branch that something kept depends on. That
// branch is then kept itself, so what it depends on is held in turn.
func (f *facts) holdNeededBranches(holds decision, policy Policy) {
	byBranch := map[string][]int{}
	var kept []*subject // those whose needs are still to be met
	for i, sub := range f.subjects {
		if sub.considered && !sub.foreign() && sub.Tip != "" {
			byBranch[sub.Branch] = append(byBranch[sub.Branch], i)
		}
		if !sub.considered || len(holds[i]) > 0 {
			kept = append(kept, sub)
		}
	}
	meet := func(needs []need, of *subject) {
		for _, need := range needs {
			for _, i := range byBranch[need.branch] {
				if f.subjects[i] == of || hasCode(holds[i], need.hold.Code) {
					continue
				}
				wasReapable := len(holds[i]) == 0
				holds[i] = append(holds[i], need.hold)
				if wasReapable {
					kept = append(kept, f.subjects[i])
				}
			}
		}
	}

	meet(f.standingNeeds(), nil)
	for len(kept) > 0 {
		sub := kept[0]
		kept = kept[1:]
		meet(f.needsOf(sub, policy), sub)
	}
}

// standingNeeds lists the branches that are needed whatever the sweep removes.
func (f *facts) standingNeeds() []need {
	var needs []need
	// A session's own base outlasts it: the proof that lets the session go rests on that branch.
	for _, session := range f.sessions {
		//safety:false a session's base is held
		if session.BasePinned && !session.Foreign {
			needs = append(needs, need{
				branch: git.BaseAt(f.config, f.refs, session.Base).Branch,
				hold: Hold{
					Code:   CodeUpstream,
					Detail: "it is the base of session " + session.ID,
					Remedy: "reap that session first, with its worktree on another branch",
				},
			})
		}
	}
	unadopted := f.unadopted()
	for _, tree := range f.worktrees {
		//safety:false a checked-out branch is held
		if tree.Main || slices.Contains(unadopted, tree) {
			needs = append(needs, worktreeNeeds(tree, !tree.Main)...)
		}
	}
	return needs
}

// needsOf lists the branches that a subject depends on while it is kept.
func (f *facts) needsOf(sub *subject, policy Policy) []need {
	var needs []need
	if sub.isSession() && (!sub.foreign() || LiveElsewhere(*sub.Session, f.now, policy.Grace)) {
		needs = append(needs, need{
			branch: sub.Branch,
			hold: Hold{
				Code:   CodeLeased,
				Detail: fmt.Sprintf("the lease of session %s, of %s, names it", sub.Session.ID, sub.Session.Owner()),
				Remedy: "finish that session first",
			},
		})
	}
	if sub.linked() {
		needs = append(needs, worktreeNeeds(*sub.tree, false)...)
	}
	remote, upstream := f.config.Upstream(sub.Branch)
	//safety:false an upstream is held
	if remote == "." && !sub.foreign() {
		needs = append(needs, need{
			branch: upstream,
			hold: Hold{
				Code:   CodeUpstream,
				Detail: "it is the upstream of " + sub.Branch,
				Remedy: "finish that branch, or `git branch --unset-upstream " + quote(sub.Branch) + "`",
			},
		})
	}
	return needs
}

// worktreeNeeds lists the branches that a worktree has checked out, or is rebasing or bisecting.
func worktreeNeeds(tree git.Worktree, adoptable bool) []need {
	hold := Hold{
		Code:   CodeCheckedOut,
		Detail: "checked out in " + tree.Path,
		Remedy: "switch that worktree to another branch",
	}
	if adoptable {
		hold.Remedy += ", or let it be swept too: `git shepherd adopt " + quote(tree.Path) + "`"
	}
	var needs []need
	for _, branch := range tree.Branches() {
		needs = append(needs, need{branch: branch, hold: hold})
	}
	return needs
}
