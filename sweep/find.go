package sweep

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// ErrUnknownName is returned for a name that is no session's ID, name or branch, and no branch.
var ErrUnknownName = errors.New("no session or branch is named")

// Find returns the entry that a session's ID or name, or a branch's name, stands
// for. This clone's entries come before those of other clones.
func Find(entries []Entry, name string) (Entry, error) {
	i, err := indexOf(entries, name)
	if err != nil {
		return Entry{}, err
	}
	return entries[i], nil
}

func indexOf(entries []Entry, name string) (int, error) {
	for _, foreign := range []bool{false, true} {
		var found []int
		var names []string
		for i := range entries {
			if entry := &entries[i]; entry.foreign() == foreign && entry.answersTo(name) {
				found = append(found, i)
				names = append(names, entry.uniqueName())
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return 0, fmt.Errorf("%q could mean %s; use one of those", name, strings.Join(names, " or "))
		}
	}
	return 0, fmt.Errorf("%w %q; see `git shepherd list`", ErrUnknownName, name)
}

func (e Entry) answersTo(name string) bool {
	switch {
	case name == "":
		return false
	case e.Branch == strings.TrimPrefix(name, git.Heads):
		return true
	case e.Session == nil:
		return false
	case e.Unleased() && e.Worktree == name:
		return true
	}
	return e.Session.ID == name || e.Session.Name == name || e.Session.FullID() == name
}

// uniqueName returns a name that no other entry answers to.
func (e Entry) uniqueName() string {
	if e.Unleased() {
		return e.Worktree
	}
	if e.Session != nil {
		return e.Session.FullID()
	}
	return git.Heads + e.Branch
}
