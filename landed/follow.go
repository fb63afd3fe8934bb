package landed

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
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
	renamed := j.counterpart(w, old)
	if renamed == nil || j.counterpart(w, renamed) != old {
		return nil
	}
	return renamed
}

// counterpart finds the added file that is like a deleted one, or the deleted file that is like an added one.
// As in git, equal content comes before similar content, and an equal name settles a tie.
func (j *judge) counterpart(w *work, p *workPath) *workPath {
	var others, alike []*workPath
	for i := range w.paths {
		other := &w.paths[i]
		opposite := (p.Deletes() && other.Adds()) || (p.Adds() && other.Deletes())
		if !opposite || !other.soleEntry().IsFile() || j.facts.IsEmpty(other.soleEntry().Blob) {
			continue
		}
		others = append(others, other)
		if other.soleEntry().Blob == p.soleEntry().Blob {
			alike = append(alike, other)
		}
	}
	if len(alike) == 0 {
		alike = j.similarAmong(p, others)
	}
	if len(alike) > 1 {
		alike = slices.DeleteFunc(alike, func(other *workPath) bool {
			return j.baseName(other.Path) != j.baseName(p.Path)
		})
	}
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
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
