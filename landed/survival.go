package landed

import (
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// A carrier has the tip in its history, but its own commits may have taken the
// tip's work out again. This file measures how much of that work is left in it.

// survival is what a carrier has left of a tip's work.
type survival struct {
	kept, replaced, lost int
	// dropped lists the paths at which a hunk was undone, or under half of the lines were kept.
	dropped []string
}

// enough reports that the carrier went on with the work, and did not throw it away.
func (s survival) enough() bool {
	const mostLostForEachLeft = 3
	return s.lost <= mostLostForEachLeft*(s.kept+s.replaced)
}

func (s *survival) add(path string, file lines.Survival) {
	s.kept += file.Kept
	s.replaced += file.Replaced
	s.lost += file.Lost
	if file.Undone || file.Kept < file.Replaced+file.Lost {
		s.dropped = append(s.dropped, path)
	}
}

// comparison reads the files of a tip and of one of its carriers.
type comparison struct {
	tip, carrier *record
	// work is what the tip changes, and since is what differs between the tip and the carrier.
	work, since []git.PathChange
	objects     *git.ObjectReader
	// partial reports a clone in which a file that cannot be read may still exist.
	partial bool
}

func (c comparison) survival() (survival, error) {
	edited := map[string]git.PathChange{}
	for _, change := range c.since {
		if c.tip.changes(change.Path) {
			edited[change.Path] = change
		}
	}
	if len(edited) == 0 {
		return survival{}, nil
	}
	total, err := c.measure(edited, nil)
	if err != nil || len(total.dropped) == 0 {
		return total, err
	}
	// What seems dropped may have been moved. That takes more reading to see, so it comes last.
	elsewhere, err := c.gainedElsewhere()
	if err != nil {
		return survival{}, err
	}
	return c.measure(edited, elsewhere)
}

func (c comparison) measure(edited map[string]git.PathChange, elsewhere lines.Words) (survival, error) {
	var total survival
	for _, own := range c.work {
		later, isEdited := edited[own.Path]
		edit, err := c.readEdit(own, c.tip.Result.MergeBase, c.tip.Result.Tip)
		final := edit
		if err == nil && isEdited {
			final, err = c.readEdit(later, c.tip.Result.Tip, c.carrier.Result.Tip)
		}
		switch {
		case err != nil && !errors.Is(err, errNoLines):
			return survival{}, err
		case err == nil && edit.Old != edit.New:
			total.add(own.Path, edit.SurvivalIn(final.New, elsewhere))
		// A change that has no lines counts as one.
		case !isEdited:
			total.add(own.Path, lines.Survival{Kept: 1})
		case c.carrier.changes(own.Path) && !later.Deleted:
			total.add(own.Path, lines.Survival{Replaced: 1})
		default:
			total.add(own.Path, lines.Survival{Lost: 1})
		}
	}
	return total, nil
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
			for range count {
				gained.Add(line)
			}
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
