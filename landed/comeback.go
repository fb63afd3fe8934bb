package landed

import (
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// cameBack reports that the base has work which it seemed to revert, in a way that no proof shows.
func (j *judge) cameBack(found finding) bool {
	return j.hasEveryNewLine(found.work) || j.livesOnInCopies(found.witness) || j.madeAgain(found)
}

// madeAgain reports that the base made each edit again after the revert, perhaps among others, and still has it.
// That is how work which adds no line is seen to come back.
func (j *judge) madeAgain(found finding) bool {
	for _, edit := range j.landedEdits(found.witness) {
		makesIt := func(e history.Event) bool {
			includes, _ := j.includesEdit(e.Change, edit) // With an error, the revert stands.
			return includes
		}
		events := j.index.MainlineAfter(edit.Path, found.revertedBy)
		if !j.headHas(edit) || !slices.ContainsFunc(events[:min(len(events), maxComebacks)], makesIt) {
			return false
		}
	}
	return true
}

// maxComebacks bounds the changes to one file, after a revert, that are searched for the edit.
const maxComebacks = 20

// headHas reports that the base now has the lines that an edit adds, and lacks those that it removes.
func (j *judge) headHas(edit history.Change) bool {
	now := j.index.At(j.head, edit.Path, edit.From)
	if !edit.EditsLines() || !now.IsFile() {
		return now == edit.To
	}
	has, _ := j.askTexts(askHasEdit, textBlobs(edit.From, edit.To, now), func(texts []string) (bool, error) {
		made := lines.Edit{Old: texts[0], New: texts[1]}.Tally()
		return len(made) > 0 && lines.Edit{Old: texts[0], New: texts[2]}.Tally().Covers(made), nil
	})
	return has
}

// hasEveryNewLine reports that the work adds lines, and that the base has them all now.
func (j *judge) hasEveryNewLine(w *work) bool {
	addsLines := false
	for i := range w.paths {
		p := &w.paths[i]
		if !p.Changed() || !p.To.IsFile() {
			continue
		}
		if has, err := j.hasNewLines(p.Change, j.at(j.head, p)); !has || err != nil {
			return false
		}
		// The file as it was before has the new lines only if there are none.
		if none, err := j.hasNewLines(p.Change, p.From); !none && err == nil {
			addsLines = true
		}
	}
	return addsLines
}

// hasNewLines reports that a file has every line that a change adds, other than those it had before.
func (j *judge) hasNewLines(change history.Change, file history.Entry) (bool, error) {
	blobs := textBlobs(change.From, change.To, file)
	return j.askTexts(askHasNewLines, blobs, func(texts []string) (bool, error) {
		lacking := map[string]bool{}
		for _, line := range (lines.Edit{Old: texts[0], New: texts[1]}).NewLines() {
			lacking[line] = true
		}
		for line := range strings.SplitSeq(texts[2], "\n") {
			delete(lacking, line)
		}
		return len(lacking) == 0, nil
	})
}
