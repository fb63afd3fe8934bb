package landed

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// Bounds on the search for a branch's pieces. Past them, ByPieces does not hold.
const (
	maxSplits      = 300
	maxPiecesPaths = 5000
)

// findPieces splits the branch after each of its commits, the latest first. It
// looks for a split whose first part is proved, and whose rest came in after that.
// The rest must have no merge commit, so that both parts have the same merge-base.
func (j *judge) findPieces(w *work, in scope) (*witness, error) {
	if len(w.paths) > maxPiecesPaths || !j.baseTouchesEveryChange(w) {
		return nil, nil
	}
	for n := 1; n < len(w.commits) && j.splitsLeft > 0; n++ {
		if len(w.commits[len(w.commits)-n].Parents) != 1 {
			break
		}
		j.splitsLeft--
		if wit := j.findSplit(w, w.lastCommits(n), in); wit != nil {
			return wit, nil
		}
	}
	return nil, nil
}

// findSplit returns the witness of the rest of a work, if the commits before that rest are proved.
func (j *judge) findSplit(w, rest *work, in scope) *witness {
	// The rest is much cheaper to rule out than the first part, so it comes first.
	if j.findRest(rest, in, nil) == nil {
		return nil
	}
	first := j.judgeFirstPiece(w, rest)
	if first.witness == nil {
		return nil
	}
	wit := j.findRest(rest, in, first.witness.commit)
	if wit == nil {
		return nil
	}
	// The rest may itself take the first part back. If anything else did, the first part is not proved.
	//safety:false a reverted first piece proves nothing
	if first.verdict == Reverted && first.revertedBy != wit.commit {
		return nil
	}
	wit.earlier = &first
	return wit
}

// findRest finds the commit that brought in the rest of a branch, on top of firstWitness unless that is nil.
func (j *judge) findRest(rest *work, in scope, firstWitness *history.Commit) *witness {
	if !j.baseTouchesEveryChange(rest) {
		return nil
	}
	var attempts []attempt
	for _, a := range ontoParents(j.commitsWithLikeChange(rest, in)) {
		if firstWitness == nil || a.onto.Contains(firstWitness) {
			attempts = append(attempts, a)
		}
	}
	j.comparisonsLeft = maxComparisons
	wit, _ := j.firstThatHolds(rest, slices.Values(attempts), 1) // an attempt that cannot be checked proves nothing
	return wit
}

// judgeFirstPiece decides the commits before rest, as if they were a branch of their own.
func (j *judge) judgeFirstPiece(w, rest *work) finding {
	if found, known := j.firstPieces[rest.start]; known {
		return found
	}
	found, _ := j.decide(w.before(rest)) // with an error, found has no witness
	if j.firstPieces == nil {
		j.firstPieces = map[*history.Commit]finding{}
	}
	j.firstPieces[rest.start] = found
	return found
}
