package sweep

import (
	"context"
	"regexp"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// baseHistory is the shape of the history of the bases, and of the other protected branches.
type baseHistory struct {
	// firstParent, protected and permanent are read only if a candidate was merged by a merge commit.
	firstParent map[string]string
	// protected and permanent have the commits on the first-parent lines of such branches.
	protected map[string]bool
	permanent map[string]bool
	// mergeOf gives, for a commit that was merged into a base's history, the earliest merge that did so.
	mergeOf map[string]git.Summary
	// mergesNamed counts the merges by the branch that their subject names.
	mergesNamed map[string]int
}

func (s *Sweeper) readBaseHistory(ctx context.Context, f *remoteFacts) (baseHistory, error) {
	history := baseHistory{
		mergeOf:     map[string]git.Summary{},
		mergesNamed: map[string]int{},
	}
	candidates := f.candidates()
	if len(candidates) == 0 {
		return history, nil
	}
	merges, err := s.repo.Merges(ctx, f.baseIDs())
	if err != nil {
		return history, err
	}
	for _, merge := range merges {
		history.mergesNamed[mergedBranch(merge.Subject)]++
		for _, parent := range merge.Parents[1:] {
			history.mergeOf[parent] = merge
		}
	}
	if !slices.ContainsFunc(candidates, history.wasMerged) {
		return history, nil
	}

	tips := f.protectedTips()
	history.firstParent, err = s.firstParents(ctx, tips)
	history.protected = history.firstParentLines(tips)
	history.permanent = history.firstParentLines(f.permanentTips())
	return history, err
}

// firstParents has each commit that the revisions select, with its first parent, or "" for a root.
func (s *Sweeper) firstParents(ctx context.Context, revisions []string) (map[string]string, error) {
	firstParent := map[string]string{}
	err := s.repo.Walk(ctx, revisions, func(commit git.Commit) bool {
		firstParent[commit.ID] = ""
		if len(commit.Parents) > 0 {
			firstParent[commit.ID] = commit.Parents[0]
		}
		return true
	})
	return firstParent, err
}

func (h baseHistory) firstParentLines(tips []string) map[string]bool {
	onLine := map[string]bool{}
	for _, tip := range tips {
		for commit := tip; commit != "" && !onLine[commit]; commit = h.firstParent[commit] {
			onLine[commit] = true
		}
	}
	return onLine
}

// wasMerged reports that a merge commit has the branch's very tip as a parent.
func (h baseHistory) wasMerged(branch *remoteBranch) bool { return h.mergeOf[branch.Tip].ID != "" }

// protectedTips returns the tips of the protected branches, among which are the permanent ones.
func (f *remoteFacts) protectedTips() []string {
	return f.tipsWhere(func(b *remoteBranch) bool { return b.protected })
}

func (f *remoteFacts) permanentTips() []string {
	return f.tipsWhere(func(b *remoteBranch) bool { return b.permanent })
}

func (f *remoteFacts) tipsWhere(wanted func(*remoteBranch) bool) []string {
	var tips []string
	for _, branch := range filter(f.branches, wanted) {
		tips = append(tips, branch.Tip)
	}
	slices.Sort(tips)
	return slices.Compact(tips)
}

// mergeSubjects match the subjects that git and the forges give a merge commit. Each captures the merged branch.
var mergeSubjects = []*regexp.Regexp{
	regexp.MustCompile(`^Merge branch '([^']+)'`),                           // git, GitLab
	regexp.MustCompile(`^Merge remote-tracking branch '[^/']+/([^']+)'`),    // git
	regexp.MustCompile(`^Merge pull request #\d+ from [^/\s]+/(\S+)`),       // GitHub
	regexp.MustCompile(`^Merge pull request .*\(#\d+\) from (\S+) into \S`), // Gitea, Forgejo
	regexp.MustCompile(`^Merged in (\S+)`),                                  // Bitbucket
}

// mergedBranch returns the branch that a merge's subject names, or "".
func mergedBranch(subject string) string {
	for _, pattern := range mergeSubjects {
		if match := pattern.FindStringSubmatch(subject); match != nil {
			return match[1]
		}
	}
	return ""
}
