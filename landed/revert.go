package landed

import (
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// findRevert returns the commit by which the base had taken back every edit that the witness brought, or nil.
func (j *judge) findRevert(wit *witness) (*history.Commit, error) {
	edits := j.landedEdits(wit)
	for _, edit := range edits {
		if j.index.At(j.head, edit.Path, edit.From) == edit.To {
			return nil, nil
		}
	}
	// One edit that stands decides it, so start with those that are cheapest to follow.
	cost := map[history.PathID]int{}
	for _, edit := range edits {
		if edit.EditsLines() {
			cost[edit.Path] = len(j.index.MainlineAfter(edit.Path, wit.commit))
		}
	}
	slices.SortFunc(edits, func(a, b history.Change) int {
		if difference := cost[a.Path] - cost[b.Path]; difference != 0 {
			return difference
		}
		return j.compareNames(a.Path, b.Path)
	})

	search := revertSearch{judge: j, witness: wit}
	revert, err := search.undoAll(edits)
	if revert == nil || err != nil {
		return nil, err
	}
	// A file that seems deleted may have been moved and edited at once. That is costly to see, so it comes last.
	search.followEditedMoves = true
	j.comparisonsLeft = maxComparisons
	if again, err := search.undoAll(edits); err == nil {
		return again, nil
	}
	return revert, nil
}

// landedEdits returns the work's changes as the base received them.
func (j *judge) landedEdits(wit *witness) []history.Change {
	var edits []history.Change
	for i := range wit.brought.paths {
		p := &wit.brought.paths[i]
		edit := p.Change
		if wit.onto != nil {
			edit.From = j.at(wit.onto, p)
			edit.To = j.at(wit.commit, p)
		}
		if edit.Changed() {
			edits = append(edits, edit)
		}
	}
	return edits
}

// revertSearch follows a witness's edits through the base's later commits.
type revertSearch struct {
	*judge
	witness           *witness
	followEditedMoves bool
	// suspect is the commit in which a revert is seen even if it is mixed with other edits to the same file.
	suspect *history.Commit
}

// undoAll returns the last of the commits that take the edits back, or nil if one edit stands.
func (s *revertSearch) undoAll(edits []history.Change) (*history.Commit, error) {
	s.suspect = s.nextToTouchAll(edits)
	if s.sizesShowEditStands(edits) {
		return nil, nil
	}
	var last *history.Commit
	for _, edit := range edits {
		undo, err := s.undo(edit)
		if err != nil {
			err = s.aboutFile(edit.Path, err)
			return nil, fmt.Errorf("it reached the base, but a revert cannot be ruled out: %w", err)
		}
		if undo == nil {
			return nil, nil
		}
		s.suspect = undo
		if last == nil || undo.Order > last.Order {
			last = undo
		}
	}
	return last, nil
}

// sizesShowEditStands rules most reverts out with no file loaded. It reports true
// only if some edit has no later event that undo could accept.
func (s *revertSearch) sizesShowEditStands(edits []history.Change) bool {
	if s.suspect != nil || !s.witness.commit.Mainline {
		return false
	}
	var suspects []history.Event // those that may undo the edit before
	for _, edit := range edits {
		events := s.index.Since(edit.Path, s.witness.commit)
		opposite, err := s.sameGrowth(edit.Reversed(), events)
		if err != nil || !edit.EditsLines() || slices.ContainsFunc(events, history.Event.Deletes) {
			return false
		}
		for _, e := range events {
			if e.To == edit.From || inCommitOf(suspects, e.Commit) {
				opposite = append(opposite, e)
			}
		}
		if len(opposite) == 0 {
			return true
		}
		suspects = opposite
	}
	return false
}

func inCommitOf(events []history.Event, c *history.Commit) bool {
	return slices.ContainsFunc(events, func(e history.Event) bool { return e.Commit == c })
}

// nextToTouchAll returns the next commit to change the first edit's file, if it changes the other files too.
func (s *revertSearch) nextToTouchAll(edits []history.Change) *history.Commit {
	events := s.index.Since(edits[0].Path, s.witness.commit)
	if len(events) == 0 {
		return nil
	}
	next := events[0].Commit
	for _, edit := range edits[1:] {
		if !s.index.Touches(next, edit.Path) {
			return nil
		}
	}
	return next
}

// undo returns the commit that takes one edit back, or nil. It follows the file when the base moves it.
func (s *revertSearch) undo(edit history.Change) (*history.Commit, error) {
	since := s.witness.commit
	for {
		events := s.index.Since(edit.Path, since)
		move, err := s.firstMove(edit, events)
		if err != nil {
			return nil, err
		}
		if move != nil {
			events = events[:move.event]
		}
		if undo, err := s.undoAmong(edit, events); undo != nil || err != nil {
			return undo, err
		}
		if move == nil {
			return s.droppedByMerge(edit, since, events), nil
		}
		s.followedMove = true
		edit.Path = move.to
		since = move.commit
	}
}

// move is the event at which a file went to another path.
type move struct {
	event  int // its index
	commit *history.Commit
	to     history.PathID
}

// firstMove returns the first of the events that moves an edit's file, or nil.
func (s *revertSearch) firstMove(edit history.Change, events []history.Event) (*move, error) {
	if edit.Deletes() {
		return nil, nil
	}
	for i, e := range events {
		if !e.Deletes() {
			continue
		}
		to, moved, err := s.movedTo(s.witness.brought, e, s.followEditedMoves)
		if err != nil {
			return nil, err
		}
		if moved {
			return &move{event: i, commit: e.Commit, to: to}, nil
		}
	}
	return nil, nil
}

func (s *revertSearch) undoAmong(edit history.Change, events []history.Event) (*history.Commit, error) {
	onlyMode := edit.From.Blob == edit.To.Blob
	for _, e := range events {
		if e.To == edit.From || (onlyMode && e.To.Mode == edit.From.Mode) {
			return e.Commit, nil
		}
	}
	if undo, err := s.firstOpposite(edit, events); undo != nil || err != nil {
		return undo, err
	}
	mixed := slices.IndexFunc(events, func(e history.Event) bool { return e.Commit == s.suspect })
	if mixed < 0 {
		return nil, nil
	}
	if includes, err := s.includesEdit(events[mixed].Change, edit.Reversed()); !includes {
		return nil, err
	}
	return s.suspect, nil
}

// droppedByMerge is for an edit that a side line has at c, and the events since. It returns the merge
// of that line, if it passed over the side line's file for the mainline's, or for the file before the edit.
func (s *revertSearch) droppedByMerge(edit history.Change, c *history.Commit, since []history.Event) *history.Commit {
	if c.Mainline {
		return nil
	}
	offered := edit.To
	for _, e := range since {
		if !e.Commit.Mainline {
			offered = e.To
		}
	}
	merge := c.Arrival
	merged := s.index.At(merge, edit.Path, edit.From)
	mainline := s.index.At(merge.FirstParent(), edit.Path, edit.From)
	if merged != offered && (merged == mainline || merged == edit.From) {
		return merge
	}
	return nil
}
