package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

func (sub *subject) isAncestor() bool { return sub.Landed.Proof == landed.ByAncestor }

// oncePushed reports that the branch has been on a remote: the pre-push hook saw
// its tip, or its upstream is gone.
func (f *facts) oncePushed(sub *subject) bool {
	if f.pushed[sub.Tip] {
		return true
	}
	remote, name := f.config.Upstream(sub.Branch)
	if remote == "" || remote == "." {
		return false
	}
	// An upstream of another name, such as main, says nothing about the branch itself.
	//safety:true only its own upstream counts
	own := name == sub.Branch
	return own && f.refs.Get(git.Remotes+remote+"/"+name).ID == ""
}

// neverCommitted reports that a branch in the base's history only ever pointed at others' commits.
func (f *facts) neverCommitted(sub *subject) bool {
	mergedByCommit := sub.Landed.Witness != sub.Tip && f.oncePushed(sub)
	return sub.isAncestor() && !mergedByCommit && !slices.ContainsFunc(sub.reflog, git.ReflogEntry.MadeCommit)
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
	case onRemote && (countsAsLanded || policy.pushedIsEnough(sub)):
		return nil
	case onRemote && verdict == landed.NotLanded:
		return []Hold{onlyPushedHold(sub)}
	case verdict == landed.NotLanded:
		return []Hold{f.unpushedHold(sub), verdictHold(sub)}
	}

	var holds []Hold
	if !countsAsLanded {
		holds = append(holds, verdictHold(sub))
	}
	//safety:false never pushed needs a flag
	if !onRemote && !f.oncePushed(sub) && !policy.IncludeUnpushed {
		holds = append(holds, Hold{
			Code:   CodeUnpushed,
			Detail: sub.Base + " has had its content, but it was never pushed",
			Remedy: "if that is no coincidence, `git shepherd reap --include-unpushed`",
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
	//safety:true only pushed needs a flag
	return sub.isSession() || p.IncludePushed
}

func onlyPushedHold(sub *subject) Hold {
	reap := "`git shepherd reap --include-pushed`"
	if sub.isSession() {
		reap = "`git shepherd reap " + sub.Name() + "`"
	}
	return Hold{
		Code:   CodeOnlyPushed,
		Detail: "pushed, but not in " + sub.Base,
		Remedy: "merge it; or, if the remote's copy is enough, " + reap,
	}
}

func (f *facts) unpushedHold(sub *subject) Hold {
	remote := cmp.Or(f.config.UsualRemote(), "origin")
	return Hold{
		Code:   CodeUnpushed,
		Detail: count(sub.Unpushed, "commit") + " on no remote, and not in " + sub.Base,
		Remedy: "push it with `git push -u " + quote(remote) + " " + quote(pushRefspec(sub.Branch)) + "`",
	}
}

// pushRefspec names a branch to git push, which would read a leading + as "force".
func pushRefspec(branch string) string {
	if strings.HasPrefix(branch, "+") {
		return git.Heads + branch
	}
	return branch
}

// verdictHold explains a verdict that is not good enough.
func verdictHold(sub *subject) Hold {
	discard := "`git shepherd discard " + quote(sub.Name()) + "`"
	result := sub.Landed
	switch result.Verdict {
	case landed.ChangedSince:
		return Hold{
			Code:   CodeChangedSince,
			Detail: "landed, but " + sub.Base + " has since changed " + some(result.Differing),
			Remedy: "the base's history has its content: `git shepherd reap --history`",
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
