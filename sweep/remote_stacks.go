package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed"
)

// unlandedWork is a branch or a request that has no proof.
type unlandedWork struct {
	landed.Result
	// name is the branch's, or "#N".
	name      string
	isRequest bool
}

// unlandedBranches leaves out the permanent ones, which are not aimed at a topic.
func (s *Sweeper) unlandedBranches(ctx context.Context, f *remoteFacts) ([]unlandedWork, error) {
	branches := filter(f.branches, func(b *remoteBranch) bool { return !b.permanent && !b.Landed.Verdict.Proved() })
	firstParent, err := s.firstParentsBeyond(ctx, filter(branches, (*remoteBranch).mayCollectTopics), f.baseIDs())
	var unlanded []unlandedWork
	for _, branch := range branches {
		work := unlandedWork{Result: branch.Landed, name: branch.Branch}
		if branch.mayCollectTopics() {
			work.Commits, work.MergeBase = ownLine(branch.Tip, firstParent)
		}
		unlanded = append(unlanded, work)
	}
	return unlanded, err
}

// mayCollectTopics reports a protected branch that heads no request, such as one where topics are merged to be tested.
// It is built only on what its first-parent line has. Otherwise it would hold each of those topics for ever.
func (b *remoteBranch) mayCollectTopics() bool { return b.protected && len(b.requestsAtTip) == 0 }

// firstParentsBeyond is firstParents for the commits of the branches that the bases lack.
func (s *Sweeper) firstParentsBeyond(
	ctx context.Context, branches []*remoteBranch, bases []string,
) (map[string]string, error) {
	if len(branches) == 0 {
		return nil, nil
	}
	var revisions []string
	for _, branch := range branches {
		revisions = append(revisions, branch.Tip)
	}
	for _, base := range bases {
		revisions = append(revisions, "^"+base)
	}
	return s.firstParents(ctx, revisions)
}

// ownLine follows first parents from a tip, and returns those commits and the base's commit at which they start.
func ownLine(tip string, firstParent map[string]string) (commits []string, start string) {
	for commit := tip; ; commit = firstParent[commit] {
		if _, beyondTheBases := firstParent[commit]; !beyondTheBases {
			return commits, commit
		}
		commits = append(commits, commit)
	}
}

// unlandedRequests leaves out those at a branch's tip, for which that branch speaks. A fork's request is at none.
func (f *remoteFacts) unlandedRequests(heads []requestHead) []unlandedWork {
	tips := f.branchTips()
	var unlanded []unlandedWork
	for _, head := range heads {
		wasMerged := head.Verdict.Proved() || head.Verdict == landed.Reverted
		if !wasMerged && !tips[head.Tip] {
			name := fmt.Sprintf("#%d", head.numbers[0])
			unlanded = append(unlanded, unlandedWork{Result: head.Result, name: name, isRequest: true})
		}
	}
	return unlanded
}

// findStacks sets builtOnBy for the candidates that unlanded work is built on, and may be aimed at.
//
// Work that starts at a commit of the mainline could as well have been cut from
// the base. With onMainlineToo it counts as built on a branch that ends there.
func (s *Sweeper) findStacks(ctx context.Context, f *remoteFacts, unlanded []unlandedWork, onMainlineToo bool) error {
	candidates := f.candidates()
	if len(candidates) == 0 || len(unlanded) == 0 {
		return nil
	}
	index, err := s.indexUnlanded(ctx, f, unlanded)
	if err != nil {
		return err
	}
	for _, branch := range candidates {
		var above []*unlandedWork
		switch {
		case !branch.isAncestor():
			above = index.sharingCommitsWith(branch)
		case !branch.onMainline():
			above = index.byJoiningMerge[branch.Landed.Witness]
		case onMainlineToo && branch.fastForwarded:
			above = index.byMergeBase[branch.Tip]
		}
		branch.builtOnBy, err = s.firstNotMergedInto(ctx, f, branch, above)
		if err != nil {
			return err
		}
	}
	return nil
}

// unlandedIndex finds unlanded work by where it stands.
type unlandedIndex struct {
	// byCommit has only the commits that a candidate has too.
	byCommit    map[string][]*unlandedWork
	byMergeBase map[string][]*unlandedWork
	// byJoiningMerge is for work that starts on a side branch: the key is the merge that took that into the base.
	byJoiningMerge map[string][]*unlandedWork
}

func (s *Sweeper) indexUnlanded(ctx context.Context, f *remoteFacts, unlanded []unlandedWork) (unlandedIndex, error) {
	index := unlandedIndex{
		byCommit:       map[string][]*unlandedWork{},
		byMergeBase:    map[string][]*unlandedWork{},
		byJoiningMerge: map[string][]*unlandedWork{},
	}
	for _, branch := range f.candidates() {
		for _, commit := range branch.Landed.Commits {
			index.byCommit[commit] = nil
		}
	}
	var mergeBases []string
	for i := range unlanded {
		work := &unlanded[i]
		for _, commit := range work.Commits {
			if sharing, wanted := index.byCommit[commit]; wanted {
				index.byCommit[commit] = append(sharing, work)
			}
		}
		if work.MergeBase != "" {
			index.byMergeBase[work.MergeBase] = append(index.byMergeBase[work.MergeBase], work)
			mergeBases = append(mergeBases, work.MergeBase)
		}
	}

	// The witness of an ancestor is the first commit of the first-parent line that has it.
	joined, err := s.judgeOnRemote(ctx, f, f.baseIDs(), mergeBases)
	for i := range unlanded {
		work := &unlanded[i]
		merge := joined[work.MergeBase].Witness
		if merge != "" && merge != work.MergeBase {
			index.byJoiningMerge[merge] = append(index.byJoiningMerge[merge], work)
		}
	}
	return index, err
}

// sharingCommitsWith leaves out work that is only an earlier state of the branch, such as its first request.
func (x unlandedIndex) sharingCommitsWith(branch *remoteBranch) []*unlandedWork {
	var sharing []*unlandedWork
	for _, commit := range branch.Landed.Commits {
		for _, work := range x.byCommit[commit] {
			if !slices.Contains(sharing, work) && !slices.Contains(branch.Landed.Commits, work.Tip) {
				sharing = append(sharing, work)
			}
		}
	}
	return sharing
}

// firstNotMergedInto names the first of the works that may still be open, or
// returns "". A request that was merged into the branch itself is not.
func (s *Sweeper) firstNotMergedInto(
	ctx context.Context, f *remoteFacts, branch *remoteBranch, works []*unlandedWork,
) (string, error) {
	var tips []string
	for _, work := range works {
		if !work.isRequest {
			return work.name, nil
		}
		tips = append(tips, work.Tip)
	}
	inBranch, err := s.judgeOnRemote(ctx, f, []string{branch.Tip}, tips)
	if err != nil {
		return "", err
	}
	for _, work := range works {
		if !inBranch[work.Tip].Verdict.Proved() {
			return work.name, nil
		}
	}
	return "", nil
}
