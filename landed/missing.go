package landed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// patchLine is a line of a diff: one that is added or removed, or a note about a change that has no lines.
type patchLine struct {
	sign byte // '+', '-' or noteSign
	text string
	// blob tells apart the notes about content that has no lines.
	blob history.ObjectID
}

const noteSign = '!'

// lineCounts is a diff without positions.
type lineCounts map[patchLine]int

// filePatch is a change to one path, as a diff.
type filePatch struct {
	history.Change
	notes []patchLine
	hunks []lines.Hunk
	lines lineCounts
}

func (f *filePatch) size() int {
	size := 0
	for _, count := range f.lines {
		size += count
	}
	return size
}

// newPatch returns the diff of a work, sorted by path.
func (j *judge) newPatch(w *work) ([]*filePatch, error) {
	var patch []*filePatch
	for _, p := range w.paths {
		if !p.Changed() {
			continue
		}
		file, err := j.newFilePatch(p.Change)
		if err != nil {
			return nil, err
		}
		patch = append(patch, file)
	}
	slices.SortFunc(patch, func(a, b *filePatch) int { return j.compareNames(a.Path, b.Path) })
	return patch, nil
}

func (j *judge) newFilePatch(change history.Change) (*filePatch, error) {
	file := &filePatch{Change: change, lines: lineCounts{}}
	if change.From.Mode != change.To.Mode && !change.Adds() && !change.Deletes() {
		file.notes = append(file.notes, patchLine{sign: noteSign, text: fmt.Sprintf("new mode %o", change.To.Mode)})
	}
	if change.From.Blob != change.To.Blob {
		texts, err := j.reader.Load(textBlobs(change.From, change.To)...)
		if err != nil && !errors.Is(err, history.ErrLargeBlob) {
			return nil, err
		}
		if err == nil && !slices.ContainsFunc(texts, lines.IsBinary) {
			file.hunks = lines.Diff(lines.Edit{Old: texts[0], New: texts[1]})
		}
		if len(file.hunks) == 0 {
			file.notes = append(file.notes, noteWithoutLines(change))
		}
	}

	for _, note := range file.notes {
		file.lines[note]++
	}
	for _, hunk := range file.hunks {
		for _, line := range hunkLines(hunk) {
			file.lines[line]++
		}
	}
	return file, nil
}

func noteWithoutLines(change history.Change) patchLine {
	if change.Deletes() {
		return patchLine{sign: noteSign, text: "deleted"}
	}
	return patchLine{sign: noteSign, text: "new content that has no lines to show", blob: change.To.Blob}
}

// hunkLines copies the lines, so that keeping them does not keep the whole file.
func hunkLines(hunk lines.Hunk) []patchLine {
	var all []patchLine
	for _, text := range hunk.Removed {
		all = append(all, patchLine{sign: '-', text: strings.Clone(text)})
	}
	for _, text := range hunk.Added {
		all = append(all, patchLine{sign: '+', text: strings.Clone(text)})
	}
	return all
}

// linesOf returns the lines of a change. Branches that touch the same file ask about the same changes.
func (j *judge) linesOf(change history.Change) (lineCounts, error) {
	// A change that is kept counts too, so that the answer does not depend on the other branches.
	for _, blob := range textBlobs(change.From, change.To) {
		size, err := j.reader.Size(blob)
		if err != nil {
			return nil, err
		}
		j.nearBytesLeft -= size
	}
	if counts, known := j.changeLines[change]; known {
		return counts, nil
	}
	file, err := j.newFilePatch(change)
	if err != nil {
		return nil, err
	}
	const maxKeptLines = 200_000
	if j.changeLines == nil || j.keptLines > maxKeptLines {
		j.changeLines = map[history.Change]lineCounts{}
		j.keptLines = 0
	}
	j.changeLines[change] = file.lines
	j.keptLines += len(file.lines) + 1
	return file.lines, nil
}

// missing returns the part of a patch that the base never got, with its paths.
func (j *judge) missing(w *work, patch []*filePatch, nearest *history.Commit) (paths []string, diff string, err error) {
	var text strings.Builder
	for _, file := range patch {
		received, err := j.received(w, file, nearest)
		if err != nil {
			return nil, "", err
		}
		if rest := file.without(received); rest != "" {
			name := j.facts.Path(file.Path)
			paths = append(paths, name)
			fmt.Fprintf(&text, "--- a/%s\n+++ b/%s\n%s", name, name, rest)
		}
	}
	return paths, text.String(), nil
}

// received returns the lines that the base added to a file or removed from it:
// in the nearest commit, in the first commits after that, and in all up to today.
func (j *judge) received(w *work, file *filePatch, nearest *history.Commit) (lineCounts, error) {
	const maxLater = 20
	var changes []history.Change
	for _, c := range []*history.Commit{nearest, j.head} {
		e, found := j.index.Last(file.Path, c)
		if found && !j.isMove(w, e) {
			changes = append(changes, e.Change, history.Change{Path: file.Path, From: file.From, To: e.To})
		}
	}
	later := j.index.MainlineAfter(file.Path, nearest)
	for _, e := range later[:min(len(later), maxLater)] {
		if !e.Deletes() {
			changes = append(changes, e.Change)
		}
	}

	received := lineCounts{}
	for i, change := range changes {
		if i > 0 && j.nearBytesLeft < 0 {
			break
		}
		made, err := j.linesOf(change)
		if err != nil {
			return nil, err
		}
		lacking := false
		for line, wanted := range file.lines {
			received[line] = max(received[line], made[line])
			lacking = lacking || received[line] < wanted
		}
		if !lacking {
			break
		}
	}
	return received, nil
}

// without writes the patch's notes and hunks, less the lines in received, which it uses up.
func (f *filePatch) without(received lineCounts) string {
	var text strings.Builder
	for _, note := range f.notes {
		if received[note] == 0 {
			text.WriteString(note.text + "\n")
		}
	}
	for _, hunk := range f.hunks {
		var rest strings.Builder
		count := map[byte]int{}
		for _, line := range hunkLines(hunk) {
			if received[line] > 0 {
				received[line]--
				continue
			}
			count[line.sign]++
			fmt.Fprintf(&rest, "%c%s\n", line.sign, strings.TrimSuffix(line.text, "\n"))
		}
		if rest.Len() > 0 {
			fmt.Fprintf(&text, "@@ -%d,%d +%d,%d @@\n", hunk.OldStart+1, count['-'], hunk.NewStart+1, count['+'])
			text.WriteString(rest.String())
		}
	}
	return text.String()
}
