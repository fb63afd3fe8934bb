package landed

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// ByReplay and ByWithin both ask whether merging the work into one commit of the
// base gives what a later commit has at the work's paths. They differ in the
// commits that they try. IDs refute most attempts, and sizes nearly all the
// rest, so only a few are merged line by line.

// attempt asks whether merging the work into onto gives result, at the work's paths.
type attempt struct{ onto, result *history.Commit }

// maxLooseWithin bounds the attempts of ByWithin whose sizes fit only loosely.
const maxLooseWithin = 8

// findReplay tries the commits that change only the work's paths, each alone and
// as the end of a run of such commits, which is what a rebase makes.
func (j *judge) findReplay(w *work, in scope) (*witness, error) {
	if !j.baseTouchesEveryChange(w) {
		return nil, nil
	}
	var candidates []*history.Commit
	for _, p := range w.paths {
		if !p.Changed() {
			continue
		}
		for _, e := range j.events(p.Path, in) {
			if int(e.Breadth) <= len(w.paths) {
				candidates = append(candidates, e.Commit)
			}
		}
	}
	return j.firstThatHolds(w, runsEndingAt(w, oldestFirst(candidates)), math.MaxInt)
}

// runsEndingAt yields, for each of the commits, the runs that end there and keep to the work's paths.
// A run is no longer than the work.
func runsEndingAt(w *work, commits []*history.Commit) iter.Seq[attempt] {
	return func(yield func(attempt) bool) {
		for _, result := range commits {
			first := result
			for range max(len(w.steps), 1) {
				onto := first.FirstParent()
				if onto == nil || !w.covers(first) {
					break
				}
				if !yield(attempt{onto: onto, result: result}) {
					return
				}
				first = onto
			}
		}
	}
}

// findWithin tries single commits, whatever else they change.
func (j *judge) findWithin(w *work, in scope) (*witness, error) {
	if !j.baseTouchesEveryChange(w) {
		return nil, nil
	}
	candidates := j.commitsWithLikeChange(w, in)
	// A commit that makes only a part of each change, since the base had the other part, shows no such likeness.
	events := j.rarestEvents(w, in)
	for _, e := range events[:min(len(events), maxLooseWithin)] {
		candidates = append(candidates, e.Commit)
	}
	return j.firstThatHolds(w, slices.Values(ontoParents(candidates)), maxLooseWithin)
}

func ontoParents(commits []*history.Commit) []attempt {
	var attempts []attempt
	for _, c := range oldestFirst(commits) {
		if parent := c.FirstParent(); parent != nil {
			attempts = append(attempts, attempt{onto: parent, result: c})
		}
	}
	return attempts
}

// baseTouchesEveryChange reports false if the base has done nothing that could be one of the work's changes.
func (j *judge) baseTouchesEveryChange(w *work) bool {
	if len(w.mergeBases) > 1 || !w.mergeBases[0].Mainline {
		return true // the base may have made a change on another line, before the merge-base
	}
	mayRename := slices.ContainsFunc(w.paths, func(p workPath) bool { return p.Deletes() })
	for _, p := range w.paths {
		if !p.Changed() {
			continue
		}
		mayMergeLines := p.To.IsFile() && (p.From.IsFile() || mayRename)
		couldBeIt := func(e history.Event) bool { return e.To == p.To || mayMergeLines }
		touched := slices.ContainsFunc(j.index.MainlineAfter(p.Path, w.mergeBases[0]), couldBeIt) ||
			slices.ContainsFunc(j.index.SideAfter(p.Path, w.mergeBases[0]), couldBeIt)
		if !touched {
			return false
		}
	}
	return true
}

// commitsWithLikeChange lists the commits that give one of the work's files the
// tip's content, or that grow it by as many bytes as the work does.
func (j *judge) commitsWithLikeChange(w *work, in scope) []*history.Commit {
	var commits []*history.Commit
	for _, p := range w.paths {
		events := j.events(p.Path, in)
		if !p.Changed() || len(events) == 0 {
			continue
		}
		for _, e := range events {
			sameNewMode := p.From.Mode != p.To.Mode && e.From.Mode == p.From.Mode && e.To.Mode == p.To.Mode
			if e.To == p.To || (sameNewMode && p.From.Blob == p.To.Blob) {
				commits = append(commits, e.Commit)
			}
		}
		// A size that cannot be read only costs this search a candidate.
		alike, _ := j.sameGrowth(p.Change, events)
		for _, e := range alike {
			commits = append(commits, e.Commit)
		}
	}
	return commits
}

