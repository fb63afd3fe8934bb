package sweep

import (
	"context"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// requestSearch finds the pull requests that have a local tip in their history, and keeps
// their heads as carriers.
//
// A remote lists each request's head, but not what lies under it. So the search first fetches
// the requests that something points to, such as a number in the subject of the commit that
// is nearest to a branch. Only if a branch is still unexplained does it look through the rest,
// without their files. However many branches there are, that is three fetches at most,
// and in a partial clone four more for trees and files.
type requestSearch struct {
	*Sweeper
	remote *git.Remote
	// heads has the remote's requests by number, and numbers has them by head.
	heads   map[int]string
	numbers map[string]int

	facts *facts
}

// mostSearched bounds the requests that one search looks through. It takes the newest.
const mostSearched = 5000

func (r *requestSearch) run(ctx context.Context) error {
	f, err := r.readRepository(ctx)
	if err != nil {
		return err
	}
	r.facts = f
	if err := r.dropUnusedCarriers(ctx); err != nil {
		return err
	}
	if err := r.completeTips(ctx); err != nil {
		return err
	}
	if len(r.heads) == 0 {
		return r.completeCarriers(ctx)
	}
	r.progress("looking for pull requests")
	subjects, err := r.judgeEverything(ctx)
	if err != nil {
		return err
	}
	likely, suspects, err := r.likelyRequests(ctx, filter(subjects, (*subject).notLanded))
	if err != nil {
		return err
	}
	likely = append(likely, r.proofsOfPushing(subjects)...)
	if err := r.keepCarriers(ctx, likely, subjects); err != nil {
		return err
	}
	if err := r.searchTheRest(ctx, filter(suspects, r.unexplained)); err != nil {
		return err
	}
	return r.completeCarriers(ctx)
}

// judgeEverything gives every subject of this clone a verdict, which may come from the cache.
func (r *requestSearch) judgeEverything(ctx context.Context) ([]*subject, error) {
	f := r.facts
	if err := f.consider(nil); err != nil {
		return nil, err
	}
	subjects := f.judged()
	if err := r.findCarried(ctx, f); err != nil {
		return nil, err
	}
	if err := r.giveVerdicts(ctx, f, subjects, true); err != nil {
		return nil, err
	}
	return subjects, r.judgeHeads(ctx, f, subjects)
}

func (sub *subject) notLanded() bool { return sub.Landed.Verdict == landed.NotLanded }

// proofsOfPushing lists the requests at tips that nothing else shows to have been pushed.
func (r *requestSearch) proofsOfPushing(subjects []*subject) []int {
	var numbers []int
	for _, sub := range subjects {
		number := r.numbers[sub.Landed.Tip]
		known := r.facts.oncePushed(sub) || r.facts.hasOwnRemoteCopy(sub)
		// The advice for unproved work needs more than a pushed mark, or an upstream that only looks gone.
		if sub.notLanded() {
			known = r.facts.deletedFromRemote(sub) || r.facts.hasOwnRemoteCopy(sub)
		}
		if number != 0 && !sub.isAncestor() && !known {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// likelyRequests lists the requests that something points to. It also returns the suspects:
// the subjects that look as if a request had taken them further, and been merged.
func (r *requestSearch) likelyRequests(ctx context.Context, unproved []*subject) ([]int, []*subject, error) {
	var numbers []int
	var candidates []*subject
	for _, sub := range unproved {
		numbers = append(numbers, r.facts.requestOf(sub))
		// A request that was closed may have been taken up in another.
		if r.unexplained(sub) || !r.facts.hasOwnRemoteCopy(sub) {
			candidates = append(candidates, sub)
		}
	}
	nearest, err := r.Nearest(ctx, entriesOf(candidates))
	if err != nil {
		return nil, nil, err
	}
	var commits []string
	var suspects []*subject
	for i, sub := range candidates {
		if nearest[i].Commit != "" {
			commits = append(commits, nearest[i].Commit)
		}
		if nearest[i].Commit != "" || (r.facts.oncePushed(sub) && !r.facts.hasOwnRemoteCopy(sub)) {
			suspects = append(suspects, sub)
		}
	}
	subjects, err := r.repo.Subjects(ctx, commits)
	for _, subject := range subjects {
		numbers = append(numbers, git.RequestsIn(subject)...)
	}
	// A request whose head is an unproved tip can prove nothing.
	tips := judgedTips(unproved)
	numbers = filter(numbers, func(number int) bool { return !slices.Contains(tips, r.heads[number]) })
	return numbers, suspects, err
}

// unexplained reports that no request is known to have a subject's tip.
func (r *requestSearch) unexplained(sub *subject) bool {
	tip := sub.Landed.Tip
	return r.numbers[tip] == 0 && r.facts.carried[tip].request == 0
}

// keepCarriers fetches the heads of requests, and keeps those that have one of the subjects' tips.
func (r *requestSearch) keepCarriers(ctx context.Context, numbers []int, subjects []*subject) error {
	f := r.facts
	slices.Sort(numbers)
	numbers = filter(slices.Compact(numbers), func(number int) bool {
		return r.heads[number] != "" && r.heads[number] != f.refs.Get(git.RequestCarrier(number)).ID
	})
	if len(numbers) == 0 {
		return nil
	}
	heads := r.headsOf(numbers)
	if err := r.remote.FetchCommits(ctx, heads); err != nil {
		return err
	}
	history, err := r.repo.Beyond(ctx, heads, git.BaseIDs(f.allBases()))
	if err != nil {
		return err
	}
	carrying := git.Descendants(history, heads, judgedTips(subjects))
	var updates []git.RefUpdate
	for _, number := range numbers {
		if head := r.heads[number]; slices.Contains(carrying, head) {
			name := git.RequestCarrier(number)
			updates = append(updates, git.RefUpdate{Name: name, Old: f.refs.Get(name).ID, New: head})
		}
	}
	if err := r.repo.UpdateRefs(ctx, "keep a request's head", updates...); err != nil {
		return err
	}
	f.refs, err = r.repo.Refs(ctx, git.Heads, git.Remotes, git.Carriers)
	if err != nil {
		return err
	}
	return r.findCarried(ctx, f)
}

func (r *requestSearch) headsOf(numbers []int) []string {
	heads := make([]string, len(numbers))
	for i, number := range numbers {
		heads[i] = r.heads[number]
	}
	return heads
}

// searchTheRest looks through the requests that no earlier search has tried for these subjects.
func (r *requestSearch) searchTheRest(ctx context.Context, subjects []*subject) error {
	// A shallow clone's objects cannot be lent to the repository that the search fetches into.
	if shallow, _ := r.repo.Shallow(); len(subjects) == 0 || len(shallow) > 0 {
		return nil
	}
	tips := judgedTips(subjects)
	memory := r.readSearched()
	all := slices.Sorted(maps.Keys(r.heads))
	newest := all[max(len(all)-mostSearched, 0):]
	untried := filter(r.headsOf(newest), func(head string) bool { return !memory.covers(head, tips) })
	if len(untried) == 0 {
		return nil
	}
	r.progress("looking through %s", count(len(untried), "pull request"))
	carrying, err := r.remote.Carrying(ctx, untried, tips, git.BaseIDs(r.facts.allBases()))
	if err != nil {
		return err
	}
	var numbers []int
	for _, head := range carrying {
		numbers = append(numbers, r.numbers[head])
	}
	if err := r.keepCarriers(ctx, numbers, subjects); err != nil {
		return err
	}
	r.writeSearched(searched{Heads: r.headsOf(newest), Tips: judgedTips(filter(subjects, r.unexplained))})
	return nil
}

// dropUnusedCarriers deletes the carriers of branches that are gone for good.
// A branch in the trash keeps its carriers, since undo may bring it back.
func (r *requestSearch) dropUnusedCarriers(ctx context.Context) error {
	f := r.facts
	kept := f.refs.Under(git.Carriers)
	if len(kept) == 0 {
		return nil
	}
	var carriers []string
	for _, ref := range kept {
		carriers = append(carriers, ref.ID)
	}
	tips := f.localTips()
	for _, run := range f.runs {
		for _, item := range run.Items {
			tips = slices.Concat(tips, []string{item.Tip}, item.Commits)
		}
	}
	history, err := r.repo.Beyond(ctx, carriers, []string{f.base.ID})
	if err != nil {
		return err
	}
	used := git.Descendants(history, carriers, tips)
	var deletions []git.RefUpdate
	for _, ref := range kept {
		if !slices.Contains(used, ref.ID) {
			deletions = append(deletions, git.RefUpdate{Name: ref.Name, Old: ref.ID})
		}
	}
	if err := r.repo.UpdateRefs(ctx, "drop a carrier", deletions...); err != nil {
		return err
	}
	f.refs, err = r.repo.Refs(ctx, git.Heads, git.Remotes, git.Carriers)
	return err
}

// judgedTips returns the commit that each subject's verdict is about: its tip, or else its detached HEAD.
func judgedTips(subjects []*subject) []string {
	tips := make([]string, len(subjects))
	for i, sub := range subjects {
		tips[i] = sub.Landed.Tip
	}
	return tips
}

// localTips lists the commits of the local branches, and of the worktrees' detached HEADs.
func (f *facts) localTips() []string {
	var tips []string
	for _, ref := range f.refs.Under(git.Heads) {
		tips = append(tips, ref.ID)
	}
	for _, tree := range f.worktrees {
		if tree.Branch == "" && tree.Head != "" {
			tips = append(tips, tree.Head)
		}
	}
	return tips
}
