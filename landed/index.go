package landed

import "sort"

// event is one commit of the base changing one path.
type event struct {
	commit *commit
	*change
}

// index holds each path's events, in the order of graph.base.
type index [][]event

func newIndex(window []*commit, paths int) index {
	x := make(index, paths)
	for _, c := range window {
		for i := range c.diff.changes {
			changed := &c.diff.changes[i]
			x[changed.path] = append(x[changed.path], event{c, changed})
		}
	}
	return x
}

func (x index) split(path pathID, c *commit) int {
	events := x[path]
	return sort.Search(len(events), func(i int) bool { return events[i].commit.order > c.order })
}

// after returns the events of a path that come after c.
func (x index) after(path pathID, c *commit) []event { return x[path][x.split(path, c):] }

// at returns what c has at a branch's path.
func (x index) at(c *commit, p *branchPath) entry {
	events := x[p.path]
	if len(events) == 0 {
		return p.from
	}
	for i := x.split(p.path, c) - 1; i >= 0; i-- {
		if events[i].commit.leadsTo(c) {
			return events[i].to
		}
	}
	return events[0].from
}
