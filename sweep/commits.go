package sweep

import (
	"cmp"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

func (sub *subject) isAncestor() bool { return sub.Landed.Proof == landed.ByAncestor }

// oncePushed reports that the branch has been on a remote. An upstream of
// another name, such as main, says nothing about the branch itself.
func (f *facts) oncePushed(sub *subject) bool {
	remote, name := f.config.Upstream(sub.Branch)
	own := remote != "" && remote != "." && name == sub.Branch
	return own && f.refs.Get(git.Remotes+remote+"/"+name).ID == "" || f.pushed[sub.Tip]
}

// neverCommitted reports that a branch in the base's history only ever pointed at others' commits.
func (f *facts) neverCommitted(sub *subject) bool {
	mergedByCommit := sub.Landed.Witness != sub.Tip && f.oncePushed(sub)
	return sub.isAncestor() && !mergedByCommit && !slices.ContainsFunc(sub.reflog, git.ReflogEntry.MadeCommit)
}

// commitHolds is the table that says when a branch's commits are safe.
func (f *facts) commitHolds(sub *subject, policy Policy) []Hold {
	verdict := sub.Landed.Verdict
	counts := verdict >= policy.leastVerdict()
	onRemote := sub.Unpushed == 0
	pushedIsEnough := !policy.Unattended && (sub.Session != nil || policy.IncludePushed)
	switch {
	case sub.Tip == "", sub.isAncestor():
		return nil
	case verdict == landed.Unknown, verdict == landed.Reverted:
		return []Hold{verdictHold(sub)}
	case onRemote && (counts || pushedIsEnough):
		return nil
	case onRemote && verdict == landed.NotLanded:
		remedy := "merge it; or, if the remote's copy is enough, `git shepherd reap --include-pushed`"
		if sub.Session != nil {
			remedy = "merge it; or, if the remote's copy is enough, `git shepherd reap " + sub.Name() + "`"
		}
		return []Hold{{CodeOnlyPushed, "pushed, but not in " + sub.Base, remedy}}
	case verdict == landed.NotLanded:
		return []Hold{
			{CodeUnpushed, count(sub.Unpushed, "commit") + " on no remote, and not in " + sub.Base, "push it with `git push -u " + quote(cmp.Or(f.config.UsualRemote(), "origin")) + " " + quote(sub.Branch) + "`"},
			verdictHold(sub),
		}
	}
	var holds []Hold
	if !counts {
		holds = append(holds, verdictHold(sub))
	}
	if !onRemote && !f.oncePushed(sub) && !policy.IncludeUnpushed {
		holds = append(holds, Hold{CodeUnpushed, sub.Base + " has had its content, but it was never pushed", "if that is no coincidence, `git shepherd reap --include-unpushed`"})
	}
	return holds
}

// verdictHold explains a verdict that is not good enough.
func verdictHold(sub *subject) Hold {
	discard := "`git shepherd discard " + quote(sub.Name()) + "`"
	switch result := sub.Landed; result.Verdict {
	case landed.ChangedSince:
		return Hold{CodeChangedSince, "landed, but " + sub.Base + " has since changed " + some(result.Differing), "the base's history has its content: `git shepherd reap --history`"}
	case landed.Reverted:
		return Hold{CodeReverted, "landed, but " + git.Short(result.RevertedBy) + " took it back", "land it again, or give it up with " + discard}
	case landed.NotLanded:
		return Hold{CodeNotLanded, "its changes are not in " + sub.Base, "merge it, or give it up with " + discard}
	default:
		return Hold{CodeUnknown, "cannot be judged: " + result.Reason, "mend that, or give it up with " + discard}
	}
}
