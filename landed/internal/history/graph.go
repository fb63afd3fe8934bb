package history

import "slices"

// Graph is the history of a base and some tips, back to a commit that they all share.
type Graph struct {
	commits map[string]*Commit
	// Base lists the base's commits, parents first. What a mainline commit merged
	// comes just before it, so its history is exactly the list up to itself.
	// The list is empty if the base's own commit is missing.
	Base []*Commit
	// cuts are the commits of Base that are Cut.
	cuts []*Commit
}

// Commit returns nil for a commit that is missing from the repository.
func (g *Graph) Commit(id string) *Commit { return g.commits[id] }

// Head is the base's own commit.
func (g *Graph) Head() *Commit { return g.Base[len(g.Base)-1] }

// Fork is where a tip that is not in the base stands in the graph.
type Fork struct {
	// Own lists the commits that the base lacks, parents first.
	Own []*Commit
	// MergeBases are the newest commits that the tip shares with the base, the latest first.
	MergeBases []*Commit
	// Cut reports that missing history could hide other commits or merge-bases.
	Cut bool
}

// Fork finds where a tip left the base.
func (g *Graph) Fork(tip *Commit) Fork {
	var shared []*Commit
	seen := map[*Commit]bool{}
	own := parentsFirst(tip, func(c *Commit) bool {
		if seen[c] {
			return false
		}
		seen[c] = true
		if c.InBase {
			shared = append(shared, c)
		}
		return !c.InBase
	})

	fork := Fork{Own: own}
	slices.SortFunc(shared, ByOrder)
	for _, c := range slices.Backward(shared) {
		if !fork.has(c) {
			fork.MergeBases = append(fork.MergeBases, c)
		}
	}
	ownCut := slices.ContainsFunc(own, func(c *Commit) bool { return c.Cut })
	baseCut := slices.ContainsFunc(g.cuts, func(c *Commit) bool { return !fork.has(c) })
	fork.Cut = ownCut || baseCut
	return fork
}

// has reports that a commit of the base is in the tip's history.
func (f Fork) has(c *Commit) bool {
	return slices.ContainsFunc(f.MergeBases, func(mergeBase *Commit) bool { return mergeBase.Contains(c) })
}

// numberBase sets the fields that only the base's commits have.
func (g *Graph) numberBase(head *Commit) {
	head.InBase = true
	g.Base = parentsFirst(head, func(c *Commit) bool {
		isNew := !c.InBase
		c.InBase = true
		return isNew
	})
	for c := head; c != nil; c = c.FirstParent() {
		c.Mainline = true
	}
	for i, c := range g.Base {
		c.Order = i
		c.hasAllUpTo = -1
		for _, parent := range c.Parents {
			c.hasAllUpTo = max(c.hasAllUpTo, parent.hasAllUpTo)
		}
		if c.Mainline {
			c.hasAllUpTo = i
		}
		if c.Cut {
			g.cuts = append(g.cuts, c)
		}
	}
	arrival := head
	for _, c := range slices.Backward(g.Base) {
		if c.Mainline {
			arrival = c
		}
		c.Arrival = arrival
	}
	g.numberFirstParentTree()
}

// numberFirstParentTree gives each commit a range of steps that holds the ranges of its children.
func (g *Graph) numberFirstParentTree() {
	descendants := make([]int, len(g.Base)) // each commit counts itself
	for _, c := range slices.Backward(g.Base) {
		descendants[c.Order]++
		if parent := c.FirstParent(); parent != nil {
			descendants[parent.Order] += descendants[c.Order]
		}
	}
	nextChildStep := make([]int, len(g.Base))
	nextRootStep := 0
	for _, c := range g.Base {
		nextStep := &nextRootStep
		if parent := c.FirstParent(); parent != nil {
			nextStep = &nextChildStep[parent.Order]
		}
		c.enter = *nextStep
		c.leave = c.enter + descendants[c.Order]
		*nextStep = c.leave
		nextChildStep[c.Order] = c.enter + 1
	}
}

// Window returns, parents first, the commits whose diffs tell the content of
// the merge-bases and of every commit that descends from them.
func (g *Graph) Window(mergeBases []*Commit) []*Commit {
	wanted := make([]bool, len(g.Base))
	for _, c := range mergeBases {
		wanted[c.Order] = true
	}
	isWanted := func(c *Commit) bool { return wanted[c.Order] }
	pending := 0
	for _, c := range g.Base {
		if isWanted(c) || slices.ContainsFunc(c.Parents, isWanted) {
			wanted[c.Order] = true
			pending++
		}
	}

	// Follow first parents down to the commit where they all meet, which needs no diff.
	var window []*Commit
	sawRoot := false
	for _, c := range slices.Backward(g.Base) {
		if !isWanted(c) {
			continue
		}
		pending--
		if pending == 0 && !sawRoot {
			break
		}
		window = append(window, c)
		if parent := c.FirstParent(); parent == nil {
			sawRoot = true
		} else if !isWanted(parent) {
			wanted[parent.Order] = true
			pending++
		}
	}
	slices.Reverse(window)
	return window
}
