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
	if err := s.findCarried(ctx, f); err != nil {
		return err
	}
	judge := s.judgeAll
	switch {
	case s.cached:
		judge = s.judgeCached
	case s.Policy.Unattended:
		judge = s.judgeQuickly
	}
	if err := judge(ctx, f, subjects); err != nil {
		return err
	}
	return s.judgeHeads(ctx, f, subjects)
}

func (s *Sweeper) judgeAll(ctx context.Context, f *facts, subjects []*subject) error {
	withTips := filter(subjects, (*subject).hasTip)
	var unpushed map[*subject]int
	var countErr error
	var both errgroup.Group
	both.Go(func() error { return s.giveVerdicts(ctx, f, subjects, false) })
	both.Go(func() error {
		unpushed, countErr = s.unpushedCommits(ctx, f, withTips)
		return nil
	})
	if err := both.Wait(); err != nil {
		return err
	}
	if countErr != nil {
		// One damaged branch must not hold the others, and its verdict holds it already.
		withTips = filter(withTips, func(sub *subject) bool { return sub.Landed.Verdict != landed.Unknown })
		unpushed, countErr = s.unpushedCommits(ctx, f, withTips)
	}
	countUnpushed(withTips, unpushed, countErr)
	return nil
}

// judgeQuickly is judgeAll for a sweep that runs after every pull. Such a sweep holds
// whatever has no proof, so it need not look again at what cannot have gained one.
func (s *Sweeper) judgeQuickly(ctx context.Context, f *facts, subjects []*subject) error {
	// The screen knows of one base, and of no carrier.
	var screened, others []*subject
	for _, sub := range subjects {
		_, carried := f.carried[sub.Tip]
		if sub.hasTip() && !carried && slices.Equal(f.basesOf(sub, s.Policy), []git.Base{f.base}) {
			screened = append(screened, sub)
		} else {
			others = append(others, sub)
		}
	}
	least := s.Policy.leastVerdict()
	results, err := landed.Screen(ctx, s.repo.CommonDir, f.base.ID, tipsOf(screened), least)
	if err != nil {
		return err
	}
	var proved []*subject
	for i, result := range results {
		sub := screened[i]
		sub.setVerdict(result, f.base)
		sub.Unpushed = len(result.Commits)
		if result.Verdict >= least && len(result.Commits) > 0 {
			proved = append(proved, sub)
		}
	}
	unpushed, countErr := s.unpushedCommits(ctx, f, proved)
	countUnpushed(proved, unpushed, countErr)
	return s.judgeAll(ctx, f, others)
}

// giveVerdicts judges the subjects' tips. With cached, the verdicts must not permit a deletion.
func (s *Sweeper) giveVerdicts(ctx context.Context, f *facts, subjects []*subject, cached bool) error {
	for _, group := range f.groupByBases(subjects, s.Policy) {
		bases := f.basesOf(group[0], s.Policy)
		for _, sub := range group {
			sub.setVerdict(landed.Result{}, bases[0])
		}
		group = filter(group, (*subject).hasTip)
		results, err := s.judgeTips(ctx, f, bases, tipsOf(group), cached)
		if err != nil {
			return err
		}
		for i, result := range results {
			group[i].setVerdict(result, git.BaseWithID(bases, result.Base))
		}
	}
	return nil
}

func (s *Sweeper) judgeTips(
	ctx context.Context, f *facts, bases []git.Base, tips []string, cached bool,
) ([]landed.Result, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	return landed.Judge(ctx, landed.Request{
		Dir:      s.repo.CommonDir,
		Bases:    git.BaseIDs(bases),
		Tips:     tips,
		Carriers: f.carriers(),
		Cache:    cached,
	})
}

func (sub *subject) setVerdict(result landed.Result, base git.Base) {
	sub.Landed = result
	sub.Base = base.Name()
	sub.BaseTip = base.ID
}

