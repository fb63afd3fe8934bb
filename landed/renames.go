package landed

import (
	"maps"
	"path"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// renamesMayConflict finds the merges in which git, which detects renames and
// knows folders, could see a conflict that a merge path by path does not.
func (j *judge) renamesMayConflict(w *work, a attempt) (bool, error) {
	added := map[string]bool{}
	gained := folderSet{} // the folders in which the work adds files
	lost := folderSet{}   // and those in which it deletes files
	for i := range w.paths {
		p := &w.paths[i]
		//safety:false a replay gives up on renames
		if p.Deletes() && j.at(a.onto, p).Absent() {
			return true, nil // each side may have renamed the file to another name
		}
		switch name := j.facts.Path(p.Path); {
		case p.Adds():
			added[name] = true
			gained.addFoldersOf(name)
		case p.Deletes():
			lost.addFoldersOf(name)
		}
	}
	if len(added)+len(lost) == 0 {
		return false, nil
	}

	// The result may delete other files too. Those were still there for the merge.
	lostOthers := folderSet{}
	for _, change := range a.result.Diff.Changes {
		if !change.Deletes() || w.path(change.Path) != nil {
			continue
		}
		name := j.facts.Path(change.Path)
		//safety:false a file and a folder cannot share a name
		if gained[name] || liesUnder(name, added) {
			return true, nil
		}
		lostOthers.addFoldersOf(name)
	}
	maps.DeleteFunc(lostOthers, func(folder string, _ bool) bool { return !lost[folder] })

	// When one side empties a folder, git moves the other side's new files to wherever that folder went.
	tip := w.tip()
	q := question(askLostFolder, w.start.Tree, tip.Tree, a.onto.Tree, a.result.Tree)
	return j.facts.Answer(q, func() (bool, error) {
		if emptied, err := gained.anyLost(j.reader, w.start, a.onto); emptied || err != nil {
			return emptied, err
		}
		if emptied, err := lost.anyLost(j.reader, a.result, tip); emptied || err != nil {
			return emptied, err
		}
		return lostOthers.anyLost(j.reader, a.onto, tip)
	})
}

func liesUnder(file string, folders map[string]bool) bool {
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if folders[folder] {
			return true
		}
	}
	return false
}

type folderSet map[string]bool

func (s folderSet) addFoldersOf(file string) {
	for folder := path.Dir(file); folder != "." && folder != "/" && !s[folder]; folder = path.Dir(folder) {
		s[folder] = true
	}
}

// anyLost reports whether one of the folders is in the commit before, and not in the commit after.
func (s folderSet) anyLost(reader *history.Reader, before, after *history.Commit) (bool, error) {
	return reader.LostFolder(slices.Sorted(maps.Keys(s)), before.Tree, after.Tree)
}
