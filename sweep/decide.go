package sweep

import (
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// decide is the plan: a pure function from facts to each subject's holds.
func (f *facts) decide(policy Policy, discard bool) [][]Hold {
	restored := restoredItems(f.runs)
	holds := make([][]Hold, len(f.subjects))
	for i, sub := range f.subjects {
		if sub.foreign() {
			holds[i] = foreignHolds(*sub.Session, f.now, policy.Grace)
		} else if sub.considered {
			holds[i] = f.ownHolds(sub, policy, restored)
		}
		if discard {
			holds[i] = slices.DeleteFunc(holds[i], func(h Hold) bool { return h.Code.discardable() })
		} else {
			holds[i] = append(holds[i], sub.extra...)
		}
	}
	f.spreadHolds(holds, policy)
	for _, list := range holds {
		rank := map[State]int{Live: 0, Grace: 1, Held: 2}
		slices.SortStableFunc(list, func(a, b Hold) int { return rank[stateOf([]Hold{a})] - rank[stateOf([]Hold{b})] })
	}
	return holds
}

func (f *facts) ownHolds(sub *subject, policy Policy, restored map[[2]string]bool) []Hold {
	holds := f.protected.holds(sub.Branch)
	switch {
	case sub.Session != nil:
		if len(holds) > 0 && sub.linked() {
			holds[0].Remedy = "switch the session's worktree to another branch, and it is judged by that"
		}
		holds = append(holds, f.leaseHolds(sub, policy)...)
		if sub.looseHead && policy.Unattended {
			holds = append(holds, Hold{CodeOnlyPushed, "its detached HEAD is not in " + sub.Base, "merge it, or `git shepherd reap " + sub.Name() + "`"})
		}
	case len(holds) > 0 || !f.neverCommitted(sub):
	case f.now.Sub(sub.Active) < policy.Grace:
		holds = append(holds, Hold{CodeGrace, "new, with no commit yet; " + graceLeft(sub.Active, f.now, policy.Grace), "wait, or `git shepherd reap --grace 0 " + quote(sub.Branch) + "`"})
	case policy.Unattended:
		holds = append(holds, Hold{CodeNoCommits, "it never had a commit", "`git shepherd reap` takes it"})
	}
	return slices.Concat(holds, sub.found, f.commitHolds(sub, policy), restoredHolds(restored, sub))
}

func graceLeft(since, now time.Time, grace time.Duration) string {
	return roughly(since.Add(grace).Sub(now)) + " of grace left"
}

func (f *facts) leaseHolds(sub *subject, policy Policy) []Hold {
	session := sub.Session
	if session.Err != nil {
		return []Hold{unreadableHold(*session)}
	}
	release := "when it is finished, `git shepherd release " + session.ID + "`"
	// A time in the future is recent too.
	recent := !sub.Released && f.now.Sub(sub.Active) < policy.Grace
	switch {
	case session.Holder != nil && sub.holder == proc.Running:
		return []Hold{{CodeHolder, fmt.Sprintf("its holder, pid %d, is running", session.Holder.PID), "wait for it to end"}}
	case session.Holder != nil && sub.holder == proc.Unknown && recent:
		return []Hold{{CodeRemoteLease, fmt.Sprintf("its holder, pid %d on %s, cannot be seen from here", session.Holder.PID, session.Holder.Host), release}}
	case recent && session.Released != nil:
		return []Hold{{CodeGrace, "it has moved since its release; " + graceLeft(sub.Active, f.now, policy.Grace), release}}
	case recent:
		return []Hold{{CodeGrace, "not released; " + graceLeft(sub.Active, f.now, policy.Grace), release}}
	}
	return nil
}

func unreadableHold(session ledger.Session) Hold {
	return Hold{CodeUnreadable, session.Err.Error(), "upgrade git-shepherd; or, to drop the lease and keep its work, `git update-ref -d " + quote(session.Ref) + "`"}
}

// LiveElsewhere reports whether another clone's lease still counts as live: it
// is neither released nor silent for the grace. One that cannot be read counts.
func LiveElsewhere(session ledger.Session, now time.Time, grace time.Duration) bool {
	return session.Foreign && (session.Err != nil || session.Released == nil && now.Sub(session.Renewed) < grace)
}

func foreignHolds(session ledger.Session, now time.Time, grace time.Duration) []Hold {
	if session.Err != nil {
		return []Hold{unreadableHold(session)}
	}
	other := Hold{CodeOtherClone, "it belongs to a clone on " + session.Host, "reap it there; here it expires by itself"}
	if LiveElsewhere(session, now, grace) {
		return []Hold{{CodeRemoteLease, "leased by a clone on " + session.Host, "release it there, or `git shepherd release --force " + session.ID + "`"}, other}
	}
	return []Hold{other}
}

// spreadHolds holds every branch that something kept depends on.
func (f *facts) spreadHolds(holds [][]Hold, policy Policy) {
	byBranch := map[string][]int{}
	var kept []int
	for i, sub := range f.subjects {
		if !sub.foreign() && sub.Tip != "" {
			byBranch[sub.Branch] = append(byBranch[sub.Branch], i)
		}
		if !sub.considered || len(holds[i]) > 0 {
			kept = append(kept, i)
		}
	}
	hold := func(by int, branch string, reason Hold) {
		for _, i := range byBranch[branch] {
			if i == by || !f.subjects[i].considered || slices.ContainsFunc(holds[i], func(h Hold) bool { return h.Code == reason.Code }) {
				continue
			}
			if holds[i] = append(holds[i], reason); len(holds[i]) == 1 {
				kept = append(kept, i)
			}
		}
	}
	// A session's own base outlasts it: the proof that lets it go rests on that branch.
	for _, session := range f.sessions {
		if session.BasePinned && !session.Foreign {
			hold(-1, git.BaseAt(f.config, f.refs, session.Base).Branch, Hold{CodeUpstream, "it is the base of session " + session.ID, "reap that session first, with its worktree on another branch"})
		}
	}
	unadopted := f.unadopted()
	for _, tree := range f.worktrees {
		if tree.Main || slices.Contains(unadopted, tree) {
			for _, branch := range tree.Branches() {
				hold(-1, branch, checkedOutHold(tree, false))
			}
		}
	}
	for n := 0; n < len(kept); n++ {
		f.eachNeed(f.subjects[kept[n]], policy, func(branch string, reason Hold) { hold(kept[n], branch, reason) })
	}
}

// eachNeed visits the branches that a kept subject depends on.
func (f *facts) eachNeed(sub *subject, policy Policy, visit func(string, Hold)) {
	if session := sub.Session; session != nil && (!session.Foreign || LiveElsewhere(*session, f.now, policy.Grace)) {
		visit(sub.Branch, Hold{CodeLeased, fmt.Sprintf("the lease of session %s, on %s, names it", session.ID, session.Host), "finish that session first"})
	}
	if sub.linked() {
		for _, branch := range sub.tree.Branches() {
			visit(branch, checkedOutHold(*sub.tree, true))
		}
	}
	if remote, upstream := f.config.Upstream(sub.Branch); remote == "." && !sub.foreign() {
		visit(upstream, Hold{CodeUpstream, "it is the upstream of " + sub.Branch, "finish that branch, or `git branch --unset-upstream " + quote(sub.Branch) + "`"})
	}
}

func checkedOutHold(tree git.Worktree, leased bool) Hold {
	remedy := "switch that worktree to another branch"
	if !tree.Main && !leased {
		remedy += ", or let it be swept too: `git shepherd adopt " + quote(tree.Path) + "`"
	}
	return Hold{CodeCheckedOut, "checked out in " + tree.Path, remedy}
}
