package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// FullName returns the ID of the session, or the name of the branch, that name is a unique part
// of. A whole name comes back as it is, and so does one that matches nothing. Commands that
// remove something must not use it: a guess is no ground for that.
func (m *Manager) FullName(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return "", err
	}
	_, unknown := sweep.Find(entries, name)
	if !errors.Is(unknown, sweep.ErrUnknownName) {
		return name, nil
	}
	entry, err := findByPart(entries, name, unknown)
	if errors.Is(err, unknown) {
		return name, nil
	}
	return entry.Name(), err
}

// findByPart returns the one entry whose name has part in it. Sessions come before other
// branches. If there is no such entry, it returns notFound.
func findByPart(entries []sweep.Entry, part string, notFound error) (sweep.Entry, error) {
	matches := slices.DeleteFunc(slices.Clone(entries), func(entry sweep.Entry) bool { return !hasPart(entry, part) })
	if slices.ContainsFunc(matches, func(entry sweep.Entry) bool { return entry.Session != nil }) {
		matches = slices.DeleteFunc(matches, func(entry sweep.Entry) bool { return entry.Session == nil })
	}
	switch len(matches) {
	case 0:
		return sweep.Entry{}, notFound
	case 1:
		return matches[0], nil
	}
	names := make([]string, len(matches))
	for i, entry := range matches {
		names[i] = cmp.Or(entry.Branch, entry.Name())
		if entry.Session != nil {
			names[i] = cmp.Or(entry.Session.Name, entry.Session.ID)
		}
	}
	return sweep.Entry{}, fmt.Errorf("%q is part of %s; give more of the name", part, display.Few(names, 5))
}

func hasPart(entry sweep.Entry, part string) bool {
	lower := strings.ToLower(part)
	if entry.Session == nil {
		return strings.Contains(strings.ToLower(entry.Branch), lower)
	}
	if entry.Session.Foreign {
		return false
	}
	return strings.Contains(entry.Session.Name, lower) || strings.HasPrefix(entry.Session.ID, lower)
}
