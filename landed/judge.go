package landed

import (
	"slices"
	"time"
)

// judge gives verdicts from the index, one branch at a time.
type judge struct {
	head  *commit // the base's tip
	index index
	names []string
	blobs *blobs

	branch *branch
	paths  pathSet
	merges []fileMerge // replays reuses it
	// additions indexes by content the files that one commit added.
	additions struct {
		commit *commit
		paths  map[entry]pathID
	}
}

// witness is a commit of the base at which a proof holds.
type witness struct {
	proof  Proof
	commit *commit
	onto   *commit // for a replay
}

func (j *judge) judge(b *branch) error {
	j.branch = b
	if err := j.paths.load(b, j.index); err != nil {
		return err
	}
	b.Paths = j.named(func(*branchPath) bool { return true })
	j.disprove()
	if !slices.ContainsFunc(j.paths.list, func(p branchPath) bool { return p.changed() }) {
		return nil // commits that cancel out prove nothing
	}
	// Each round either settles the verdict, or looks again past what undid the witness.
	for after := b.mergeBases[len(b.mergeBases)-1]; after != nil; {
		w, err := j.findWitness(after)
		if err != nil || w.commit == nil {
			return err
		}
		if after, err = j.weigh(w); err != nil {
			return err
		}
		b.prospects.Undone = b.prospects.Undone || after != nil
	}
	return nil
}

func (j *judge) findWitness(after *commit) (witness, error) {
	if c := j.samePaths(after); c != nil {
		return witness{proof: ByPaths, commit: c}, nil
	}
	return j.replay(after)
}

// weigh records the verdict that w supports. If a later commit undoes w, it returns that commit.
func (j *judge) weigh(w witness) (*commit, error) {
	b := j.branch
	differing := j.named(func(p *branchPath) bool { return j.index.at(j.head, p) != j.index.at(w.commit, p) })
	overtaker, err := j.overtaken(w, len(differing) > 0)
	if err != nil || overtaker != nil {
		j.disprove()
		return overtaker, err
	}
	b.Differing, b.RevertedBy = differing, ""
	if len(differing) == 0 {
		b.prove(Landed, w)
		return nil, nil
	}
	b.prove(ChangedSince, w)
	reverter, err := j.reverted(w)
	if reverter != nil {
		b.Verdict, b.RevertedBy = Reverted, reverter.id
	}
	return reverter, err
}

func (j *judge) disprove() {
	b := j.branch
	b.Verdict, b.Proof, b.Witness, b.WitnessTime, b.Onto, b.RevertedBy = NotLanded, "", "", time.Time{}, "", ""
	b.Differing = j.named(func(p *branchPath) bool { return j.index.at(j.head, p) != p.to })
}

// named lists the branch's paths that keep accepts.
func (j *judge) named(keep func(*branchPath) bool) []string {
	var names []string
	for i := range j.paths.list {
		if p := &j.paths.list[i]; keep(p) {
			names = append(names, j.names[p.path])
		}
	}
	slices.Sort(names)
	return names
}

// candidates lists once, oldest first, the commits past after with an event on
// the branch's paths that keep accepts.
func (j *judge) candidates(after *commit, keep func(*branchPath, event) bool) []*commit {
	var commits []*commit
	for i := range j.paths.list {
		p := &j.paths.list[i]
		for _, e := range j.index.after(p.path, after) {
			if keep(p, e) {
				commits = append(commits, e.commit)
			}
		}
	}
	slices.SortFunc(commits, func(a, b *commit) int { return a.order - b.order })
	return slices.Compact(commits)
}

// samePaths finds the latest commit at which all the branch's paths came to be as they are at the tip.
func (j *judge) samePaths(after *commit) *commit {
	arrivals := j.candidates(after, func(p *branchPath, e event) bool { return e.to == p.to })
	for _, c := range slices.Backward(arrivals) {
		same := true
		for i := 0; same && i < len(j.paths.list); i++ {
			same = j.index.at(c, &j.paths.list[i]) == j.paths.list[i].to
		}
		if same && j.branch.follows(c) {
			return c
		}
	}
	return nil
}

// overtaken finds a commit, from the witness on, that gives the base work which
// the branch later took back. The base then has the branch's earlier commits,
// and it is chance that they passed through the tip's content.
func (j *judge) overtaken(w witness, changedSince bool) (*commit, error) {
	for i := range j.paths.list {
		p := &j.paths.list[i]
		if len(p.passed) == 0 {
			continue
		}
		if slices.Contains(p.passed, j.index.at(w.commit, p)) && !p.changed() {
			return w.commit, nil
		}
		for _, e := range j.index.after(p.path, w.commit) {
			if changedSince && slices.Contains(p.passed, e.to) && j.onlyGivenUp(e.commit) {
				return e.commit, nil
			}
		}
	}
	if !changedSince || len(j.branch.steps) < 2 {
		return nil, nil
	}
	return j.pickedAfter(w.commit)
}

// onlyGivenUp reports that all a commit brings is content that the branch gave up.
func (j *judge) onlyGivenUp(c *commit) bool {
	return !slices.ContainsFunc(c.diff.changes, func(changed change) bool {
		p := j.paths.get(changed.path)
		return p == nil || !slices.Contains(p.passed, changed.to)
	})
}

// pickedAfter finds the next commit on the branch's paths if it is one of the
// branch's own commits, rebased over other changes to the same files.
func (j *judge) pickedAfter(w *commit) (*commit, error) {
	var next *commit
	for _, p := range j.paths.list {
		if events := j.index.after(p.path, w); len(events) > 0 && (next == nil || events[0].commit.order < next.order) {
			next = events[0].commit
		}
	}
	if next == nil || !j.withinPaths(next) {
		return nil, nil
	}
	steps := j.branch.steps
	for _, step := range steps[:len(steps)-1] {
		picked := len(step.changes) == len(next.diff.changes)
		for i := 0; picked && i < len(step.changes); i++ {
			var err error
			if picked, err = j.blobs.sameEdit(step.changes[i], next.diff.changes[i]); err != nil {
				return nil, err
			}
		}
		if picked {
			return next, nil
		}
	}
	return nil, nil
}

// withinPaths reports that a commit changes none but the branch's paths.
func (j *judge) withinPaths(c *commit) bool {
	if c.diff == nil {
		return false
	}
	for i := range c.diff.changes {
		if j.paths.place[c.diff.changes[i].path] == 0 {
			return false
		}
	}
	return true
}
