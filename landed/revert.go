package landed

import (
	"fmt"
	"slices"
)

// reverted finds the commit by which the base had taken back every edit that w proves.
func (j *judge) reverted(w witness) (*commit, error) {
	edits := j.landedEdits(w)
	gone := true
	for _, edit := range edits {
		now := j.index.at(j.head, j.paths.get(edit.path))
		if now == edit.to {
			return nil, nil
		}
		gone = gone && now == edit.from
	}
	// One edit that stands settles it, so start with those that are cheapest to follow.
	cost := func(edit change) int {
		if !edit.from.isFile() || !edit.to.isFile() {
			return 0
		}
		return len(j.index.after(edit.path, w.commit))
	}
	slices.SortFunc(edits, func(a, b change) int { return cost(a) - cost(b) })
	suspect := j.nextToTouchAll(edits, w.commit)
	var last *commit
	for _, edit := range edits {
		undoer, err := j.undoer(edit, w.commit, suspect)
		if undoer == nil && gone {
			return j.head, nil // a merge dropped the line that the witness is on
		}
		if err != nil {
			return nil, fmt.Errorf("it reached the base, but a revert cannot be ruled out: %s: %w", j.names[edit.path], err)
		}
		if undoer == nil {
			return nil, nil
		}
		if suspect = undoer; last == nil || undoer.order > last.order {
			last = undoer
		}
	}
	return last, nil
}

// landedEdits returns the branch's changes as the base received them.
func (j *judge) landedEdits(w witness) []change {
	var edits []change
	for i := range j.paths.list {
		p := &j.paths.list[i]
		edit := p.change
		if w.onto != nil {
			edit.from, edit.to = j.index.at(w.onto, p), j.index.at(w.commit, p)
		}
		if edit.from != edit.to {
			edits = append(edits, edit)
		}
	}
	return edits
}

// nextToTouchAll returns the next commit to change the first path, if it changes the others too.
func (j *judge) nextToTouchAll(edits []change, after *commit) *commit {
	events := j.index.after(edits[0].path, after)
	if len(events) == 0 {
		return nil
	}
	next := events[0].commit
	for _, edit := range edits[1:] {
		at := j.index.split(edit.path, next)
		if at == 0 || j.index[edit.path][at-1].commit != next {
			return nil
		}
	}
	return next
}

// undoer finds a commit past after that takes one edit back. In suspect it also
// recognises a revert that is mixed with other edits to the same file.
func (j *judge) undoer(edit change, after, suspect *commit) (*commit, error) {
	events := j.index.after(edit.path, after)
	modeOnly := edit.from.blob == edit.to.blob
	for _, e := range events {
		if e.to == edit.from || modeOnly && e.to.mode == edit.from.mode {
			return e.commit, nil
		}
	}
	if modeOnly || !edit.from.isFile() || !edit.to.isFile() {
		return nil, nil
	}
	undo := change{path: edit.path, from: edit.to, to: edit.from}
	if err := j.blobs.measureEvents(undo, events); err != nil {
		return nil, err
	}
	for _, e := range events {
		same, err := j.blobs.sameEdit(undo, *e.change)
		if err == nil && !same && e.commit == suspect {
			same, err = j.blobs.includesEdit(*e.change, undo)
		}
		if err != nil {
			return nil, err
		}
		if same {
			return e.commit, nil
		}
	}
	return nil, nil
}
