package landed

import (
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// commit is a node of the history that was read.
type commit struct {
	id, tree string
	time     time.Time
	parents  []*commit
	read     bool
	cut      bool // some of its parents are beyond a shallow edge, or missing

	// The rest is set for commits of the base.
	inBase   bool
	mainline bool    // on the base's first-parent line
	order    int     // its place in graph.base
	arrival  *commit // the oldest mainline commit that has it in its history
	covers   int     // every commit up to this order is in its history
	// enter and leave span the commits that have this one on their first-parent line.
	enter, leave int
	diff         *diff // against its first parent
}

func (c *commit) firstParent() *commit {
	if len(c.parents) == 0 {
		return nil
	}
	return c.parents[0]
}

// leadsTo reports whether c is on other's first-parent line.
func (c *commit) leadsTo(other *commit) bool { return c.enter <= other.enter && other.enter < c.leave }

// contains reports whether ancestor is in the history of c. Both are in the base.
func (c *commit) contains(ancestor *commit) bool {
	if ancestor.order > c.order {
		return false
	}
	if ancestor.order <= c.covers || ancestor.leadsTo(c) {
		return true
	}
	seen := map[*commit]bool{}
	for stack := []*commit{c}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next == ancestor {
			return true
		}
		if next.order > ancestor.order && next.covers < ancestor.order && !seen[next] {
			seen[next] = true
			stack = append(stack, next.parents...)
		}
	}
	return false
}

type graph struct {
	commits map[string]*commit
	// base lists the base's commits, parents first. What a mainline commit merged
	// comes just before it, so its history is exactly the list up to itself.
	base []*commit
	cuts []*commit // of the base
}

func (g *graph) node(id string) *commit {
	c := g.commits[id]
	if c == nil {
		c = &commit{id: id}
		g.commits[id] = c
	}
	return c
}

func (g *graph) add(found git.Commit) {
	c := g.node(found.ID)
	c.tree, c.time, c.read = found.Tree, found.Time, true
	c.parents = make([]*commit, len(found.Parents))
	for i, parent := range found.Parents {
		c.parents[i] = g.node(parent)
	}
}

// parentsFirst lists the commits that tip reaches through those that enter accepts.
func parentsFirst(tip *commit, enter func(*commit) bool) []*commit {
	type frame struct {
		commit *commit
		next   int
	}
	var list []*commit
	for stack := []frame{{commit: tip}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.commit.parents) {
			list, stack = append(list, top.commit), stack[:len(stack)-1]
			continue
		}
		parent := top.commit.parents[top.next]
		if top.next++; enter(parent) {
			stack = append(stack, frame{commit: parent})
		}
	}
	return list
}

func (g *graph) numberBase(tip *commit) {
	tip.inBase = true
	g.base = parentsFirst(tip, func(c *commit) bool {
		fresh := !c.inBase
		c.inBase = true
		return fresh
	})
	for c := tip; c != nil; c = c.firstParent() {
		c.mainline = true
	}
	for i, c := range g.base {
		c.order, c.covers = i, -1
		for _, parent := range c.parents {
			c.covers = max(c.covers, parent.covers)
		}
		if c.mainline {
			c.covers = i
		}
		if c.cut {
			g.cuts = append(g.cuts, c)
		}
	}
	for i, c := range slices.Backward(g.base) {
		if c.arrival = c; !c.mainline {
			c.arrival = g.base[i+1].arrival
		}
	}
	g.spanFirstParents()
}

func (g *graph) spanFirstParents() {
	size := make([]int, len(g.base))
	for _, c := range slices.Backward(g.base) {
		size[c.order]++
		if parent := c.firstParent(); parent != nil {
			size[parent.order] += size[c.order]
		}
	}
	free, freeRoot := make([]int, len(g.base)), 0
	for _, c := range g.base {
		next := &freeRoot
		if parent := c.firstParent(); parent != nil {
			next = &free[parent.order]
		}
		c.enter, c.leave = *next, *next+size[c.order]
		*next, free[c.order] = c.leave, c.enter+1
	}
}

// window returns, parents first, the commits whose diffs tell the content of
// the merge-bases and of all that descends from them.
func (g *graph) window(mergeBases []*commit) []*commit {
	wanted := make([]bool, len(g.base))
	for _, c := range mergeBases {
		wanted[c.order] = true
	}
	for _, c := range g.base {
		wanted[c.order] = wanted[c.order] || slices.ContainsFunc(c.parents, func(p *commit) bool { return wanted[p.order] })
	}
	// Follow first parents down to the commit where they all meet, which needs no diff.
	open := 0
	for _, is := range wanted {
		if is {
			open++
		}
	}
	var window []*commit
	sawRoot := false
	for _, c := range slices.Backward(g.base) {
		if !wanted[c.order] {
			continue
		}
		if open--; open == 0 && !sawRoot {
			break
		}
		window = append(window, c)
		if parent := c.firstParent(); parent == nil {
			sawRoot = true
		} else if !wanted[parent.order] {
			wanted[parent.order] = true
			open++
		}
	}
	slices.Reverse(window)
	return window
}
