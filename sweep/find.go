package sweep

import (
	"errors"
	"fmt"
	"slices"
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
	rounds := []func(*Entry) bool{
		func(entry *Entry) bool { return !entry.foreign() && entry.answersTo(name) },
		func(entry *Entry) bool { return entry.foreign() && entry.answersTo(name) },
		func(entry *Entry) bool { return !entry.foreign() && entry.wasStartedAs(name, entries) },
	}
	for _, matches := range rounds {
		var found []int
		var names []string
		for i := range entries {
			if entry := &entries[i]; matches(entry) {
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

// wasStartedAs finds the session abc-123 by "ABC-123", since start made its name fit for a branch.
// Beside abc-123, that may mean abc-123-2 too: different texts can give one name, and the later gets a number.
func (e Entry) wasStartedAs(typed string, entries []Entry) bool {
	if e.Session == nil {
		return false
	}
	if git.IsSlugOf(e.Session.Name, typed) {
		return true
	}
	unnumbered, numbered := strings.CutSuffix(strings.TrimRight(e.Session.Name, "0123456789"), "-")
	return numbered && git.IsSlugOf(unnumbered, typed) && slices.ContainsFunc(entries, func(other Entry) bool {
		return other.Session != nil && !other.foreign() && other.Session.Name == unnumbered
	})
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
