package landed

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// Near is the commit of the base that holds most of a branch's change. It is a
// hint for a person, and never a reason to remove anything.
type Near struct {
	// Commit is "" if no commit holds at least half of the change. The rest is then zero too.
	Commit string
	Time   time.Time
	// Lines counts the lines that the branch adds or removes. A change that has
	// no lines, such as a new mode or a binary file, counts as one.
	Lines int
	// Held counts those of Lines that Commit holds.
	Held int
	// MissingPaths lists the paths of the changes that the base never got, in
	// Commit or in another commit.
	MissingPaths []string
	// Missing shows those changes as a diff without context. It is for reading, not for git apply.
	Missing string
}

// Bounds on the comparisons for one branch. Few commits are compared if the files are large, as lock files are.
const (
	minNearCandidates = 2
	maxNearCandidates = 100
	maxNearBytes      = 4 << 20
)

// Nearest returns, for each of the tips, the commit of base that holds most of
// its change. It is meant for tips that have no proof. Base and tips are full
// commit IDs. A tip that cannot be compared has no nearest commit, and does not fail the call.
func Nearest(ctx context.Context, dir, base string, tips []string) ([]Near, error) {
	if err := checkIDs(append([]string{base}, tips...)); err != nil || len(tips) == 0 {
		return nil, err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	byTip := map[string]Near{}
	facts := startingFacts(ctx, repo)
	defer repo.CarryOver(ctx, facts)
	newPass(ctx, repo, facts, base, tips).run(ctx, func(j *judge, b *branch, w *work) error {
		near, err := j.nearest(w)
		mu.Lock()
		defer mu.Unlock()
		byTip[b.Result.Tip] = near
		return err
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	nears := make([]Near, len(tips))
	for i, tip := range tips {
		nears[i] = byTip[tip]
	}
	return nears, nil
}

func (j *judge) nearest(w *work) (Near, error) {
	touched := func(p workPath) bool { return len(j.index.MainlineAfter(p.Path, w.oldestMergeBase())) > 0 }
	if !slices.ContainsFunc(w.paths, touched) {
		return Near{}, nil
	}
	patch, err := j.newPatch(w)
	if err != nil {
		return Near{}, err
	}
	near := Near{}
	for _, file := range patch {
		near.Lines += file.size()
	}

	var best *history.Commit
	j.nearBytesLeft = maxNearBytes
	for i, c := range j.nearCandidates(w, patch, (near.Lines+1)/2) {
		if i >= minNearCandidates && j.nearBytesLeft < 0 {
			break
		}
		if c.mayHold <= near.Held {
			continue
		}
		held, err := j.heldBy(w, patch, c.commit)
		if err != nil {
			return Near{}, err
		}
		if held > near.Held {
			best = c.commit
			near.Held = held
		}
	}
	if best == nil || 2*near.Held < near.Lines {
		return Near{}, nil
	}
	near.Commit = best.ID
	near.Time = best.Time
	j.nearBytesLeft = maxNearBytes
	near.MissingPaths, near.Missing, err = j.missing(w, patch, best)
	if err != nil {
		return Near{}, err
	}
	return near, nil
}

// nearCandidate is a commit, and the most lines that it may hold, going by the files that it touches.
type nearCandidate struct {
	commit  *history.Commit
	mayHold int
}

// nearCandidates lists the mainline commits that may hold at least some lines of the patch, the likeliest first.
func (j *judge) nearCandidates(w *work, patch []*filePatch, least int) []nearCandidate {
	mayHold := map[*history.Commit]int{}
	for _, file := range patch {
		size := file.size()
		for _, e := range j.index.MainlineAfter(file.Path, w.oldestMergeBase()) {
			mayHold[e.Commit] += size
		}
	}
	var candidates []nearCandidate
	for c, lines := range mayHold {
		if lines >= least {
			candidates = append(candidates, nearCandidate{commit: c, mayHold: lines})
		}
	}
	// Work is mostly merged soon after its last commit.
	slices.SortFunc(candidates, func(a, b nearCandidate) int {
		distanceA := a.commit.Time.Sub(w.tip().Time).Abs()
		distanceB := b.commit.Time.Sub(w.tip().Time).Abs()
		return cmp.Or(cmp.Compare(distanceA, distanceB), history.ByOrder(a.commit, b.commit))
	})
	return candidates[:min(len(candidates), maxNearCandidates)]
}

// heldBy counts the lines of the patch that a commit makes too. Blank lines and
// brackets are in most commits, so if it shares nothing else the count is 0.
func (j *judge) heldBy(w *work, patch []*filePatch, c *history.Commit) (int, error) {
	count := 0
	telling := false
	for _, file := range patch {
		e, found := j.index.Last(file.Path, c)
		if !found || e.Commit != c {
			continue
		}
		if j.isMove(w, e) {
			continue
		}
		made, err := j.linesOf(e.Change)
		if err != nil {
			return 0, err
		}
		for line, wanted := range file.lines {
			held := min(wanted, made[line])
			count += held
			telling = telling || (held > 0 && lines.HasWord(line.text))
		}
	}
	if !telling {
		return 0, nil
	}
	return count, nil
}

// isMove reports that an event deletes a file only to move it. It also reports true if that cannot be ruled out.
func (j *judge) isMove(w *work, e history.Event) bool {
	if !e.Deletes() {
		return false
	}
	j.comparisonsLeft = maxComparisons
	_, moved, err := j.movedTo(w, e, true)
	return moved || err != nil
}
