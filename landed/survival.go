package landed

import (
	"errors"
	"maps"
	"sync"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// A carrier has the tip in its history, but its own commits may have taken the
// tip's work out again. This file measures how much of that work is left in it.

// survival is what a carrier has left of a tip's work.
type survival struct {
	kept, replaced, lost int
	// reshaped reports that the lines which seem lost stand in the carrier in another form.
	reshaped bool
	// dropped lists the paths at which a hunk was undone, or under half of the lines were kept.
	dropped []string
}

// enough reports that the carrier went on with the work, and did not throw it away.
func (s survival) enough() bool {
	const mostLostForEachLeft = 3
	left := s.kept + s.replaced
	return s.reshaped || (left > 0 && s.lost <= mostLostForEachLeft*left)
}

func (s *survival) add(path string, file lines.Survival) {
	s.kept += file.Kept
	s.replaced += file.Replaced
	s.lost += file.Lost
	if dropsWork(file) {
		s.dropped = append(s.dropped, path)
	}
}

func dropsWork(file lines.Survival) bool { return file.Undone || file.Kept < file.Replaced+file.Lost }

// comparison reads the files of a tip and of one of its carriers.
type comparison struct {
	tip, carrier *record
	// work is what the tip changes, and since is what differs between the tip and the carrier.
	work, since []git.PathChange
	objects     *git.ObjectReader
	// partial reports a clone in which a file that cannot be read may still exist.
	partial bool
}

// survival reads no more files than its answer needs, so its counts may leave out lines that were kept.
func (c comparison) survival() (survival, error) {
	since := map[string]git.PathChange{}
	for _, change := range c.since {
		since[change.Path] = change
	}
	var total survival
	var untouched []git.PathChange
	elsewhere := sync.OnceValues(c.gainedElsewhere)
	for _, own := range c.work {
		later, isEdited := since[own.Path]
		if !isEdited {
			// Where the carrier changes nothing, it got the file from the base.
			if c.carrier.changes(own.Path) {
				untouched = append(untouched, own)
			}
			continue
		}
		file, err := c.survivalOf(own, later, elsewhere)
		if err != nil {
			return survival{}, err
		}
		total.add(own.Path, file)
	}
	total.kept += len(untouched) // Each has a line at least.
	for _, own := range untouched {
		if total.enough() {
			break
		}
		edit, err := c.readEdit(own, c.tip.Result.MergeBase, c.tip.Result.Tip)
		if err != nil && !errors.Is(err, errNoLines) {
			return survival{}, err
		}
		whole := edit.SurvivalIn(edit.New, nil)
		total.kept += max(whole.Kept+whole.Replaced-1, 0)
	}
	if total.enough() {
		return total, nil
	}
	gained, err := elsewhere()
	if err != nil {
		return survival{}, err
	}
	total.reshaped, err = c.isReshaped(since, gained)
	return total, err
}

// isReshaped reports that the lines which the carrier took out of the work are like those that it gained.
// That is what a formatter leaves, or a reviewer who moves lines and edits them.
func (c comparison) isReshaped(since map[string]git.PathChange, gained lines.Words) (bool, error) {
	taken := lines.Words{}
	restored := lines.Words{}
	for _, own := range c.work {
		later, isEdited := since[own.Path]
		if !isEdited {
			continue
		}
		edit, final, err := c.readBoth(own, later)
		if err != nil && !errors.Is(err, errNoLines) {
			return false, err
		}
		afterwards := final.Tally()
		for line, count := range edit.Tally() {
			taken.AddTimes(line, min(count, -afterwards[line]))
			restored.AddTimes(line, min(-count, afterwards[line]))
		}
	}
	// A line that is put back is often much like the one that the tip had made of it.
	fresh := maps.Clone(gained)
	fresh.Remove(restored)
	return taken.Resembles(fresh), nil
}

// survivalOf measures a file that the tip changes, and that the carrier changes again.
func (c comparison) survivalOf(own, later git.PathChange, elsewhere func() (lines.Words, error)) (
	lines.Survival, error,
) {
	edit, final, err := c.readBoth(own, later)
	if err != nil && !errors.Is(err, errNoLines) {
		return lines.Survival{}, err
	}
	// A change that has no lines counts as one.
	if err != nil || edit.Old == edit.New {
		if c.carrier.changes(own.Path) && !later.Deleted {
			return lines.Survival{Replaced: 1}, nil
		}
		return lines.Survival{Lost: 1}, nil
	}
	file := edit.SurvivalIn(final.New, nil)
	if !dropsWork(file) {
		return file, nil
	}
	// What seems dropped may have been moved.
	gained, err := elsewhere()
	file = edit.SurvivalIn(final.New, gained)
	// To take a new file back is to delete it, so one that still has text was rewritten.
	if own.Added && final.New != "" {
		file.Replaced += file.Lost
		file.Lost = 0
	}
	return file, err
}

// readBoth returns the tip's edit of a file, and the carrier's edit after that. With an error, both are empty.
func (c comparison) readBoth(own, later git.PathChange) (edit, final lines.Edit, err error) {
	edit, err = c.readEdit(own, c.tip.Result.MergeBase, c.tip.Result.Tip)
	if err != nil {
		return lines.Edit{}, lines.Edit{}, err
	}
	final, err = c.readEdit(later, c.tip.Result.Tip, c.carrier.Result.Tip)
	if err != nil {
		return lines.Edit{}, lines.Edit{}, err
	}
	return edit, final, nil
}

// gainedElsewhere returns the lines that the carrier added to any of its own files, after the tip.
func (c comparison) gainedElsewhere() (lines.Words, error) {
	gained := lines.Words{}
	for _, change := range c.since {
		if change.Deleted || !c.carrier.changes(change.Path) {
			continue
		}
		edit, err := c.readEdit(change, c.tip.Result.Tip, c.carrier.Result.Tip)
		if err != nil && !errors.Is(err, errNoLines) {
			return nil, err
		}
		for line, count := range edit.Tally() {
			gained.AddTimes(line, count)
		}
	}
	return gained, nil
}

var errNoLines = errors.New("it is binary, or too large to compare")

// readEdit returns a changed file's text in two commits. Where there is no file, that is empty.
func (c comparison) readEdit(change git.PathChange, from, to string) (lines.Edit, error) {
	found, err := c.objects.Read(history.MaxBlobSize, from+":"+change.Path, to+":"+change.Path)
	if err != nil {
		return lines.Edit{}, err
	}
	var texts [2]string
	for i, isFile := range []bool{!change.Added, !change.Deleted} {
		if !isFile {
			continue
		}
		texts[i] = string(found[i].Data)
		switch {
		case found[i].Missing() && c.partial:
			return lines.Edit{}, history.ErrMissingBlob
		case found[i].Type != "blob", found[i].Size > history.MaxBlobSize, lines.IsBinary(texts[i]):
			return lines.Edit{}, errNoLines
		}
	}
	return lines.Edit{Old: texts[0], New: texts[1]}, nil
}
