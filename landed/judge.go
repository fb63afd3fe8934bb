package landed

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// maxPaths is the most paths that a branch may touch and still be judged.
const maxPaths = 250_000

// judge gives verdicts from the index, one branch at a time. Each goroutine of a pass has its own.
type judge struct {
	head   *history.Commit // of the base
	index  *history.Index
	facts  *history.Facts
	reader *history.Reader

	// comparisonsLeft bounds the search for one proof, and splitsLeft the search for one branch's pieces.
	comparisonsLeft int
	splitsLeft      int
	// firstPieces holds the findings on the branch's earlier commits.
	firstPieces map[*history.Commit]finding
	// followedMove reports that the search for a revert has left the branch's own paths.
	followedMove bool
	// arrivals is kept for the commit that was last searched for a moved file.
	arrivals arrivals

	// The search for a nearest commit has a budget for each branch, and keeps the lines of the changes it compared.
	nearBytesLeft int64
	changeLines   map[history.Change]lineCounts
	keptLines     int
}

// witness is a commit of the base at which a proof holds.
type witness struct {
	proof  Proof
	commit *history.Commit
	// onto is the commit that the work is merged into, for the proofs that merge.
	onto *history.Commit
	// brought is the work that commit brought in: the whole branch or, for ByPieces, its last piece.
	brought *work
	// earlier is the finding on the commits before that piece.
	earlier *finding
}

// finding is the verdict on a work.
type finding struct {
	work       *work
	verdict    Verdict
	witness    *witness // nil if the verdict is NotLanded
	revertedBy *history.Commit
}

// scope is the part of the base in which a proof looks for a witness.
type scope struct {
	after *history.Commit
	// side selects the lines that the base merged, in place of its first-parent line.
	side bool
}

// examine sums up a branch's work, and hands it to do. A failure makes the branch Unknown.
func (j *judge) examine(b *branch, do func(*judge, *branch, *work) error) {
	if err := b.diffError(); err != nil {
		b.giveUpForNow("its changes cannot be read: " + err.Error())
		return
	}
	w := newWork(b, j.index)
	if len(w.paths) > maxPaths {
		b.giveUp(fmt.Sprintf("it touches %d paths, and the limit is %d", len(w.paths), maxPaths))
		return
	}
	j.splitsLeft = maxSplits
	j.firstPieces = nil
	j.followedMove = false
	j.reader.Failures = 0
	if err := do(j, b, w); err != nil {
		b.giveUp(err.Error())
	}
	b.FollowsMove = j.followedMove
	b.provisional = j.reader.Failures > 0
}

func (j *judge) giveVerdict(b *branch, w *work) error {
	b.Restored = j.namePaths(w, func(p *workPath) bool { return !p.Changed() })
	found, err := j.decide(w)
	if err != nil {
		b.Result.Paths = j.namePaths(w, func(*workPath) bool { return true })
		return err
	}
	b.Result = j.result(found)
	return nil
}

// decide looks for a witness, and then at what the base did after it.
func (j *judge) decide(w *work) (finding, error) {
	found := finding{work: w, verdict: NotLanded}
	//safety:false work that cancels out proves nothing
	if !w.changesAnything() {
		return found, nil
	}
	// When a later commit undoes a witness, the search goes on after that commit.
	for after := w.oldestMergeBase(); after != nil; {
		wit, err := j.findWitness(w, after)
		if err != nil {
			return finding{}, err
		}
		if wit == nil {
			break
		}
		found, after, err = j.weigh(w, wit)
		if err != nil {
			return finding{}, err
		}
	}
	if found.verdict == Reverted && j.cameBack(found) {
		found.verdict = ChangedSince
		found.revertedBy = nil
	}
	return found, nil
}

// findWitness tries each proof on the base's first-parent line, and then on the lines that it merged.
func (j *judge) findWitness(w *work, after *history.Commit) (*witness, error) {
	var doubt error
	for _, in := range []scope{{after: after}, {after: after, side: true}} {
		for _, d := range definitions() {
			if d.find == nil {
				continue
			}
			j.comparisonsLeft = maxComparisons
			wit, err := d.find(j, w, in)
			if wit != nil {
				wit.proof = d.proof
				return wit, nil
			}
			if d.mayDoubt {
				doubt = cmp.Or(doubt, err)
			}
		}
	}
	return nil, doubt
}

