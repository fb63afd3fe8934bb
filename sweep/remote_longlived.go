package sweep

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// An integration branch has landed after each promotion, and is still wanted.
// What tells it from a topic is that people went on with it after it was merged.
const (
	// leastMerges is for merge commits of the branch's own line, which leave no doubt.
	leastMerges = 2
	// leastHints is for weaker signs: a name that was merged, which another branch
	// may have had, and commits that landed apart, as those of a stack do.
	leastHints = 3
	// maxCommitsSearched bounds how many of a branch's newest commits are searched for earlier landings.
	maxCommitsSearched = 200
)

// findLongLived sets timesMerged for the candidates that were merged again and again.
func (s *Sweeper) findLongLived(ctx context.Context, f *remoteFacts, history baseHistory) error {
	owners := f.namesByTip()
	squashes, err := s.countSquashes(ctx, f, owners)
	if err != nil {
		return err
	}
	for _, branch := range f.candidates() {
		merges := history.countMerges(branch, owners)
		hints := max(history.mergesNamed[branch.Branch], squashes[branch.Branch])
		if merges >= leastMerges || hints >= leastHints {
			branch.timesMerged = max(merges, hints)
		}
	}
	return nil
}

// tipOwners has, for each commit that is or was a branch's tip, the names of those branches.
type tipOwners map[string][]string

// namesByTip covers the remote's branches, and those in its trash.
func (f *remoteFacts) namesByTip() tipOwners {
	owners := tipOwners{}
	for _, branch := range f.branches {
		owners[branch.Tip] = append(owners[branch.Tip], branch.Branch)
	}
	for _, run := range f.runs {
		for _, item := range run.Items {
			owners[item.Tip] = append(owners[item.Tip], item.Branch)
		}
	}
	return owners
}

// isAnothers reports that one of a branch's commits is the tip of another branch, such as the one below it in a stack.
func (o tipOwners) isAnothers(commit string, branch *remoteBranch) bool {
	return len(o[commit]) > 0 && !slices.Contains(o[commit], branch.Branch)
}

// countMerges counts the merge commits that took in a commit of the branch's own first-parent line.
func (h baseHistory) countMerges(branch *remoteBranch, owners tipOwners) int {
	if !h.wasMerged(branch) {
		return 0
	}
	merges := 0
	for commit := branch.Tip; commit != "" && !h.permanent[commit]; commit = h.firstParent[commit] {
		merge := h.mergeOf[commit]
		if !h.protected[merge.ID] {
			continue
		}
		named := mergedBranch(merge.Subject)
		if owners.isAnothers(commit, branch) || (named != "" && named != branch.Branch) {
			break // from here on, the line is that of the branch that this one was cut from
		}
		merges++
	}
	return merges
}

// countSquashes counts, by branch, the separate times that its commits landed without a merge commit.
func (s *Sweeper) countSquashes(ctx context.Context, f *remoteFacts, owners tipOwners) (map[string]int, error) {
	searched := filter(f.candidates(), func(b *remoteBranch) bool { return len(b.Landed.Commits) >= leastHints })
	var commits []string
	for _, branch := range searched {
		commits = append(commits, branch.newestCommits()...)
	}
	// A commit that a partial clone cannot judge is rarely one that landed, so this fetches no files.
	results, err := landed.Judge(ctx, landed.Request{Dir: s.repo.CommonDir, Bases: f.baseIDs(), Tips: commits})
	if err != nil {
		return nil, err
	}
	witnesses := map[string]string{}
	var toDescribe []string
	for _, result := range results {
		if result.Verdict.Proved() {
			witnesses[result.Tip] = result.Witness
			toDescribe = append(toDescribe, result.Tip, result.Witness)
		}
	}
	summaries, err := s.repo.Summaries(ctx, toDescribe)
	if err != nil {
		return nil, err
	}

	search := landingSearch{witnesses: witnesses, summaries: summaries, owners: owners, requestsAt: f.requestsByHead()}
	counts := map[string]int{}
	for _, branch := range searched {
		counts[branch.Branch] = search.count(branch)
	}
	return counts, nil
}

func (b *remoteBranch) newestCommits() []string {
	return b.Landed.Commits[:min(len(b.Landed.Commits), maxCommitsSearched)]
}

// landingSearch knows at which commit of the base each of the branches' commits landed.
type landingSearch struct {
	witnesses  map[string]string
	summaries  map[string]git.Summary
	owners     tipOwners
	requestsAt map[string][]int
}

// count returns how many of the witnesses of a branch's commits stand for a merge of that branch.
func (l landingSearch) count(branch *remoteBranch) int {
	ownSubjects := map[string]bool{}
	for _, commit := range branch.newestCommits() {
		ownSubjects[l.summaries[commit].Subject] = true
	}
	landings := map[string]bool{}
	var anothers []string
	for _, commit := range branch.newestCommits() {
		witness, proved := l.witnesses[commit]
		// One rebase copies every commit, subject and all, so a copy counts only at the head of a request.
		isCopy := ownSubjects[l.summaries[witness].Subject]
		switch {
		case !proved:
		case l.owners.isAnothers(commit, branch):
			anothers = append(anothers, witness)
		case !isCopy || len(l.requestsAt[commit]) > 0:
			landings[witness] = true
		}
	}
	for _, witness := range anothers {
		delete(landings, witness)
	}
	return len(landings)
}
