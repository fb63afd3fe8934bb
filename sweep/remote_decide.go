package sweep

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// decide is the plan for a remote: a pure function from facts to each branch's holds.
func (f *remoteFacts) decide(policy Policy) decision {
	policy.Grace = max(policy.Grace, f.limits.grace)
	leases := f.leasesByBranch(policy)
	holds := make(decision, len(f.branches))
	for i, branch := range f.branches {
		holds[i] = slices.Concat(
			leasedHolds(branch, leases),
			f.landedLatelyHolds(branch, policy),
			f.remoteProtectedHolds(branch),
			openRequestHolds(branch),
			f.remoteCommitHolds(branch, policy),
			f.stillWantedHolds(branch),
			branch.found,
			branch.ruleHolds,
			f.limits.patternHolds(branch),
		)
	}
	f.holdPastTheLimit(holds)
	return holds
}

func leasedHolds(branch *remoteBranch, leases map[string]ledger.Session) []Hold {
	session, leased := leases[branch.Branch]
	//safety:true a remote's leased branch stays
	if !leased {
		return nil
	}
	hold := Hold{
		Code:   CodeRemoteLease,
		Detail: fmt.Sprintf("leased by session %s, of %s", session.ID, session.Owner()),
		Remedy: "release that session, and sync",
	}
	if session.Err != nil {
		hold.Detail = session.Err.Error()
		hold.Remedy = "upgrade git-shepherd, or delete that ref on the remote"
	}
	return []Hold{hold}
}

// landedAt is the later of when the branch was last changed and when it landed.
func (e Entry) landedAt() time.Time { return latest(e.Landed.TipTime, e.Landed.WitnessTime) }

func (f *remoteFacts) landedLatelyHolds(branch *remoteBranch, policy Policy) []Hold {
	//safety:false a remote's young branch stays
	young := f.now.Sub(branch.landedAt()) < policy.Grace
	if !young || branch.protected || !branch.Landed.Verdict.Proved() {
		return nil
	}
	return []Hold{{
		Code:   CodeGrace,
		Detail: "landed lately; " + graceLeft(branch.landedAt(), f.now, policy.Grace),
		Remedy: "wait, or pass a shorter --grace",
	}}
}

func (f *remoteFacts) remoteProtectedHolds(branch *remoteBranch) []Hold {
	holds := f.protected.holds(branch.Branch)
	for i, hold := range holds {
		// That remedy is for a local branch.
		if strings.Contains(hold.Remedy, "`git branch") {
			holds[i].Remedy = "to remove it, delete it by hand"
		}
	}
	return holds
}

func openRequestHolds(branch *remoteBranch) []Hold {
	var holds []Hold
	//safety:false the head of an open request stays
	if len(branch.openFrom) > 0 {
		request := branch.openFrom[0]
		holds = append(holds, Hold{
			Code:   CodeOpenRequest,
			Detail: request.inWords() + " is open from it, into " + request.Base,
			Remedy: "merge or close that request",
		})
	}
	//safety:false the base of an open request stays
	if len(branch.openInto) > 0 {
		holds = append(holds, Hold{
			Code:   CodeOpenRequest,
			Detail: branch.openInto[0].inWords() + " is open into it",
			Remedy: "merge, close or re-target that request",
		})
	}
	//safety:false a tip that heads an unproved request stays
	if branch.doubt != "" {
		holds = append(holds, Hold{
			Code:   CodeUnprovedRequest,
			Detail: branch.doubt,
			Remedy: "set shepherd.forge, so that the forge can say what is open; or delete it by hand",
		})
	}
	return holds
}

// inWords names a request, as in "ada's draft #12".
func (r Request) inWords() string {
	words := fmt.Sprintf("#%d", r.Number)
	if r.Draft {
		words = "draft " + words
	}
	if r.Author != "" {
		words = r.Author + "'s " + words
	}
	return words
}

func (f *remoteFacts) remoteCommitHolds(branch *remoteBranch, policy Policy) []Hold {
	verdict := branch.Landed.Verdict
	//safety:false a remote's marker stays
	isMarker := branch.onMainline() && !branch.fastForwarded
	switch {
	case isMarker && !branch.protected:
		return []Hold{{
			Code:   CodeMainline,
			Detail: "it marks a commit on the first-parent line of " + branch.Base,
			Remedy: "if it marks nothing, delete it by hand",
		}}
	//safety:true a remote's unlanded branch stays
	case verdict >= policy.leastVerdict():
		return nil
	}
	hold := verdictHold(branch.subject)
	hold.Remedy = "merge it, or delete it by hand"
	if verdict == landed.ChangedSince {
		hold.Remedy = "the base's history has its content: " + f.reapCommand("--history")
	}
	return []Hold{hold}
}

// stillWantedHolds keeps a landed branch that people have shown they still use.
func (f *remoteFacts) stillWantedHolds(branch *remoteBranch) []Hold {
	var holds []Hold
	nameIt := "name it: " + f.reapCommand(quote(branch.Branch))
	//safety:false a remote's stack stays
	if branch.builtOnBy != "" {
		holds = append(holds, Hold{
			Code:   CodeStacked,
			Detail: branch.builtOnBy + " is stacked on it, and has not landed",
			Remedy: "rebase that work on " + branch.Base,
		})
	}
	//safety:false a branch that is merged again and again stays
	if branch.timesMerged > 0 && !branch.named {
		holds = append(holds, Hold{
			Code:   CodeLongLived,
			Detail: fmt.Sprintf("it has been merged into %s %d times", branch.Base, branch.timesMerged),
			Remedy: "if it is finished, " + nameIt,
		})
	}
	//safety:false a branch that was put back stays
	if branch.putBackAfter != "" && !branch.named {
		holds = append(holds, Hold{
			Code:   CodeRestored,
			Detail: "someone put it back after the run " + branch.putBackAfter,
			Remedy: "to reap it again, " + nameIt,
		})
	}
	return holds
}

func (f *remoteFacts) reapCommand(more string) string {
	return "`git shepherd reap --remote " + quote(f.remote.Name) + " " + more + "`"
}

func (l remoteLimits) patternHolds(branch *remoteBranch) []Hold {
	for _, list := range l.only {
		_, matches := firstMatch(list.patterns, branch.Branch)
		//safety:false only the allowed patterns go
		if !matches && !branch.protected {
			return []Hold{{
				Code:   CodeNotAllowed,
				Detail: "it does not match " + list.source,
				Remedy: "add a pattern for it there",
			}}
		}
	}
	return nil
}

// holdPastTheLimit lets the branches go that landed longest ago, and holds the rest for a later sweep.
func (f *remoteFacts) holdPastTheLimit(holds decision) {
	var going []int
	for i, branch := range f.branches {
		if branch.considered && len(holds[i]) == 0 {
			going = append(going, i)
		}
	}
	//safety:true no more go than the limit
	if f.limits.most == nil || len(going) <= *f.limits.most {
		return
	}
	slices.SortStableFunc(going, func(a, b int) int {
		return f.branches[a].landedAt().Compare(f.branches[b].landedAt())
	})
	for _, i := range going[max(*f.limits.most, 0):] {
		holds[i] = []Hold{{
			Code:   CodeOverLimit,
			Detail: fmt.Sprintf("%s allows %d a sweep", f.limits.mostSource, *f.limits.most),
			Remedy: "sweep again, or raise the limit",
		}}
	}
}
