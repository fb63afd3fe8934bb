package landed

import (
	"fmt"
	"slices"
)

// maxPaths is the most paths that a branch may touch and still be judged.
const maxPaths = 250_000

// branch is a tip on its way to a verdict.
type branch struct {
	Result
	settled    bool
	tip        *commit
	own        []*commit // parents first
	mergeBases []*commit
	steps      []*diff // one for each non-merge commit in own
	// nets go from each merge-base to the tip. A straight line of commits needs none: its steps add up.
	nets []*diff

	witness   *commit
	prospects prospects
}

// branchPath is one of a branch's paths: from at the merge-base, to at the tip.
type branchPath struct {
	change
	// passed lists what the branch's commits had there on the way, and gave up.
	passed []entry
}

func (p *branchPath) changed() bool { return p.from != p.to }

func (b *branch) giveUp(reason string) {
	b.Verdict, b.Reason, b.settled = Unknown, reason, true
	b.Proof, b.Witness, b.Onto = "", "", ""
}

const cutHistory = "its history is shallow or has missing commits; `git fetch --unshallow` may complete it"

// locate finds where the tip stands in the graph, which may settle its verdict.
func (b *branch) locate(g *graph) {
	b.tip = g.commits[b.Tip]
	if b.tip == nil || !b.tip.read {
		b.giveUp("its commit is missing from the repository")
		return
	}
	b.TipTime = b.tip.time
	if b.tip.inBase {
		b.prove(Landed, witness{proof: ByAncestor, commit: b.tip.arrival})
		b.settled = true
		return
	}
	seen := map[*commit]bool{}
	b.own = parentsFirst(b.tip, func(c *commit) bool {
		fresh := !seen[c]
		seen[c] = true
		if fresh && c.inBase {
			b.mergeBases = append(b.mergeBases, c)
		}
		return fresh && !c.inBase
	})
	b.mergeBases = newest(b.mergeBases)
	for _, c := range slices.Backward(b.own) {
		b.Commits = append(b.Commits, c.id)
	}
	switch {
	case slices.ContainsFunc(b.own, func(c *commit) bool { return c.cut }), slices.ContainsFunc(g.cuts, b.lacks):
		b.giveUp(cutHistory)
	case len(b.mergeBases) == 0:
		b.giveUp("it shares no history with the base")
	default:
		b.MergeBase = b.mergeBases[0].id
	}
}

// newest drops the commits that are in another's history, and puts the latest first.
func newest(commits []*commit) []*commit {
	slices.SortFunc(commits, func(a, b *commit) int { return b.order - a.order })
	var kept []*commit
	for _, c := range commits {
		if !slices.ContainsFunc(kept, func(later *commit) bool { return later.contains(c) }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// lacks reports that a commit of the base is not in the tip's history.
func (b *branch) lacks(c *commit) bool {
	return !slices.ContainsFunc(b.mergeBases, func(mergeBase *commit) bool { return mergeBase.contains(c) })
}

// follows reports that a commit of the base has every merge-base in its history.
func (b *branch) follows(c *commit) bool {
	return !slices.ContainsFunc(b.mergeBases, func(mergeBase *commit) bool { return !c.contains(mergeBase) })
}

func (b *branch) wantDiffs(d *diffs) {
	for _, c := range b.own {
		if len(c.parents) < 2 {
			b.steps = append(b.steps, d.want(c.firstParent(), c))
		}
	}
	if len(b.steps) < len(b.own) {
		for _, mergeBase := range b.mergeBases {
			b.nets = append(b.nets, d.want(mergeBase, b.tip))
		}
	}
}

// pathSet holds one branch's paths at a time, with a lookup that needs no map.
type pathSet struct {
	list  []branchPath
	place []int32 // by pathID: one more than the index in list, or 0
}

func (s *pathSet) get(path pathID) *branchPath {
	if s.place[path] == 0 {
		return nil
	}
	return &s.list[s.place[path]-1]
}

func (s *pathSet) add(c change) *branchPath {
	if s.place[c.path] == 0 {
		s.list = append(s.list, branchPath{change: c})
		s.place[c.path] = int32(len(s.list))
	}
	return s.get(c.path)
}

// load fills the set with a branch's paths.
func (s *pathSet) load(b *branch, x index) error {
	for _, p := range s.list {
		s.place[p.path] = 0
	}
	s.list = s.list[:0]
	for _, d := range slices.Concat(b.nets, b.steps) {
		if d.err != nil {
			return fmt.Errorf("its changes cannot be read: %w", d.err)
		}
	}
	for _, net := range b.nets {
		for _, c := range net.changes {
			s.add(c)
		}
	}
	for _, step := range b.steps {
		for _, c := range step.changes {
			known := s.get(c.path) != nil
			p := s.add(c)
			if len(b.nets) == 0 {
				p.to = c.to
			} else if !known {
				p.from = x.at(b.mergeBases[0], p)
				p.to = p.from
			}
			p.passed = append(p.passed, c.to)
		}
	}
	if len(s.list) > maxPaths {
		return fmt.Errorf("it touches %d paths, and the limit is %d", len(s.list), maxPaths)
	}
	for i := range s.list {
		p := &s.list[i]
		p.passed = slices.DeleteFunc(p.passed, func(e entry) bool { return e == p.from || e == p.to })
	}
	return nil
}

func (b *branch) prove(verdict Verdict, w witness) {
	b.Verdict, b.Proof, b.Witness, b.WitnessTime, b.Onto = verdict, w.proof, w.commit.id, w.commit.time, ""
	if b.witness = w.commit; w.onto != nil {
		b.Onto = w.onto.id
	}
}
