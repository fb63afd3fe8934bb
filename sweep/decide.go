package sweep

import (
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/ledger"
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
			holds[i] = append(despiteStaleness(holds[i]), sub.extra...)
		default:
			holds[i] = append(holds[i], sub.extra...)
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

// headHolds judges a detached HEAD like a branch. One that has no proof and is on no branch
// has a hold from its worktree already.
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

// leaseHolds keeps a session whose holder runs, or may only have crashed.
func (f *facts) leaseHolds(sub *subject, policy Policy) []Hold {
	session := sub.Session
	//safety:false an unreadable lease holds
	if session.Err != nil {
		return []Hold{unreadableHold(*session)}
	}
	holder := session.Holder
	release := "when it is finished, `git shepherd release " + session.ID + "`"
	// A time in the future is recent too.
	//safety:false a session has a grace
	inGrace := !sub.Released && f.now.Sub(sub.Active) < policy.Grace
	switch {
	//safety:false a running holder is live
	case holder != nil && sub.holder == proc.Running:
		return []Hold{{
			Code:   CodeHolder,
			Detail: fmt.Sprintf("its holder, pid %d, is running", holder.PID),
			Remedy: "wait for it to end",
		}}
	//safety:false an unseen holder is live
	case holder != nil && sub.holder == proc.Unknown && inGrace:
		return []Hold{{
			Code:   CodeRemoteLease,
			Detail: fmt.Sprintf("its holder, pid %d on %s, cannot be seen from here", holder.PID, holder.Host),
			Remedy: release,
		}}
	case inGrace && !policy.waivesGrace(sub):
		why := "not released; "
		if session.Released != nil {
			why = "it has moved since its release; "
		}
		return []Hold{{Code: CodeGrace, Detail: why + graceLeft(sub.Active, f.now, policy.Grace), Remedy: release}}
	}
	return nil
}

// waivesGrace reports that a person is asked, and that the session's work is proved to have landed.
func (p Policy) waivesGrace(sub *subject) bool {
	//safety:true only clean waives the grace, and only for landed work
	return p.Clean && !p.Unattended && !sub.Unlanded()
}

func unreadableHold(session ledger.Session) Hold {
	return Hold{
		Code:   CodeUnreadable,
		Detail: session.Err.Error(),
		Remedy: "upgrade git-shepherd; or, to drop the lease and keep its work, " +
			"`git update-ref -d " + quote(session.Ref) + "`",
	}
}

// LiveElsewhere reports whether another clone's lease still counts as live: it
// is neither released nor silent for the grace. One that cannot be read counts.
func LiveElsewhere(session ledger.Session, now time.Time, grace time.Duration) bool {
	recent := session.Released == nil && now.Sub(session.Renewed) < grace
	//safety:false another clone's lease is live
	return session.Foreign && (session.Err != nil || recent)
}

// foreignHolds keeps another clone's session, which is never reaped here.
func foreignHolds(session ledger.Session, now time.Time, grace time.Duration) []Hold {
	if session.Err != nil {
		return []Hold{unreadableHold(session)}
	}
	var holds []Hold
	if LiveElsewhere(session, now, grace) {
		holds = append(holds, Hold{
			Code:   CodeRemoteLease,
			Detail: "leased by " + session.Owner(),
			Remedy: "release it there, or `git shepherd release --force " + session.ID + "`",
		})
	}
	return append(holds, Hold{
		Code:   CodeOtherClone,
		Detail: "it belongs to " + session.Owner(),
		Remedy: "reap it there; here it expires by itself",
	})
}
