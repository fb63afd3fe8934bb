package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

func (sub *subject) isAncestor() bool { return sub.Landed.Proof == landed.ByAncestor }

// neverCommitted reports that a branch in the base's history only ever pointed at others' commits.
func (f *facts) neverCommitted(sub *subject, policy Policy) bool {
	if !sub.isAncestor() {
		return false
	}
	mergedByCommit := sub.Landed.Witness != sub.Tip && f.oncePushed(sub)
	// Where requests land by a fast-forward, only the deleted remote branch tells of the merge.
	mergedByFastForward := policy.Clean && f.ownUpstreamIsGone(sub.Branch)
	merged := mergedByCommit || mergedByFastForward
	return !merged && !slices.ContainsFunc(sub.reflog, git.ReflogEntry.MadeCommit)
}

// commitHolds is the table that says when a branch's commits are safe.
func (f *facts) commitHolds(sub *subject, policy Policy) []Hold {
	verdict := sub.Landed.Verdict
	countsAsLanded := verdict >= policy.leastVerdict()
	//safety:true unpushed commits are held
	onRemote := sub.Unpushed == 0
	switch {
	case sub.Tip == "", sub.isAncestor():
		return nil
	//safety:false unknown is held, pushed or not
	case verdict == landed.Unknown:
		return []Hold{verdictHold(sub)}
	//safety:false reverted is held, pushed or not
	case verdict == landed.Reverted:
		return []Hold{verdictHold(sub)}
	// An empty session has no work of its own, and what it began with is safe elsewhere.
	case sub.Empty && (sub.inherited || verdict.Proved()):
		return nil
	case onRemote && (countsAsLanded || policy.pushedIsEnough(sub)):
		return nil
	case onRemote && verdict == landed.NotLanded:
		return []Hold{onlyPushedHold(sub)}
	case verdict == landed.NotLanded:
		return f.unlandedHolds(sub)
	}

	var holds []Hold
	if !countsAsLanded {
		holds = append(holds, verdictHold(sub))
	}
	//safety:false never pushed needs a flag
	if !onRemote && !f.oncePushed(sub) && !policy.IncludeUnpushed && !policy.Clean {
		holds = append(holds, Hold{
			Code:   CodeUnpushed,
			Detail: sub.Base + " has had its content, but it was never pushed",
			Remedy: "if that is no coincidence, `git shepherd clean` or `git shepherd reap --include-unpushed`",
		})
	}
	return holds
}

// pushedIsEnough reports that a subject may go because a remote has its commits, landed or not.
func (p Policy) pushedIsEnough(sub *subject) bool {
	//safety:false a hook leaves what is only pushed
	if p.Unattended {
		return false
	}
	//safety:false clean leaves what is only pushed
	if p.Clean {
		return false
	}
	//safety:true only pushed needs a flag
	return sub.isSession() || p.IncludePushed
}

func onlyPushedHold(sub *subject) Hold {
	reap := "`git shepherd reap --include-pushed " + quote(sub.Branch) + "`"
	if sub.isSession() {
		reap = "`git shepherd reap " + sub.Name() + "`"
	}
	return Hold{
		Code:   CodeOnlyPushed,
		Detail: "pushed, but not in " + sub.Base,
		Remedy: "merge it; or, if the remote's copy is enough, " + reap,
	}
}

// unlandedHolds keeps commits that are neither in the base nor on a remote.
// It advises a push or a merge only for work that no remote has finished with.
func (f *facts) unlandedHolds(sub *subject) []Hold {
	remote := cmp.Or(f.config.UsualRemote(), "origin")
	unpushed := Hold{
		Code:   CodeUnpushed,
		Detail: count(sub.Unpushed, "commit") + " on no remote, and not in " + sub.Base,
		Remedy: "push it with `git push -u " + quote(remote) + " " + quote(pushRefspec(sub.Branch)) + "`",
	}
	notLanded := verdictHold(sub)
	discard := "`git shepherd discard " + quote(sub.Name()) + "`"
	switch request := f.config.TrackedRequest(sub.Branch); {
	case len(f.config.Remotes()) == 0:
		unpushed.Remedy = "merge it; this repository has no remote"
	case request != 0:
		unpushed.Detail = fmt.Sprintf("it is a checkout of request #%d, which is not in %s", request, sub.Base)
		unpushed.Remedy = "once that is merged, `git shepherd clean`"
		notLanded.Remedy = "if you are done with it, " + discard
	case f.carried[sub.Landed.Tip].request != 0 && !f.seesRemoteCopy(sub):
		unpushed.Detail = fmt.Sprintf("request #%d has it, but it is not in %s", f.requestOf(sub), sub.Base)
		unpushed.Remedy = "if that is open, merge it; otherwise take what you still want to a new branch"
		notLanded.Remedy = "if " + sub.Base + " has all that you want of it, " + discard
	case f.deletedFromRemote(sub):
		unpushed.Detail = "its remote branch is gone; " + unpushed.Detail
		unpushed.Remedy = "take what you still want to a new branch, unless `git shepherd clean` finds it merged"
		notLanded.Remedy = "if " + sub.Base + " has all that you want of it, " + discard
	}
	return []Hold{unpushed, notLanded}
}

// pushRefspec tells git push to send a branch to the one of the same name. Without a destination,
// push.default could choose another, such as main. Git would read a leading + as "force".
func pushRefspec(branch string) string {
	full := git.Heads + branch
	if strings.HasPrefix(branch, "+") || strings.HasPrefix(branch, "-") {
		return full + ":" + full
	}
	return branch + ":" + full
}

// verdictHold explains a verdict that is not good enough.
func verdictHold(sub *subject) Hold {
	discard := "`git shepherd discard " + quote(sub.Name()) + "`"
	result := sub.Landed
	switch result.Verdict {
	case landed.ChangedSince:
		if result.Proof == landed.ByCarried {
			return carriedHold(result)
		}
		return Hold{
			Code:   CodeChangedSince,
			Detail: "landed, but " + sub.Base + " has since changed " + some(result.Differing),
			Remedy: "the base's history has its content: `git shepherd clean` or `git shepherd reap --history`",
		}
	case landed.Reverted:
		return Hold{
			Code:   CodeReverted,
			Detail: "landed, but " + git.Short(result.RevertedBy) + " took it back",
			Remedy: "land it again, or give it up with " + discard,
		}
	case landed.NotLanded:
		return Hold{
			Code:   CodeNotLanded,
			Detail: "its changes are not in " + sub.Base,
			Remedy: "merge it, or give it up with " + discard,
		}
	default:
		return Hold{
			Code:   CodeUnknown,
			Detail: "cannot be judged: " + result.Reason,
			Remedy: "mend that, or give it up with " + discard,
		}
	}
}

// carriedHold does not say that the base has had the tip's content: the added commits may have dropped some.
func carriedHold(result landed.Result) Hold {
	added := "`git diff " + git.Short(result.Tip) + " " + git.Short(result.From) + "`"
	return Hold{
		Code:   CodeChangedSince,
		Detail: "landed with commits that were added to it elsewhere",
		Remedy: added + " shows them; then `git shepherd clean` or `git shepherd reap --history`",
	}
}
