package history

import "time"

// Commit is a node of a Graph.
type Commit struct {
	ID      string
	Tree    ObjectID
	Time    time.Time
	Parents []*Commit
	// Cut reports that some of its parents are missing, or beyond the edge of a shallow clone.
	Cut bool
	// InBase reports that the commit is in the base's history. Only then is the rest set.
	InBase bool

	// Mainline reports that the commit is on the base's first-parent line.
	Mainline bool
	// Order is the commit's place in Graph.Base.
	Order int
	// Arrival is the oldest mainline commit that has this commit in its history.
	Arrival *Commit
	// Diff is against the first parent. It is set for the commits of a window.
	Diff *Diff

	// Every commit whose Order is at most hasAllUpTo is in this commit's history.
	hasAllUpTo int
	// First parents form a tree. A walk of that tree enters this commit at step
	// enter, and has seen all of its descendants by step leave.
	enter, leave int
}

// FirstParent returns nil for a root, and for the oldest commit that was read.
func (c *Commit) FirstParent() *Commit {
	if len(c.Parents) == 0 {
		return nil
	}
	return c.Parents[0]
}

// leadsTo reports whether c is on other's first-parent line. Both are in the base.
func (c *Commit) leadsTo(other *Commit) bool { return c.enter <= other.enter && other.enter < c.leave }

// Contains reports whether ancestor is c, or is in the history of c. Both are in the base.
func (c *Commit) Contains(ancestor *Commit) bool {
	if ancestor.Order > c.Order {
		return false
	}
	if ancestor.Order <= c.hasAllUpTo || ancestor.leadsTo(c) {
		return true
	}
	seen := map[*Commit]bool{}
	pending := []*Commit{c}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next == ancestor {
			return true
		}
		if next.Order > ancestor.Order && !seen[next] {
			seen[next] = true
			pending = append(pending, next.Parents...)
		}
	}
	return false
}

// ByOrder sorts commits of the base, oldest first.
func ByOrder(a, b *Commit) int { return a.Order - b.Order }

// parentsFirst lists tip and the commits that it reaches through those that
// enter accepts. Enter must accept no commit twice.
func parentsFirst(tip *Commit, enter func(*Commit) bool) []*Commit {
	type visit struct {
		commit     *Commit
		nextParent int
	}
	var list []*Commit
	stack := []visit{{commit: tip}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.nextParent == len(top.commit.Parents) {
			list = append(list, top.commit)
			stack = stack[:len(stack)-1]
			continue
		}
		parent := top.commit.Parents[top.nextParent]
		top.nextParent++
		if enter(parent) {
			stack = append(stack, visit{commit: parent})
		}
	}
	return list
}
