package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// A proof shows that a branch's work was merged, and not which request merged it.
// A fix that has landed on main may be open against release/1.0 too, from the same
// branch or from a twin. So git alone counts: if more requests carry some work
// than there are separate landings of it, one of them may still be open.

// claim is a candidate whose requests need more evidence than its own proof.
type claim struct {
	branch *remoteBranch
	// heads are the branch's tip, and the other requests' heads that the same witness proves.
	heads []requestHead
	// cutFrom are the protected branches, other than the base, whose commits the branch has.
	cutFrom []*remoteBranch
}

// findDoubts sets doubt for each candidate that, going by git alone, may head an open request.
func (s *Sweeper) findDoubts(ctx context.Context, f *remoteFacts, history baseHistory, heads []requestHead) error {
	byWitness := map[string][]requestHead{}
	for _, head := range heads {
		if head.Verdict.Proved() {
			byWitness[head.Witness] = append(byWitness[head.Witness], head)
		}
	}
	requested := filter(f.candidates(), func(b *remoteBranch) bool { return len(b.requestsAtTip) > 0 })
	changedBy, err := s.pathsOfSharedWitnesses(ctx, requested, byWitness)
	if err != nil {
		return err
	}
	protectedOwners := f.protectedBranchesByCommit()

	var claims []claim
	for _, branch := range requested {
		if branch.isAncestor() && !branch.onMainline() && !history.wasMerged(branch) {
			branch.doubt = fmt.Sprintf("it reached %s inside another branch, so #%d may be open",
				branch.Base, branch.requestsAtTip[0])
			continue
		}
		witness := branch.Landed.Witness
		c := claim{
			branch:  branch,
			cutFrom: protectedOwners.of(branch.Landed.Commits),
			heads: filter(byWitness[witness], func(head requestHead) bool {
				return branch.competesWith(head, changedBy[witness])
			}),
		}
		if len(c.numbers()) > 1 || len(c.cutFrom) > 0 {
			claims = append(claims, c)
		}
	}
	found, err := s.findLandings(ctx, f, history, claims, heads)
	if err != nil {
		return err
	}
	return s.weighClaims(ctx, claims, found)
}

// pathsOfSharedWitnesses returns what each of the branches' witnesses changed, where it proves several heads.
func (s *Sweeper) pathsOfSharedWitnesses(
	ctx context.Context, branches []*remoteBranch, byWitness map[string][]requestHead,
) (map[string][]git.PathChange, error) {
	var witnesses []string
	for _, branch := range branches {
		if !branch.isAncestor() && len(byWitness[branch.Landed.Witness]) > 1 {
			witnesses = append(witnesses, branch.Landed.Witness)
		}
	}
	summaries, err := s.repo.Summaries(ctx, witnesses)
	if err != nil {
		return nil, err
	}
	var spans []git.Span
	for witness, summary := range summaries {
		if len(summary.Parents) > 0 {
			spans = append(spans, git.Span{From: summary.Parents[0], To: witness})
		}
	}
	changes, err := s.repo.ChangesIn(ctx, spans)
	changedBy := map[string][]git.PathChange{}
	for i, changed := range changes {
		changedBy[spans[i].To] = changed
	}
	return changedBy, err
}

// competesWith reports that the branch's witness, which made those changes,
// could be the merge of this head in place of the branch's own.
func (b *remoteBranch) competesWith(head requestHead, changes []git.PathChange) bool {
	switch {
	case head.Tip == b.Tip:
		return true
	case b.isAncestor():
		return false // A merge commit names the tip that it merged.
	case len(head.Commits) == 0:
		return true // The witness has that very head in its history, and only a copy of the branch.
	}
	// The head is only a part, such as the bottom of a stack, if the witness took in more of the branch than it has.
	tookInMore := slices.ContainsFunc(changes, func(change git.PathChange) bool {
		return hasSorted(b.Landed.Paths, change.Path) && !hasSorted(head.Paths, change.Path)
	})
	return !tookInMore || !isSubset(head.Paths, b.Landed.Paths)
}

func hasSorted(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// isSubset reports that each of the names is in a sorted list.
func isSubset(names, sorted []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !hasSorted(sorted, name) })
}

// commitOwners has, for each commit that the base lacks, the protected branches that have it.
type commitOwners map[string][]*remoteBranch

func (f *remoteFacts) protectedBranchesByCommit() commitOwners {
	owners := commitOwners{}
	for _, branch := range f.branches {
		if !branch.protected {
			continue
		}
		for _, commit := range branch.Landed.Commits {
			owners[commit] = append(owners[commit], branch)
		}
	}
	return owners
}

// of returns the branches that have any of the commits.
func (o commitOwners) of(commits []string) []*remoteBranch {
	var branches []*remoteBranch
	for _, commit := range commits {
		for _, owner := range o[commit] {
			if !slices.Contains(branches, owner) {
				branches = append(branches, owner)
			}
		}
	}
	return branches
}

func (c claim) tips() []string {
	var tips []string
	for _, head := range c.heads {
		tips = append(tips, head.Tip)
	}
	return tips
}

func (c claim) numbers() []int {
	var numbers []int
	for _, head := range c.heads {
		numbers = append(numbers, head.numbers...)
	}
	slices.Sort(numbers)
	return numbers
}

// weighClaims sets doubt for each claim that the landings of its work do not settle.
func (s *Sweeper) weighClaims(ctx context.Context, claims []claim, found landings) error {
	for _, c := range claims {
		branch := c.branch
		lacking := filter(c.cutFrom, func(owner *remoteBranch) bool {
			return !found.verdicts[owner.Tip][branch.Tip].Verdict.Proved()
		})
		if len(lacking) > 0 {
			branch.doubt = fmt.Sprintf("it is built on %s, which lacks it, so #%d may be open",
				lacking[0].Branch, branch.requestsAtTip[0])
			continue
		}
		merges, err := s.countLandings(ctx, c, found)
		if err != nil {
			return err
		}
		if numbers := c.numbers(); len(numbers) > merges {
			branch.doubt = fmt.Sprintf("%s carry its work, but git shows only %s of it, so one may be open",
				listNumbers(numbers), count(merges, "merge"))
		}
	}
	return nil
}

// listNumbers writes requests' numbers, as in "#1, #2 and #5".
func listNumbers(numbers []int) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		words[i] = fmt.Sprintf("#%d", number)
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
