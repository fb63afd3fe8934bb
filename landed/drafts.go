package landed

import (
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// A draft is a change that one of the branch's commits made and a later commit
// took back. If the base has a draft, then the commit that took it back has not
// landed, though a proof may hold by chance. Say that a branch adds A, adds B,
// and the base picks both commits. Then:
//
//   - If the branch takes B back, its tip equals the base's commit for A.
//     findLaterDraft sees that the base went on to add B.
//   - If the branch takes A back, merging its tip gives the base's commit for B.
//     mergeKeepsDraft sees that the base had A already.

// findLaterDraft returns a commit after the witness that gives the base one of the work's drafts, or nil.
//
// A rebase lands its commits one after another, so only the next commit to touch
// a draft's file counts. Further on, the base is free to return to a draft. But a
// tip that is newer than the witness may answer any commit since, so then all count.
func (j *judge) findLaterDraft(w *work, witness *history.Commit) (*history.Commit, error) {
	if len(w.commits) < 2 {
		return nil, nil
	}
	next := j.nextOnPaths(w, witness)
	if next == nil {
		return nil, nil
	}
	if bringsOnlyDetours(w, next) {
		return next, nil
	}
	for _, step := range w.steps {
		if len(step.Changes) == 0 {
			continue
		}
		events := j.index.Since(step.Changes[0].Path, witness)
		if !w.tip().Time.After(witness.Time) {
			events = events[:min(len(events), 1)]
		}
		if repeat, err := j.findRepeat(w, step, events); repeat != nil || err != nil {
			return repeat, err
		}
	}
	return nil, nil
}

// nextOnPaths returns the first commit after c that changes one of the work's paths, or nil.
func (j *judge) nextOnPaths(w *work, c *history.Commit) *history.Commit {
	var next *history.Commit
	for _, p := range w.paths {
		events := j.index.Since(p.Path, c)
		if len(events) > 0 && (next == nil || events[0].Commit.Order < next.Order) {
			next = events[0].Commit
		}
	}
	return next
}

// bringsOnlyDetours reports that all that c brings is content which the work
// tried after it already had the tip's content, and then gave up.
func bringsOnlyDetours(w *work, c *history.Commit) bool {
	for _, change := range c.Diff.Changes {
		p := w.path(change.Path)
		if p == nil {
			return false
		}
		left := slices.IndexFunc(p.steps, func(step history.Change) bool { return step.From == p.To })
		detour := workPath{Change: p.Change}
		if left >= 0 {
			detour.steps = p.steps[left:]
		}
		if !detour.hadDraft(change.To) {
			return false
		}
	}
	return true
}

// findRepeat is for a step that the work took back whole. It returns the first commit of the events that makes it.
func (j *judge) findRepeat(w *work, step *history.Diff, events []history.Event) (*history.Commit, error) {
	var candidates []*history.Commit
	for _, e := range events {
		leavesAlone := func(change history.Change) bool { return !j.index.Touches(e.Commit, change.Path) }
		if !slices.ContainsFunc(step.Changes, leavesAlone) {
			candidates = append(candidates, e.Commit)
		}
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	for _, change := range step.Changes {
		if takenBack, err := j.mayBeTakenBack(w.path(change.Path), change); !takenBack || err != nil {
			return nil, j.aboutFile(change.Path, err)
		}
	}
	for _, c := range candidates {
		if makes, err := j.makesStep(c, step); makes || err != nil {
			return c, err
		}
	}
	return nil, nil
}

// makesStep reports that a commit, which touches all of a step's paths, makes each of its changes.
func (j *judge) makesStep(c *history.Commit, step *history.Diff) (bool, error) {
	for _, change := range step.Changes {
		made, _ := j.index.Last(change.Path, c)
		sameMode := change.From.Blob == change.To.Blob && made.To.Mode == change.To.Mode
		sameEntry := !change.EditsLines() && made.To == change.To
		if sameMode || sameEntry {
			continue
		}
		if includes, err := j.includesEdit(made.Change, change); !includes || err != nil {
			return false, j.aboutFile(change.Path, err)
		}
	}
	return true, nil
}

// mayBeTakenBack reports that a later step restores what was at the path before a
// step, or shrinks the file by just as much as the step grew it.
func (j *judge) mayBeTakenBack(p *workPath, step history.Change) (bool, error) {
	if p.To == step.From {
		return true, nil
	}
	var later []history.Event
	for _, change := range p.steps[slices.Index(p.steps, step)+1:] {
		restoresMode := step.From.Blob == step.To.Blob && change.To.Mode == step.From.Mode
		if change.To == step.From || restoresMode {
			return true, nil
		}
		later = append(later, history.Event{Change: change})
	}
	opposite, err := j.sameGrowth(step.Reversed(), later)
	return len(opposite) > 0, err
}

// mergeKeepsDraft reports that the base had one of the work's drafts before the
// merge. The merge keeps it, since it sees only the sum of the work's commits.
func (j *judge) mergeKeepsDraft(w *work, a attempt) (bool, error) {
	renames := j.followedRenames(w, a)
	for i := range w.paths {
		p := &w.paths[i]
		merged := j.at(a.result, p)
		if merged == p.To {
			continue
		}
		if old := renames[p.Path]; old != nil {
			p = joined(old, p)
		}
		kept, err := j.keepsDraftAt(p, j.at(a.onto, p), merged)
		//safety:false a merge that keeps a draft is no proof
		if kept || err != nil {
			return true, j.aboutFile(p.Path, err)
		}
	}
	return false, nil
}

func (j *judge) keepsDraftAt(p *workPath, onto, merged history.Entry) (bool, error) {
	if p.hadDraft(merged) {
		return true, nil
	}
	for _, step := range p.steps {
		if step.To == p.To {
			continue
		}
		// This covers a file that the work added and removed again, too.
		if step.To.Mode != p.To.Mode && step.To.Mode == merged.Mode {
			return true, nil
		}
		if kept, err := j.keepsDraftLines(p, step, onto); kept || err != nil {
			return kept, err
		}
	}
	return false, nil
}

// keepsDraftLines reports that onto has all the lines of a step, or of the work
// up to that step, while the tip has not.
func (j *judge) keepsDraftLines(p *workPath, step history.Change, onto history.Entry) (bool, error) {
	blobs := textBlobs(p.From, p.To, onto, step.From, step.To)
	return j.askTexts(askKeepsDraft, blobs, func(texts []string) (bool, error) {
		byTip := lines.Edit{Old: texts[0], New: texts[1]}
		byBase := lines.Edit{Old: texts[0], New: texts[2]}
		byStep := lines.Edit{Old: texts[3], New: texts[4]}
		upToStep := lines.Edit{Old: texts[0], New: texts[4]}
		for _, draft := range []lines.Edit{byStep, upToStep} {
			if !strings.Contains(byBase.New, draft.Marker()) {
				continue
			}
			made := draft.Tally()
			if byBase.Tally().Covers(made) && !byTip.Tally().Covers(made) {
				return true, nil
			}
		}
		return false, nil
	})
}
