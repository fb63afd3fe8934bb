package sweep

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed"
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
	// cutFrom is a protected branch, other than the base, whose commits the branch has.
	cutFrom *remoteBranch
}

// findDoubts sets doubt for each candidate that, going by git alone, may head an open request.
func (s *Sweeper) findDoubts(ctx context.Context, f *remoteFacts, history baseHistory, heads []requestHead) error {
	byWitness := map[string][]requestHead{}
	for _, head := range heads {
		if head.Verdict.Proved() {
			byWitness[head.Witness] = append(byWitness[head.Witness], head)
		}
	}
	protectedOwners := f.protectedBranchByCommit()

	var claims []claim
	for _, branch := range f.candidates() {
		if len(branch.requestsAtTip) == 0 {
			continue
		}
		if branch.isAncestor() && !branch.onMainline() && !history.wasMerged(branch) {
			branch.doubt = fmt.Sprintf("it reached %s inside another branch, so #%d may be open",
				branch.Base, branch.requestsAtTip[0])
			continue
		}
		c := claim{branch: branch, heads: filter(byWitness[branch.Landed.Witness], branch.competesWith)}
		for _, commit := range branch.Landed.Commits {
			if owner := protectedOwners[commit]; owner != nil {
				c.cutFrom = owner
				break
			}
		}
		if len(c.numbers()) > 1 || c.cutFrom != nil {
			claims = append(claims, c)
		}
	}
	return s.weighClaims(ctx, f, claims)
}

// competesWith reports that the branch's witness could be the merge of this head, in place of the branch's own.
func (b *remoteBranch) competesWith(head requestHead) bool {
	if head.Tip == b.Tip {
		return true
	}
	// A merge commit names the tip that it merged.
	if b.isAncestor() {
		return false
	}
	isEarlierState := slices.Contains(b.Landed.Commits, head.Tip)
	isPart := len(head.Paths) < len(b.Landed.Paths) && isSubset(head.Paths, b.Landed.Paths)
	return !isEarlierState && !isPart
}

// isSubset reports that each of the names is in a sorted list.
func isSubset(names, sorted []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return !found
	})
}

// protectedBranchByCommit gives, for each commit that a protected branch has and the base lacks, such a branch.
func (f *remoteFacts) protectedBranchByCommit() map[string]*remoteBranch {
	owners := map[string]*remoteBranch{}
	for _, branch := range f.branches {
		if !branch.protected {
			continue
		}
		for _, commit := range branch.Landed.Commits {
			owners[commit] = branch
		}
	}
	return owners
}

func (c claim) numbers() []int {
	var numbers []int
	for _, head := range c.heads {
		numbers = append(numbers, head.numbers...)
	}
	slices.Sort(numbers)
	return numbers
}

// verdictsByBase has verdicts on commits, by the tip of the branch that they were judged against, and then by commit.
type verdictsByBase map[string]map[string]landed.Result

// weighClaims looks in every protected branch for more landings of the claims' work.
func (s *Sweeper) weighClaims(ctx context.Context, f *remoteFacts, claims []claim) error {
	var commits []string
	for _, c := range claims {
		for _, head := range c.heads {
			commits = append(commits, head.Tip)
		}
	}
	inBranch := verdictsByBase{}
	for _, tip := range f.protectedTips() {
		results, err := s.judgeOnRemote(ctx, f, []string{tip}, commits)
		if err != nil {
			return err
		}
		inBranch[tip] = results
	}

	for _, c := range claims {
		branch := c.branch
		if c.cutFrom != nil && !inBranch[c.cutFrom.Tip][branch.Tip].Verdict.Proved() {
			branch.doubt = fmt.Sprintf("it is built on %s, which lacks it, so #%d may be open",
				c.cutFrom.Branch, branch.requestsAtTip[0])
			continue
		}
		landings, err := s.countLandings(ctx, c, inBranch)
		if err != nil {
			return err
		}
		if numbers := c.numbers(); len(numbers) > landings {
			branch.doubt = fmt.Sprintf("%s carry its work, but git shows only %s of it, so one may be open",
				listNumbers(numbers), count(landings, "merge"))
		}
	}
	return nil
}

// countLandings counts the separate witnesses of a claim's work. A witness that has another
// witness in its history is not counted, because the work came with that history.
func (s *Sweeper) countLandings(ctx context.Context, c claim, inBranch verdictsByBase) (int, error) {
	witnesses := map[string]bool{c.branch.Landed.Witness: true}
	for _, results := range inBranch {
		for _, head := range c.heads {
			if result := results[head.Tip]; result.Verdict.Proved() {
				witnesses[result.Witness] = true
			}
		}
	}
	if len(witnesses) == 1 {
		return 1, nil
	}
	separate, err := s.repo.Independent(ctx, slices.Collect(maps.Keys(witnesses)))
	return len(separate), err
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