// rarestEvents returns the events of the changed path that has the fewest, but some.
func (j *judge) rarestEvents(w *work, in scope) []history.Event {
	var rarest []history.Event
	for _, p := range w.paths {
		events := j.events(p.Path, in)
		if in.side {
			// Which other side commits are indexed depends on the other branches of the pass.
			unrelated := func(e history.Event) bool { return !w.precedes(e.Commit) }
			events = slices.DeleteFunc(slices.Clone(events), unrelated)
		}
		if !p.Changed() || len(events) == 0 {
			continue
		}
		if rarest == nil || cmp.Or(len(events)-len(rarest), j.compareNames(p.Path, rarest[0].Path)) < 0 {
			rarest = events
		}
	}
	return rarest
}

// firstThatHolds returns the first attempt that holds. Those whose sizes fit
// exactly come before the loose ones, of which it tries at most maxLoose.
func (j *judge) firstThatHolds(w *work, attempts iter.Seq[attempt], maxLoose int) (*witness, error) {
	var doubt error
	var loose []attempt
	for a := range attempts {
		merges, possible := j.lineMerges(w, a)
		if !possible {
			continue
		}
		if !j.sizesFitExactly(merges) {
			loose = append(loose, a)
			continue
		}
		holds, err := j.holds(w, a, merges)
		if holds {
			return &witness{commit: a.result, onto: a.onto, brought: w}, nil
		}
		doubt = cmp.Or(doubt, err)
	}
	for _, a := range loose[:min(len(loose), maxLoose)] {
		merges, _ := j.lineMerges(w, a)
		holds, err := j.holds(w, a, merges)
		if holds {
			return &witness{commit: a.result, onto: a.onto, brought: w}, nil
		}
		doubt = cmp.Or(doubt, err)
	}
	return nil, doubt
}

// lineMerges takes an attempt as far as modes and IDs can. If they do not refute
// it, it returns the files that both sides edited, whose lines must be merged.
func (j *judge) lineMerges(w *work, a attempt) (merges []fileMerge, possible bool) {
	if !w.precedes(a.onto) {
		return nil, false
	}
	changesSomething := false
	renames := j.followedRenames(w, a)
	for i := range w.paths {
		p := &w.paths[i]
		m := fileMerge{path: p.Path, base: p.From, ours: j.at(a.onto, p), theirs: p.To, want: j.at(a.result, p)}
		if other := renames[p.Path]; other != nil {
			changesSomething = true
			if p.Deletes() {
				continue // The file is merged at its new name.
			}
			m.base = other.From
			m.ours = j.at(a.onto, other)
		}
		switch m.byIDs() {
		case mergeDiffers:
			return nil, false
		case mergeNeedsLines:
			merges = append(merges, m)
		case mergeMatches:
		}
		changesSomething = changesSomething || !m.leftAlone()
	}
	//safety:false a merge that changes nothing is no proof
	if !changesSomething {
		return nil, false
	}
	return merges, true
}

// holds finishes an attempt that IDs did not refute. It reports false with any error.
func (j *judge) holds(w *work, a attempt, merges []fileMerge) (bool, error) {
	slices.SortFunc(merges, j.compareMerges)
	for _, m := range merges {
		if allowed, err := j.sizesAllow(m); !allowed {
			return false, j.aboutFile(m.path, err)
		}
	}
	for i, m := range merges {
		if i == 1 {
			j.expectTexts(merges[1:]) // once one file merges as wanted, the others nearly always do
		}
		if asWanted, err := j.mergesAsWanted(m); !asWanted {
			return false, j.aboutFile(m.path, err)
		}
	}
	if len(w.mergeBases) > 1 {
		return false, errors.New("it has several merge-bases with the base, so its merge cannot be replayed")
	}

	if conflict, err := j.renamesMayConflict(w, a); conflict || err != nil {
		return false, err
	}
	if moved, err := j.movesWhatWorkDeletes(w, a.result); moved || err != nil {
		return false, err
	}
	keepsDraft, err := j.mergeKeepsDraft(w, a)
	return err == nil && !keepsDraft, err
}

// compareMerges puts last the files that the commit left alone, which are the least likely to refute an attempt.
func (j *judge) compareMerges(a, b fileMerge) int {
	switch {
	case a.leftAlone() == b.leftAlone():
		return j.compareNames(a.path, b.path)
	case a.leftAlone():
		return 1
	}
	return -1
}
