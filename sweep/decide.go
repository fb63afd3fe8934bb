package sweep

import (
	"slices"
	"time"
)

// action is the kind of a sweep, as its trash record names it.
type action string

const (
	reaping    action = "reap"
	discarding action = "discard"
)

// decision has a list of holds for each of the facts' subjects, in their order.
type decision [][]Hold

// decide is the plan: a pure function from facts to each subject's holds.
func (f *facts) decide(policy Policy, act action) decision {
	restored := restoredItems(f.runs)
	holds := make(decision, len(f.subjects))
	for i, sub := range f.subjects {
		switch {
		case sub.foreign():
			holds[i] = foreignHolds(*sub.Session, f.now, policy.Grace)
		case sub.considered:
			holds[i] = f.ownHolds(sub, policy, restored)
		}
		switch {
		case act == discarding:
			holds[i] = despiteDiscard(holds[i])
		case sub.Stale:
			holds[i] = append(despiteStaleness(holds[i]), sub.ruleHolds...)
		default:
			holds[i] = append(holds[i], sub.ruleHolds...)
		}
	}
	f.holdNeededBranches(holds, policy)
	for _, list := range holds {
		slices.SortStableFunc(list, compareStates)
	}
	return holds
}

// ownHolds returns the holds of a subject of this clone that depend on no other subject.
func (f *facts) ownHolds(sub *subject, policy Policy, restored restoredSet) []Hold {
	holds := f.protected.holds(sub.Branch)
	protected := len(holds) > 0
	if protected && sub.linked() {
		holds[0].Remedy = "switch the session's worktree to another branch, and it is judged by that"
	}
	switch {
	case sub.isSession():
		holds = slices.Concat(holds, f.leaseHolds(sub, policy), f.headHolds(sub, policy))
		holds = append(holds, emptyWorktreeHolds(sub, policy)...)
	case !protected && f.neverCommitted(sub, policy):
		holds = f.newBranchHolds(sub, policy)
	}
	found := sub.despiteProvedHead(sub.found)
	return slices.Concat(holds, found, f.commitHolds(sub, policy), restoredHolds(restored, sub))
}

// headHolds judges a detached HEAD like a branch. A HEAD that has no proof and is on no
// branch is left out, because detachedHolds has held it already.
func (f *facts) headHolds(sub *subject, policy Policy) []Hold {
	onNoBranch := hasCode(sub.found, CodeDetached)
	//safety:false a hook leaves a pushed HEAD
	if sub.unprovedHead && (policy.Unattended || (policy.Clean && !onNoBranch)) {
		return []Hold{{
			Code:   CodeOnlyPushed,
			Detail: "its detached HEAD is not in " + sub.Base,
			Remedy: "merge it, or `git shepherd reap " + sub.Name() + "`",
		}}
	}
	if !onNoBranch || !sub.head.Verdict.Proved() {
		return nil
	}
	asBranch := subject{Entry: Entry{
		Session:  sub.Session,
		Tip:      sub.head.Tip,
		Base:     sub.Base,
		Landed:   sub.head,
		Unpushed: len(sub.head.Commits),
	}}
	return f.commitHolds(&asBranch, policy)
}

// despiteProvedHead drops the hold for commits that only HEAD reaches, if they are proved. headHolds judges those.
func (sub *subject) despiteProvedHead(holds []Hold) []Hold {
	//safety:false an unproved detached HEAD is held
	if !sub.head.Verdict.Proved() {
		return holds
	}
	return filter(holds, func(hold Hold) bool { return hold.Code != CodeDetached })
}

// emptyWorktreeHolds keeps a hook from another tool's worktree in which nothing was committed.
// It may be a checkout that someone keeps for reference.
func emptyWorktreeHolds(sub *subject, policy Policy) []Hold {
	//safety:false a hook leaves another tool's empty worktree
	if policy.Unattended && sub.onlyIfRemoved && sub.Empty {
		return []Hold{{Code: CodeNoCommits, Detail: "it never had a commit", Remedy: "`git shepherd clean` takes it"}}
	}
	return nil
}

// newBranchHolds keeps a branch that has no commit yet, and so only looks merged.
func (f *facts) newBranchHolds(sub *subject, policy Policy) []Hold {
	switch {
	//safety:false a new branch has a grace
	case f.now.Sub(sub.Active) < policy.Grace:
		return []Hold{{
			Code:   CodeGrace,
			Detail: "new, with no commit yet; " + graceLeft(sub.Active, f.now, policy.Grace),
			Remedy: "wait, or `git shepherd reap --grace 0 " + quote(sub.Branch) + "`",
		}}
	//safety:false a hook leaves a branch with no commit
	case policy.Unattended:
		return []Hold{{Code: CodeNoCommits, Detail: "it never had a commit", Remedy: "`git shepherd reap` takes it"}}
	}
	return nil
}

func graceLeft(since, now time.Time, grace time.Duration) string {
	return roughly(since.Add(grace).Sub(now)) + " of grace left"
}
