package landed

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// movesWhatWorkDeletes reports that a file which the work deletes is absent from
// c only because the base moved it. The file lives on, so the deletion has not landed.
func (j *judge) movesWhatWorkDeletes(w *work, c *history.Commit) (bool, error) {
	var deletions []history.Event
	onlyDeletes := true
	for _, p := range w.paths {
		if !p.Deletes() {
			onlyDeletes = onlyDeletes && !p.Changed()
		} else if e, found := j.index.Last(p.Path, c); found {
			deletions = append(deletions, e)
		}
	}
	slices.SortFunc(deletions, func(a, b history.Event) int { return j.compareNames(a.Path, b.Path) })

	for _, deletion := range deletions {
		_, moved, err := j.movedTo(w, deletion, true)
		if err != nil {
			return false, j.aboutFile(deletion.Path, err)
		}
		//safety:false a move is no deletion
		if moved {
			return true, nil
		}
	}
	if !onlyDeletes {
		return false, nil // With other changes beside them, the deletions are clearly the work's own.
	}
	return j.movedInSteps(w, deletions, c)
}

// arrivals is the content that one commit put at new places.
type arrivals struct {
	commit *history.Commit
	// byBlob gives the paths that took each blob, and added lists the new files.
	byBlob map[history.ObjectID][]history.PathID
	added  []history.Change
}

func newArrivals(c *history.Commit) arrivals {
	a := arrivals{commit: c, byBlob: map[history.ObjectID][]history.PathID{}}
	for _, change := range c.Diff.Changes {
		if change.To.Absent() || change.To.Blob == change.From.Blob {
			continue
		}
		a.byBlob[change.To.Blob] = append(a.byBlob[change.To.Blob], change.Path)
		if change.Adds() && change.To.IsFile() {
			a.added = append(a.added, change)
		}
	}
	return a
}

// movedTo returns the path, other than the work's own, to which a commit moved
// the file that it deleted. With orEdited, a new file that is similar counts too.
func (j *judge) movedTo(w *work, deletion history.Event, orEdited bool) (history.PathID, bool, error) {
	if w.covers(deletion.Commit) {
		return 0, false, nil
	}
	if j.arrivals.commit != deletion.Commit {
		j.arrivals = newArrivals(deletion.Commit)
	}
	for _, path := range j.arrivals.byBlob[deletion.From.Blob] {
		if w.path(path) == nil {
			return path, true, nil
		}
	}
	if !orEdited || !deletion.From.IsFile() {
		return 0, false, nil
	}

	others := slices.DeleteFunc(slices.Clone(j.arrivals.added), func(c history.Change) bool {
		return w.path(c.Path) != nil
	})
	blobs := make([]history.ObjectID, len(others))
	for i, other := range others {
		blobs[i] = other.To.Blob
	}
	if err := j.reader.Measure(blobs...); err != nil {
		return 0, false, err
	}
	for _, other := range others {
		if similar, err := j.similar(deletion.From, other.To); similar || err != nil {
			return other.Path, similar, err
		}
	}
	return 0, false, nil
}
