package landed

import (
	"fmt"
	"slices"
)

// reverted finds the commit by which the base had taken back every edit that w proves.
func (j *judge) reverted(w witness) (*commit, error) {
	edits := j.landedEdits(w)
	gone, dropped := true, !w.commit.mainline
	for _, edit := range edits {
		p := j.paths.get(edit.path)
		now := j.index.at(j.head, p)
		if now == edit.to {
			return nil, nil
		}
		gone = gone && now == edit.from && j.renameAt(edit, j.index.after(edit.path, w.commit)) < 0
		if merge := w.commit.arrival; dropped {
			dropped = j.index.at(merge, p) != edit.to && j.index.at(merge, p) == j.index.at(merge.firstParent(), p)
		}
	}
	if dropped {
		return w.commit.arrival, nil // that merge took none of the edits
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

// renamedTo returns the path, other than the branch's own, to which an event moves a file unchanged.
func (j *judge) renamedTo(e event) (pathID, bool) {
	if !e.to.absent() {
		return 0, false
	}
	if j.additions.commit != e.commit {
		j.additions.commit, j.additions.paths = e.commit, map[entry]pathID{}
		for _, other := range e.commit.diff.changes {
			if other.from.absent() {
				j.additions.paths[other.to] = other.path
			}
		}
	}
	path, added := j.additions.paths[e.from]
	return path, added && j.paths.get(path) == nil
}

// renameAt returns the index of the first of the events that renames an edit's file, or -1.
func (j *judge) renameAt(edit change, events []event) int {
	return slices.IndexFunc(events, func(e event) bool { _, renamed := j.renamedTo(e); return renamed && !edit.to.absent() })
}

// undoer finds a commit past after that takes one edit back, following its file through renames.
func (j *judge) undoer(edit change, after, suspect *commit) (*commit, error) {
	events := j.index.after(edit.path, after)
	rename := j.renameAt(edit, events)
	if rename < 0 {
		return j.undoerAmong(events, edit, suspect)
	}
	if undoer, err := j.undoerAmong(events[:rename], edit, suspect); undoer != nil || err != nil {
		return undoer, err
	}
	edit.path, _ = j.renamedTo(events[rename])
	return j.undoer(edit, events[rename].commit, suspect)
}

// undoerAmong also recognises, in suspect, a revert that is mixed with other edits to the same file.
func (j *judge) undoerAmong(events []event, edit change, suspect *commit) (*commit, error) {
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
