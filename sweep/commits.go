package sweep

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// judgeCommits gives each subject its verdict and its count of unpushed commits.
func (s *Sweeper) judgeCommits(ctx context.Context, f *facts, subjects []*subject) error {
	byBase := map[string][]*subject{}
	for _, sub := range subjects {
		base := f.baseOf(sub, s.Policy)
		if sub.Base, sub.BaseTip = base.Name(), base.ID; sub.Tip != "" {
			byBase[base.ID] = append(byBase[base.ID], sub)
		}
	}
	var remoteTips []string
	for _, ref := range f.refs.Under(git.Remotes) {
		remoteTips = append(remoteTips, ref.ID)
	}
	for base, group := range byBase {
		judge := s.judgeAll
		if s.Policy.Unattended && base == f.base.ID {
			judge = s.screen
		}
		if err := judge(ctx, base, group, append(slices.Clip(remoteTips), base)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sweeper) judgeAll(ctx context.Context, base string, subjects []*subject, elsewhere []string) error {
	var unpushed map[string][]string
	var countErr error
	var both errgroup.Group
	both.Go(func() error { return s.giveVerdicts(ctx, base, subjects) })
	both.Go(func() error { unpushed, countErr = s.repo.Beyond(ctx, tipsOf(subjects), elsewhere); return nil })
	if err := both.Wait(); err != nil {
		return err
	}
	if countErr != nil {
		// One damaged branch must not hold the others, and it is held already.
		subjects = slices.DeleteFunc(subjects, func(sub *subject) bool { return sub.Landed.Verdict == landed.Unknown })
		unpushed, countErr = s.repo.Beyond(ctx, tipsOf(subjects), elsewhere)
	}
	countUnpushed(subjects, unpushed, countErr)
	return nil
}

// screen is judgeAll for a sweep that runs after every pull. Such a sweep holds
// whatever has no proof, so it need not look again at what cannot have gained one.
func (s *Sweeper) screen(ctx context.Context, base string, subjects []*subject, elsewhere []string) error {
	results, err := landed.Screen(ctx, s.repo.CommonDir, base, tipsOf(subjects), s.Policy.leastVerdict())
	var proved []*subject
	for i, result := range results {
		if subjects[i].Landed, subjects[i].Unpushed = result, len(result.Commits); result.Verdict >= s.Policy.leastVerdict() && len(result.Commits) > 0 {
			proved = append(proved, subjects[i])
		}
	}
	unpushed, countErr := s.repo.Beyond(ctx, tipsOf(proved), elsewhere)
	countUnpushed(proved, unpushed, countErr)
	return err
}

func countUnpushed(subjects []*subject, unpushed map[string][]string, err error) {
	for _, sub := range subjects {
		if sub.Unpushed = len(git.Reached(unpushed, sub.Tip)); err != nil {
			sub.Unpushed = len(sub.Landed.Commits)
			sub.found = append(sub.found, failedCheck("what is pushed", err))
		}
	}
}

func (s *Sweeper) giveVerdicts(ctx context.Context, base string, subjects []*subject) error {
	results, err := landed.Check(ctx, s.repo.CommonDir, base, tipsOf(subjects))
	for i, result := range results {
		subjects[i].Landed = result
	}
	return err
}

func tipsOf(subjects []*subject) []string {
	tips := make([]string, len(subjects))
	for i, sub := range subjects {
		tips[i] = sub.Tip
	}
	return tips
}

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
			{CodeUnpushed, count(sub.Unpushed, "commit") + " on no remote, and not in " + sub.Base, "push it with `git push -u " + quote(f.pushRemote()) + " " + quote(sub.Branch) + "`"},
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

func (f *facts) pushRemote() string {
	if remotes := f.config.Remotes(); len(remotes) == 1 {
		return remotes[0]
	}
	return "origin"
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
