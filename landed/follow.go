package landed

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
	"github.com/gitshepherd/git-shepherd/landed/internal/lines"
)

// When the work renames a file that the base has edited, git's merge takes
// the edit along to the new name. The proofs that merge must do the same.

// followedRenames returns the work's renames of files that an attempt's onto has edited.
// Each of a rename's two paths leads to the other.
func (j *judge) followedRenames(w *work, a attempt) map[history.PathID]*workPath {
	var pairs map[history.PathID]*workPath
	for i := range w.paths {
		old := &w.paths[i]
		if !old.Deletes() || !old.From.IsFile() {
			continue
		}
		ours := j.at(a.onto, old)
		if ours == old.From || !ours.IsFile() || !j.at(a.result, old).Absent() {
			continue
		}
		renamed := j.renamedTo(w, old)
		if renamed == nil || pairs[renamed.Path] != nil || !j.at(a.onto, renamed).Absent() {
			return nil
		}
		if pairs == nil {
			pairs = map[history.PathID]*workPath{}
		}
		pairs[old.Path] = renamed
		pairs[renamed.Path] = old
	}
	return pairs
}

// renamedTo returns the path to which the work moved a file. It is nil unless git can only choose that one.
func (j *judge) renamedTo(w *work, old *workPath) *workPath {
	renamed, known := w.renames[old.Path]
	if !known {
		if w.renames == nil {
			w.renames = map[history.PathID]*workPath{}
		}
		renamed = j.findRename(w, old)
		w.renames[old.Path] = renamed
	}
	return renamed
}

// findRename takes git's three steps: equal content, then an equal name, and then similar content.
func (j *judge) findRename(w *work, old *workPath) *workPath {
	deleted := j.renamable(w, (*workPath).Deletes)
	added := j.renamable(w, (*workPath).Adds)
	if copies := equalTo(old, added); len(copies) > 0 {
		originals := equalTo(old, deleted)
		if len(copies) == 1 && len(originals) == 1 {
			return copies[0]
		}
		// A copy that has no original of its own name takes any other.
		if !slices.Equal(j.baseNames(copies), j.baseNames(originals)) {
			return nil
		}
		return j.soleNamesake(old, copies)
	}

	namesake := j.soleNamesake(old, added)
	isFree := namesake != nil && j.soleNamesake(namesake, deleted) == old && len(equalTo(namesake, deleted)) == 0
	if isFree && j.verySimilar(old.From, namesake.To) {
		return namesake
	}

	alike := j.similarAmong(old, added)
	if len(alike) != 1 || !slices.Equal(j.similarAmong(alike[0], deleted), []*workPath{old}) {
		return nil
	}
	return alike[0]
}

// renamable lists the files that the work adds, or those that it deletes, but for the empty ones.
func (j *judge) renamable(w *work, does func(*workPath) bool) []*workPath {
	var found []*workPath
	for i := range w.paths {
		p := &w.paths[i]
		if does(p) && p.soleEntry().IsFile() && !j.facts.IsEmpty(p.soleEntry().Blob) {
			found = append(found, p)
		}
	}
	return found
}

func equalTo(p *workPath, others []*workPath) []*workPath {
	return slices.DeleteFunc(slices.Clone(others), func(other *workPath) bool {
		return other.soleEntry().Blob != p.soleEntry().Blob
	})
}

func (j *judge) baseNames(paths []*workPath) []string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = j.baseName(p.Path)
	}
	slices.Sort(names)
	return names
}

// soleNamesake returns the one of the others that has p's name in another folder. It is nil if several have.
func (j *judge) soleNamesake(p *workPath, others []*workPath) *workPath {
	name := j.baseName(p.Path)
	namesakes := slices.DeleteFunc(slices.Clone(others), func(other *workPath) bool {
		return j.baseName(other.Path) != name
	})
	if len(namesakes) != 1 {
		return nil
	}
	return namesakes[0]
}

// verySimilar reports false for files that cannot be compared.
func (j *judge) verySimilar(a, b history.Entry) bool {
	very, _ := j.askTexts(askVerySimilar, textBlobs(a, b), func(texts []string) (bool, error) {
		return lines.Edit{Old: texts[0], New: texts[1]}.VerySimilar(), nil
	})
	return very
}

// similarAmong returns none of the others if one cannot be compared, since that may be the most similar.
func (j *judge) similarAmong(p *workPath, others []*workPath) []*workPath {
	var alike []*workPath
	for _, other := range others {
		similar, err := j.similar(p.soleEntry(), other.soleEntry())
		if err != nil {
			return nil
		}
		if similar {
			alike = append(alike, other)
		}
	}
	return alike
}

// soleEntry is the file of a path that the work adds or deletes.
func (p *workPath) soleEntry() history.Entry {
	if p.Adds() {
		return p.To
	}
	return p.From
}

// joined returns a renamed file's two paths as one, which has the old name.
func joined(old, renamed *workPath) *workPath {
	return &workPath{
		Change: history.Change{Path: old.Path, From: old.From, To: renamed.To},
		steps:  slices.Concat(old.steps, renamed.steps),
	}
}
