// Package landed proves by content that a commit's work is in a base, however
// it got there: by a merge, a squash or a rebase. It only reads the repository.
//
// Every positive verdict names a witness, a commit of the base at which anyone
// can confirm the proof with plain git.
package landed

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Verdict says whether a tip's work is in the base.
type Verdict int

// The verdicts, from worst to best. The zero one never permits a deletion.
const (
	Unknown      Verdict = iota // the check could not be made
	NotLanded                   // no proof holds
	Reverted                    // a proof holds, but the base took the whole change back
	ChangedSince                // a proof holds, and the base has changed one of the paths again
	Landed                      // a proof holds, and the base still has the content
)

var verdictNames = []string{"unknown", "not-landed", "reverted", "changed-since", "landed"}

func (v Verdict) String() string {
	if v < 0 || int(v) >= len(verdictNames) {
		v = Unknown
	}
	return verdictNames[v]
}

// MarshalText writes the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name. One that it does not know is Unknown.
func (v *Verdict) UnmarshalText(name []byte) error {
	*v = Verdict(max(slices.Index(verdictNames, string(name)), 0))
	return nil
}

// Proved reports that the work reached the base and was not taken back.
func (v Verdict) Proved() bool { return v == Landed || v == ChangedSince }

// Proof is the way in which a witness shows that a tip has landed.
type Proof string

// Each proof has a git command that confirms it.
const (
	ByAncestor Proof = "ancestor" // git merge-base --is-ancestor TIP WITNESS
	ByPaths    Proof = "paths"    // git diff --quiet WITNESS TIP -- PATHS
	ByReplay   Proof = "replay"   // git merge-tree --write-tree ONTO TIP gives the witness's tree
)

// Result is a verdict with its evidence. Commits are full object IDs.
type Result struct {
	Tip     string
	TipTime time.Time
	Verdict Verdict
	// Reason says in plain words why the verdict is Unknown.
	Reason string

	Proof       Proof
	Witness     string
	WitnessTime time.Time
	// Onto is the commit that a replay starts from.
	Onto string
	// RevertedBy is the commit of the base that finished taking the change back.
	RevertedBy string

	// MergeBase, Commits and Paths describe a tip that is not an ancestor of the base.
	MergeBase string
	Commits   []string // those that the base lacks, children before their parents
	Paths     []string
	// Differing lists the Paths at which the base differs from the witness or,
	// without a witness, from the tip.
	Differing []string
}

// Check judges each of the tips against base, reading history once for all of
// them. Base and tips are full commit IDs, and dir is anywhere in the repository.
// A tip that cannot be judged is Unknown, and does not fail the call.
func Check(ctx context.Context, dir, base string, tips []string) ([]Result, error) {
	return checkWith(ctx, dir, base, tips, func(repo *git.Repo) map[string]*branch { return judgeAll(ctx, repo, base, tips, nil) })
}

func checkWith(ctx context.Context, dir, base string, tips []string, verdicts func(*git.Repo) map[string]*branch) ([]Result, error) {
	for _, id := range append([]string{base}, tips...) {
		if !git.IsID(id) {
			return nil, fmt.Errorf("%q is not a full commit ID; resolve it with `git rev-parse`", id)
		}
	}
	if len(tips) == 0 {
		return nil, nil
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	byTip := verdicts(repo)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	results := make([]Result, len(tips))
	for i, tip := range tips {
		results[i] = byTip[tip].Result
	}
	return results, nil
}

// maxPrefixes bounds how many of a branch's commits Stranded tries.
const maxPrefixes = 200

// Stranded finds the newest commit that has landed of a branch whose tip has
// not, and counts the commits after it, which are stranded. The count is 0 if
// there is no such commit.
func Stranded(ctx context.Context, dir, base, tip string) (part Result, stranded int, err error) {
	if !git.IsID(base) || !git.IsID(tip) {
		return Result{}, 0, fmt.Errorf("%q and %q must be full commit IDs", base, tip)
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return Result{}, 0, err
	}
	parents, err := repo.Beyond(ctx, []string{tip}, []string{base})
	own := git.Reached(parents, tip)
	if err != nil || len(own) < 2 {
		return Result{}, 0, err
	}
	own = own[:min(len(own), maxPrefixes)]
	judged := judgeAll(ctx, repo, base, own, nil)
	for i, commit := range own {
		if judged[commit].Verdict.Proved() {
			return judged[commit].Result, i, nil
		}
	}
	return Result{}, 0, context.Cause(ctx)
}
