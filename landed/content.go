package landed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// The kinds of question whose answers are remembered in history.Facts.
const (
	askHunkGrowths uint8 = iota
	askMergesAsWanted
	askFingerprint
	askIncludesEdit
	askSimilar
	askHasNewLines
	askKeepsDraft
	askLostFolder
	askHasEdit
	askVerySimilar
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
		if m.leftAlone() {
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
	return j.askTexts(askMergesAsWanted, m.blobs(), func(texts []string) (bool, error) {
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

// expectTexts has the reader load the files of several merges at once.
func (j *judge) expectTexts(merges []fileMerge) {
	for _, m := range merges {
		if !j.facts.Knows(question(askMergesAsWanted, m.blobs()...)) {
			j.reader.Expect(m.blobs()...)
		}
	}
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

// firstOpposite returns the commit of the first event that removes and adds just
// the lines that edit adds and removes, or nil. It only ever leads to a hold, so a
// fingerprint is evidence enough.
func (j *judge) firstOpposite(edit history.Change, events []history.Event) (*history.Commit, error) {
	alike, sizeErr := j.sameGrowth(edit.Reversed(), events)
	if len(alike) == 0 {
		return nil, sizeErr
	}
	changes := []history.Change{edit}
	for _, e := range alike {
		changes = append(changes, e.Change)
	}
	prints, err := j.fingerprints(changes)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(prints[1:], -prints[0]); i >= 0 && prints[0] != 0 {
		return alike[i].Commit, nil
	}
	return nil, sizeErr
}

// fingerprints returns the fingerprint of each change, or 0 for a file that is too large to load.
func (j *judge) fingerprints(changes []history.Change) ([]int64, error) {
	ask := func(c history.Change) history.Question { return question(askFingerprint, c.From.Blob, c.To.Blob) }
	prints := make([]int64, len(changes))
	for i, change := range changes {
		answer, err := j.facts.Numbers(ask(change), func() ([]int64, error) {
			const mostAhead = 32
			for _, next := range changes[i:min(i+mostAhead, len(changes))] {
				if !j.facts.Knows(ask(next)) {
					j.reader.Expect(next.From.Blob, next.To.Blob)
				}
			}
			texts, err := j.reader.Load(change.From.Blob, change.To.Blob)
			if err != nil {
				return nil, err
			}
			return []int64{lines.Edit{Old: texts[0], New: texts[1]}.Fingerprint()}, nil
		})
		if err == nil {
			prints[i] = answer[0]
		} else if !errors.Is(err, history.ErrLargeBlob) {
			return nil, err
		}
	}
	return prints, nil
}

// includesEdit reports whether whole makes every hunk of part, among others. A file that is too large to load does not.
func (j *judge) includesEdit(whole, part history.Change) (bool, error) {
	if whole.From == part.From && whole.To == part.To {
		return true, nil
	}
	if !whole.EditsLines() || !part.EditsLines() {
		return false, nil
	}
	blobs := textBlobs(whole.From, whole.To, part.From, part.To)
	includes, err := j.askTexts(askIncludesEdit, blobs, func(texts []string) (bool, error) {
		return lines.Includes(lines.Edit{Old: texts[0], New: texts[1]}, lines.Edit{Old: texts[2], New: texts[3]}), nil
	})
	if errors.Is(err, history.ErrLargeBlob) {
		return false, nil
	}
	return includes, err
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