// groupByBases sorts subjects into groups that each have the same bases.
func (f *facts) groupByBases(subjects []*subject, policy Policy) map[string][]*subject {
	groups := map[string][]*subject{}
	for _, sub := range subjects {
		pin := ""
		if sub.hasOwnBase(policy) {
			pin = sub.Session.Base
		}
		groups[pin] = append(groups[pin], sub)
	}
	return groups
}

// unpushedCommits counts each subject's commits that are neither on a remote nor in its bases.
func (s *Sweeper) unpushedCommits(ctx context.Context, f *facts, subjects []*subject) (map[*subject]int, error) {
	counts := map[*subject]int{}
	for _, group := range f.groupByBases(subjects, s.Policy) {
		safeTips := append(f.remoteTips(), git.BaseIDs(f.basesOf(group[0], s.Policy))...)
		unpushed, err := s.repo.Beyond(ctx, tipsOf(group), safeTips)
		if err != nil {
			return nil, err
		}
		for _, sub := range group {
			counts[sub] = len(git.Reached(unpushed, sub.Tip))
		}
	}
	return counts, nil
}

func (f *facts) remoteTips() []string {
	var tips []string
	for _, ref := range f.refs.Under(git.Remotes) {
		tips = append(tips, ref.ID)
	}
	return tips
}

// countUnpushed takes what unpushedCommits returned. After an error, every commit counts as unpushed.
func countUnpushed(subjects []*subject, counts map[*subject]int, err error) {
	for _, sub := range subjects {
		if err != nil {
			sub.Unpushed = len(sub.Landed.Commits)
			sub.found = append(sub.found, failedCheck("what is pushed", err))
			continue
		}
		sub.Unpushed = counts[sub]
	}
}

// judgeHeads judges the detached worktrees. A session that has no branch takes its HEAD's verdict.
func (s *Sweeper) judgeHeads(ctx context.Context, f *facts, subjects []*subject) error {
	for _, group := range f.groupByBases(filter(subjects, (*subject).detachedFromBranch), s.Policy) {
		bases := f.basesOf(group[0], s.Policy)
		heads := make([]string, len(group))
		for i, sub := range group {
			heads[i] = sub.tree.Head
		}
		results, err := s.judgeTips(ctx, f, bases, heads, false)
		if err != nil {
			return err
		}
		for i, result := range results {
			sub := group[i]
			sub.head = result
			sub.unprovedHead = !result.Verdict.Proved()
			if !sub.hasTip() {
				sub.setVerdict(result, git.BaseWithID(bases, result.Base))
			}
		}
	}
	return nil
}

// detachedFromBranch reports that the worktree's HEAD is detached, at a commit that is not one of the branch's own.
func (sub *subject) detachedFromBranch() bool {
	if !sub.linked() || sub.tree.Branch != "" || sub.tree.Head == "" {
		return false
	}
	return !slices.Contains(sub.Landed.Commits, sub.tree.Head)
}

// markInherited finds the empty sessions whose commits are all another branch's.
func (s *Sweeper) markInherited(ctx context.Context, f *facts, subjects []*subject) {
	empty := filter(subjects, func(sub *subject) bool { return sub.Empty && sub.hasTip() && !sub.isAncestor() })
	if len(empty) == 0 {
		return
	}
	var others []string
	if !s.Policy.Unattended {
		others = f.remoteTips()
	}
	for _, sub := range f.subjects {
		// Two empty sessions must not vouch for each other.
		//safety:false an empty session does not vouch for another
		isEmpty := sub.Empty || (sub.isSession() && sub.Tip == sub.Session.Start)
		if sub.hasTip() && !isEmpty {
			others = append(others, sub.Tip)
		}
	}
	alone, err := s.repo.Beyond(ctx, tipsOf(empty), others)
	for _, sub := range empty {
		_, onlyHere := alone[sub.Tip]
		sub.inherited = err == nil && !onlyHere
	}
}

func (sub *subject) hasTip() bool { return sub.Tip != "" }

func tipsOf(subjects []*subject) []string {
	tips := make([]string, len(subjects))
	for i, sub := range subjects {
		tips[i] = sub.Tip
	}
	return tips
}
