package landed

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// The kinds of question whose answers are remembered in history.Facts.
const (
	askHunkGrowths uint8 = iota
	askMergesAsWanted
	askSameEdit
	askIncludesEdit
	askSimilar
	askHasNewLines
	askKeepsDraft
	askLostFolder
)

func question(kind uint8, objects ...history.ObjectID) history.Question {
	q := history.Question{Kind: kind}
	copy(q.Objects[:], objects)
	return q
}

// askTexts answers a question from the texts of some blobs, unless the answer is remembered.
func (j *judge) askTexts(kind uint8, blobs []history.ObjectID, answer func([]string) (bool, error)) (bool, error) {
	return j.facts.Answer(question(kind, blobs...), func() (bool, error) {
		texts, err := j.reader.Load(blobs...)
		if err != nil {
			return false, err
		}
		return answer(texts)
	})
}

// maxComparisons bounds the files that are merged or compared in the search for one proof of one branch.
const maxComparisons = 2000

// countComparison counts a remembered answer too, so that no verdict depends on what is remembered.
func (j *judge) countComparison() error {
	j.comparisonsLeft--
	if j.comparisonsLeft < 0 {
		return fmt.Errorf("it took more than the limit of %d merges to compare", maxComparisons)
	}
	return nil
}

// growths returns by how many bytes the work grows a file, and by how many the base did.
func (j *judge) growths(m fileMerge) (theirs, wanted int64, err error) {
	if err := j.reader.Measure(m.base.Blob, m.theirs.Blob, m.ours.Blob, m.want.Blob); err != nil {
		return 0, 0, err
	}
	theirs, err = j.reader.Growth(history.Change{From: m.base, To: m.theirs})
	if err != nil {
		return 0, 0, err
	}
	wanted, err = j.reader.Growth(history.Change{From: m.ours, To: m.want})
	return theirs, wanted, err
}

// sizesFitExactly reports that the base changed each file, and grew it as much as the work does.
func (j *judge) sizesFitExactly(merges []fileMerge) bool {
	for _, m := range merges {
		if m.ours == m.want {
			return false
		}
		if theirs, wanted, err := j.growths(m); err != nil || theirs != wanted {
			return false
		}
	}
	return true
}

// sizesAllow rules out a merge from sizes alone. A clean merge adds to ours some
// of the hunks of theirs, and all of them unless both sides made the same hunk.
func (j *judge) sizesAllow(m fileMerge) (bool, error) {
	theirs, wanted, err := j.growths(m)
	if err != nil {
		return false, err
	}
	if wanted == 0 || wanted == theirs {
		return true, nil
	}
	hunks, err := j.facts.Numbers(question(askHunkGrowths, m.base.Blob, m.theirs.Blob), func() ([]int64, error) {
		texts, err := j.reader.Load(m.base.Blob, m.theirs.Blob)
		if err != nil {
			return nil, err
		}
		return lines.HunkGrowths(texts[0], texts[1])
	})
	return err == nil && lines.SomeMaySumTo(hunks, wanted), err
}

// mergesAsWanted merges the lines, and reports whether that is clean and gives what m wants.
func (j *judge) mergesAsWanted(m fileMerge) (bool, error) {
	if err := j.countComparison(); err != nil {
		return false, err
	}
	blobs := []history.ObjectID{m.base.Blob, m.theirs.Blob, m.ours.Blob, m.want.Blob}
	return j.askTexts(askMergesAsWanted, blobs, func(texts []string) (bool, error) {
		theirs := lines.Edit{Old: texts[0], New: texts[1]}
		wanted := lines.Edit{Old: texts[2], New: texts[3]}
		if !strings.Contains(wanted.New, theirs.Marker()) {
			return false, nil
		}
		merged, clean, err := lines.Merge(theirs.Old, wanted.Old, theirs.New)
		//safety:true a replay's lines must merge to the witness
		asWanted := clean && merged == wanted.New
		return asWanted, err
	})
}

// sameGrowth returns the events that edit a file's lines and grow it by as many bytes as edit does.
func (j *judge) sameGrowth(edit history.Change, events []history.Event) ([]history.Event, error) {
	if !edit.EditsLines() || len(events) == 0 {
		return nil, nil
	}
	if err := j.reader.MeasureEvents(events, edit.From.Blob, edit.To.Blob); err != nil {
		return nil, err
	}
	wanted, err := j.reader.Growth(edit)
	if err != nil {
		return nil, err
	}
	var alike []history.Event
	for _, e := range events {
		if !e.EditsLines() {
			continue
		}
		growth, err := j.reader.Growth(e.Change)
		if err != nil {
			return alike, err
		}
		if growth == wanted {
			alike = append(alike, e)
		}
	}
	return alike, nil
}

// firstSameEdit returns the commit of the first event that adds and removes the same lines as edit, or nil.
func (j *judge) firstSameEdit(edit history.Change, events []history.Event) (*history.Commit, error) {
	alike, sizeErr := j.sameGrowth(edit, events)
	for _, e := range alike {
		same, err := j.compareEdits(askSameEdit, e.Change, edit, func(a, b lines.Edit) bool {
			return a.MayInclude(b) && a.Tally().Same(b.Tally())
		})
		if err != nil {
			return nil, err
		}
		if same {
			return e.Commit, nil
		}
	}
	return nil, sizeErr
}

// includesEdit reports whether whole makes every hunk of part, among others.
func (j *judge) includesEdit(whole, part history.Change) (bool, error) {
	return j.compareEdits(askIncludesEdit, whole, part, lines.Includes)
}

// compareEdits applies a test to two edits of lines. Files that are too large to load fail the test.
func (j *judge) compareEdits(kind uint8, a, b history.Change, test func(a, b lines.Edit) bool) (bool, error) {
	if a.From == b.From && a.To == b.To {
		return true, nil
	}
	if !a.EditsLines() || !b.EditsLines() {
		return false, nil
	}
	blobs := []history.ObjectID{a.From.Blob, a.To.Blob, b.From.Blob, b.To.Blob}
	passed, err := j.askTexts(kind, blobs, func(texts []string) (bool, error) {
		return test(lines.Edit{Old: texts[0], New: texts[1]}, lines.Edit{Old: texts[2], New: texts[3]}), nil
	})
	if errors.Is(err, history.ErrLargeBlob) {
		return false, nil
	}
	return passed, err
}

// similar reports that two files share half of their content, as a renamed file does with its old self.
func (j *judge) similar(a, b history.Entry) (bool, error) {
	sizeA, err := j.reader.Size(a.Blob)
	if err != nil {
		return false, err
	}
	sizeB, err := j.reader.Size(b.Blob)
	if err != nil || max(sizeA, sizeB) > 2*min(sizeA, sizeB) {
		return false, err
	}
	if err := j.countComparison(); err != nil {
		return false, err
	}
	return j.askTexts(askSimilar, []history.ObjectID{a.Blob, b.Blob}, func(texts []string) (bool, error) {
		return lines.Edit{Old: texts[0], New: texts[1]}.Similar(), nil
	})
}

// textBlobs returns the blob of each regular file. For anything else it gives no object, which reads as an empty text.
func textBlobs(entries ...history.Entry) []history.ObjectID {
	blobs := make([]history.ObjectID, len(entries))
	for i, entry := range entries {
		if entry.IsFile() {
			blobs[i] = entry.Blob
		}
	}
	return blobs
}
