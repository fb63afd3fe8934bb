package history

import (
	"slices"
	"sort"
)

// Event is one commit of the base changing one path, compared with its first parent.
type Event struct {
	Change
	Commit *Commit
	// Breadth is how many paths the commit changes, and order its Order. They are
	// copied here since searches run over many events, and need no more of the commit.
	Breadth, order int32
}

// Index holds the events of a window, by path and oldest first.
type Index struct{ paths []pathEvents }

type pathEvents struct {
	mainline, side []Event
	// initial is what the path had before its first event.
	initial Entry
}

// NewIndex indexes the diffs of a window.
func NewIndex(facts *Facts, window []*Commit) *Index {
	x := &Index{paths: make([]pathEvents, len(facts.paths.list))}
	for _, c := range window {
		for _, change := range c.Diff.Changes {
			events := &x.paths[change.Path]
			if len(events.mainline)+len(events.side) == 0 {
				events.initial = change.From
			}
			event := Event{Change: change, Commit: c, Breadth: int32(len(c.Diff.Changes)), order: int32(c.Order)}
			if c.Mainline {
				events.mainline = append(events.mainline, event)
			} else {
				events.side = append(events.side, event)
			}
		}
	}
	return x
}

// countUpTo returns how many of the events are not later than c.
func countUpTo(events []Event, c *Commit) int {
	return sort.Search(len(events), func(i int) bool { return int(events[i].order) > c.Order })
}

// MainlineAfter returns a path's events on the first-parent line that come after c.
func (x *Index) MainlineAfter(path PathID, c *Commit) []Event {
	events := x.paths[path].mainline
	return events[countUpTo(events, c):]
}

// SideAfter returns a path's events on the lines that the base merged, that come after c.
func (x *Index) SideAfter(path PathID, c *Commit) []Event {
	events := x.paths[path].side
	return events[countUpTo(events, c):]
}

// Since returns the events that build on what c has at a path. If c is on a
// side line, those are the side events until its arrival, and the mainline's after it.
//
// Later side lines are left out. What they do counts when a merge brings it to
// the mainline, and a side line that merges the mainline only repeats its events.
func (x *Index) Since(path PathID, c *Commit) []Event {
	if c.Mainline {
		return x.MainlineAfter(path, c)
	}
	var events []Event
	for _, e := range x.SideAfter(path, c) {
		if e.Commit.Arrival != c.Arrival {
			break
		}
		if parent := e.Commit.FirstParent(); parent != nil && parent.Contains(c) {
			events = append(events, e)
		}
	}
	return append(events, x.MainlineAfter(path, c.Arrival)...)
}

// Last returns the latest event of a path on c's own first-parent line, which may be in c itself.
func (x *Index) Last(path PathID, c *Commit) (Event, bool) {
	events := &x.paths[path]
	if !c.Mainline {
		for _, e := range slices.Backward(events.side[:countUpTo(events.side, c)]) {
			if e.Commit.leadsTo(c) {
				return e, true
			}
		}
	}
	for _, e := range slices.Backward(events.mainline[:countUpTo(events.mainline, c)]) {
		if c.Mainline || e.Commit.leadsTo(c) {
			return e, true
		}
	}
	return Event{}, false
}

// Touches reports that c itself changes a path.
func (x *Index) Touches(c *Commit, path PathID) bool {
	e, _ := x.Last(path, c)
	return e.Commit == c
}

// At returns what c has at a path. If no commit of the window changes the path,
// the index does not know, and At returns unchanged.
func (x *Index) At(c *Commit, path PathID, unchanged Entry) Entry {
	events := &x.paths[path]
	if len(events.mainline)+len(events.side) == 0 {
		return unchanged
	}
	if e, found := x.Last(path, c); found {
		return e.To
	}
	return events.initial
}
