package landed

import (
	"cmp"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// findPaths finds the earliest commit at which all of the work's paths came to be as they are at the tip.
func (j *judge) findPaths(w *work, in scope) (*witness, error) {
	var candidates []*history.Commit
	for i := range w.paths {
		p := &w.paths[i]
		for _, e := range j.events(p.Path, in) {
			if e.To == p.To {
				candidates = append(candidates, e.Commit)
			}
		}
	}

	var doubt error
	for _, c := range oldestFirst(candidates) {
		//safety:false a witness follows the merge-base
		if !w.precedes(c) {
			continue
		}
		if !j.sameAsTip(w, c) {
			continue
		}
		moved, err := j.movesWhatWorkDeletes(w, c)
		if err == nil && !moved {
			return &witness{commit: c, brought: w}, nil
		}
		doubt = cmp.Or(doubt, err)
	}
	return nil, doubt
}

func (j *judge) sameAsTip(w *work, c *history.Commit) bool {
	for i := range w.paths {
		p := &w.paths[i]
		//safety:false every path must be the same
		if j.at(c, p) != p.To {
			return false
		}
	}
	return true
}
