package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// askSource gives each branch what the forge knows of it: fast-forwards, earlier merges, and open requests.
func (f *remoteFacts) askSource(ctx context.Context, source RequestSource) error {
	if err := f.confirmFastForwards(ctx, source); err != nil {
		return err
	}
	if err := f.countMergedRequests(ctx, source); err != nil {
		return err
	}
	open, err := source.Open(ctx)
	if err != nil {
		return err
	}
	if err := f.checkNames(open); err != nil {
		return err
	}

	from := map[string][]Request{}
	into := map[string][]Request{}
	strays := map[int]Request{}
	for _, request := range open {
		base := f.branchMeantBy(request.Base)
		into[base] = append(into[base], request)
		if request.Fork {
			continue
		}
		head := f.branchMeantBy(request.Head)
		from[head] = append(from[head], request)
		if f.tipOf(request.Head) == "" {
			strays[request.Number] = request
		}
	}
	for _, branch := range f.branches {
		branch.openFrom = from[branch.Branch]
		if branch.protected {
			continue
		}
		branch.openInto = into[branch.Branch]
		// Where a head is no branch's name, the request's ref still shows which branch it may be from.
		for _, number := range branch.requestsAtTip {
			if request, found := strays[number]; found && !slices.Contains(branch.openFrom, request) {
				branch.openFrom = append(branch.openFrom, request)
			}
		}
	}
	return nil
}

// branchMeantBy returns the remote's branch of that name, or "". If there
// is none, it reads a name such as origin/fix or owner/fix as fix.
func (f *remoteFacts) branchMeantBy(name string) string {
	for name != "" && f.tipOf(name) == "" {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

// checkNames refuses an answer whose names were spoilt on the way, since it would keep no branch.
// One name that is no branch's is not enough: a forge may leave a request open when its branch is deleted.
func (f *remoteFacts) checkNames(open []Request) error {
	for _, request := range open {
		names := []string{request.Base}
		if !request.Fork {
			names = append(names, request.Head)
		}
		for _, name := range names {
			if looksSpoilt(name) && f.tipOf(name) == "" {
				return fmt.Errorf("the source of requests gave #%d the branch %q, which %s does not have; "+
					"make it give bare names of branches, or close that request", request.Number, name, f.remote.Name)
			}
		}
	}

	isBranch := func(name string) bool {
		return f.tipOf(name) != "" || f.tipOf(strings.TrimPrefix(git.ShortName(name), f.remote.Name+"/")) != ""
	}
	namesABranch := func(r Request) bool { return isBranch(r.Base) || (!r.Fork && isBranch(r.Head)) }
	if slices.ContainsFunc(open, namesABranch) {
		return nil
	}
	isTip := f.branchTips()
	for _, request := range open {
		head := f.requestHeads[request.Number].ID
		headWasDeleted := head != "" && !isTip[head]
		if !request.Fork && !headWasDeleted {
			return fmt.Errorf("no open request names a branch of %s: #%d is from %q into %q; "+
				"make the source give bare names of branches, or close that request",
				f.remote.Name, request.Number, request.Head, request.Base)
		}
	}
	return nil
}

// missingValues are what jq and other tools print for a field that is not there.
var missingValues = []string{"null", "undefined", "None", "nil", "<nil>"}

// looksSpoilt reports a missing value, a name in quotes, and one with colour codes or other unseen characters.
func looksSpoilt(name string) bool {
	quoted := strings.IndexAny(name, "\"'`") == 0
	unseen := strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsPrint(c) })
	return quoted || unseen || slices.Contains(missingValues, name)
}

// confirmFastForwards marks the branches on the mainline that the source names as the head of a request at their tip.
func (f *remoteFacts) confirmFastForwards(ctx context.Context, source RequestSource) error {
	onMainline := filter(f.candidates(), (*remoteBranch).onMainline)
	var numbers []int
	for _, branch := range onMainline {
		numbers = append(numbers, branch.requestsAtTip...)
	}
	if len(numbers) == 0 {
		return nil
	}
	requests, err := source.Numbered(ctx, numbers)
	if err != nil {
		return err
	}
	byNumber := map[int]Request{}
	for _, request := range requests {
		byNumber[request.Number] = request
	}
	for _, branch := range onMainline {
		branch.fastForwarded = slices.ContainsFunc(branch.requestsAtTip, func(number int) bool {
			return byNumber[number].Head == branch.Branch && !byNumber[number].Fork
		})
	}
	return nil
}

// mergeLister is a RequestSource that also knows the requests that were merged lately.
type mergeLister interface {
	Merged(ctx context.Context) ([]Request, error)
}

// countMergedRequests finds the long-lived branches that leave no trace in
// git, as when each round is fast-forwarded, or squashed and then reset.
func (f *remoteFacts) countMergedRequests(ctx context.Context, source RequestSource) error {
	lister, canList := source.(mergeLister)
	candidates := f.candidates()
	if !canList || len(candidates) == 0 {
		return nil
	}
	merged, err := lister.Merged(ctx)
	if err != nil {
		return err
	}
	// A fix that was merged into three releases has been merged once into each.
	type route struct{ head, base string }
	merges := map[route]int{}
	most := map[string]int{}
	for _, request := range merged {
		if !request.Fork {
			taken := route{head: request.Head, base: request.Base}
			merges[taken]++
			most[request.Head] = max(most[request.Head], merges[taken])
		}
	}
	for _, branch := range candidates {
		if most[branch.Branch] >= leastHints {
			branch.timesMerged = max(branch.timesMerged, most[branch.Branch])
		}
	}
	return nil
}