// weigh returns the verdict that a witness supports, and the later commit that undoes the witness, if there is one.
func (j *judge) weigh(w *work, wit *witness) (found finding, undoneBy *history.Commit, err error) {
	draftCommit, err := j.findLaterDraft(w, wit.commit)
	if err != nil {
		return finding{}, nil, err
	}
	//safety:false work that was taken back has not landed
	if draftCommit != nil {
		return finding{work: w, verdict: NotLanded}, draftCommit, nil
	}

	unchanged := !slices.ContainsFunc(w.paths, func(p workPath) bool { return j.changedSince(wit, &p) })
	//safety:true a later change is noticed
	if unchanged {
		return finding{work: w, verdict: Landed, witness: wit}, nil, nil
	}

	revert, err := j.findRevert(wit)
	if err != nil {
		return finding{}, nil, err
	}
	//safety:false a revert is noticed
	if revert != nil {
		return finding{work: w, verdict: Reverted, witness: wit, revertedBy: revert}, revert, nil
	}
	return finding{work: w, verdict: ChangedSince, witness: wit}, nil, nil
}

// changedSince reports that the base now differs, at a path, from the witness that brought that path in.
func (j *judge) changedSince(wit *witness, p *workPath) bool {
	for wit.earlier != nil && wit.brought.path(p.Path) == nil {
		wit = wit.earlier.witness
	}
	return j.at(j.head, p) != j.at(wit.commit, p)
}

// at returns what a commit of the base has at one of a work's paths.
func (j *judge) at(c *history.Commit, p *workPath) history.Entry {
	return j.index.At(c, p.Path, p.From)
}

// events returns a path's events within a scope, oldest first.
func (j *judge) events(path history.PathID, in scope) []history.Event {
	if in.side {
		return j.index.SideAfter(path, in.after)
	}
	return j.index.MainlineAfter(path, in.after)
}

// oldestFirst sorts commits of the base, and drops the repeats.
func oldestFirst(commits []*history.Commit) []*history.Commit {
	slices.SortFunc(commits, history.ByOrder)
	return slices.Compact(commits)
}

// result writes a finding out with IDs and names.
func (j *judge) result(found finding) Result {
	w := found.work
	r := Result{
		Tip:       w.tip().ID,
		TipTime:   w.tip().Time,
		Verdict:   found.verdict,
		Base:      j.head.ID,
		MergeBase: w.start.ID,
		Commits:   childrenFirst(w.commits),
		Paths:     j.namePaths(w, func(*workPath) bool { return true }),
	}
	wit := found.witness
	if wit == nil {
		r.Differing = j.namePaths(w, func(p *workPath) bool { return j.at(j.head, p) != p.To })
		return r
	}
	r.Differing = j.namePaths(w, func(p *workPath) bool { return j.changedSince(wit, p) })
	r.Proof = wit.proof
	r.Witness = wit.commit.ID
	r.WitnessTime = wit.commit.Time
	if wit.onto != nil {
		r.Onto = wit.onto.ID
	}
	if found.revertedBy != nil {
		r.RevertedBy = found.revertedBy.ID
	}
	if wit.earlier != nil {
		earlier := j.result(*wit.earlier)
		r.From = earlier.Tip
		r.FromResult = &earlier
	}
	return r
}

// namePaths returns the sorted names of the work's paths that keep accepts.
func (j *judge) namePaths(w *work, keep func(*workPath) bool) []string {
	names := make([]string, 0, len(w.paths))
	for i := range w.paths {
		if p := &w.paths[i]; keep(p) {
			names = append(names, j.facts.Path(p.Path))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return names
}

// compareNames orders paths by name. Path IDs depend on the order of reading, on which no verdict may.
func (j *judge) compareNames(a, b history.PathID) int {
	return cmp.Compare(j.facts.Path(a), j.facts.Path(b))
}

// aboutFile names the file that an error concerns.
func (j *judge) aboutFile(path history.PathID, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", j.facts.Path(path), err)
}
