package app

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/conflict"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// ConflictsRequest asks which sessions would conflict.
type ConflictsRequest struct {
	Caller
	PlanOptions
	// Sessions limits the answer to the conflicts of these. None means all.
	Sessions []string
	// Paths are files or folders that the caller is about to edit, from where the caller stands.
	Paths []string
}

// Conflicts finds the sessions that git could not merge with each other or with their
// base, counting uncommitted work. It changes nothing.
func Conflicts(ctx context.Context, request ConflictsRequest) (*report.Conflicts, error) {
	for _, asked := range request.Paths {
		if strings.HasPrefix(asked, ":") {
			return nil, invalidf("%q is git's pathspec magic, which conflicts does not read; "+
				"give files, folders or patterns such as 'src/*.go'", asked)
		}
	}
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	ctx = manager.Repo.FreezeRefs(ctx)
	ids, err := sessionIDs(ctx, manager, request.Sessions)
	if err != nil {
		return nil, err
	}
	plan, err := planOfSessions(ctx, manager)
	if err != nil {
		return nil, err
	}
	request.progress("trying merges")
	found, err := conflict.Find(ctx, manager, plan.Entries, ids...)
	if err != nil {
		return nil, err
	}
	labels := labelsByID(plan.Entries)
	result := &report.Conflicts{
		Schema:    report.Schema("conflicts"),
		Conflicts: conflictsOf(found, labels),
		Editing:   []report.Editing{},
		Unchecked: []report.Unchecked{},
	}
	for _, id := range slices.Sorted(maps.Keys(found.Unchecked)) {
		result.Unchecked = append(result.Unchecked, report.Unchecked{Session: id, Error: found.Unchecked[id].Error()})
	}
	if len(request.Paths) > 0 {
		if current, err := manager.FindIn(plan.Entries); err == nil && len(ids) == 0 {
			ids = []string{current[0].Name()}
		}
		result.Editing = othersEditing(found, fromTopOfCheckout(manager.Dir, request.Paths), ids, labels)
	}
	return result, nil
}

// planOfSessions judges this clone's sessions, and none of the old branches beside them.
func planOfSessions(ctx context.Context, manager *session.Manager) (sweep.Plan, error) {
	entries, err := manager.Sweeper.Entries(ctx)
	var names []string
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign {
			names = append(names, keyOf(entry))
		}
	}
	if err != nil || len(names) == 0 {
		return sweep.Plan{}, err
	}
	return manager.Sweeper.Plan(ctx, names...)
}

// sessionIDs looks up sessions by their name, or a unique part of it.
func sessionIDs(ctx context.Context, manager *session.Manager, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	entries, err := manager.Sweeper.Entries(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, name := range names {
		entry, err := findByNameOrPart(ctx, manager, entries, name)
		if err != nil {
			return nil, err
		}
		if entry.Session == nil || entry.Session.Foreign {
			return nil, invalidf("%s is none of this clone's sessions, and only those are compared; "+
				"`git shepherd start --branch %s` makes a session for a branch", name, entry.Branch)
		}
		ids = append(ids, entry.Session.ID)
	}
	return ids, nil
}

func labelsByID(entries []sweep.Entry) map[string]string {
	labels := map[string]string{}
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign {
			labels[entry.Session.ID] = labelOf(entry)
		}
	}
	return labels
}

func conflictsOf(found conflict.Result, labels map[string]string) []report.Conflict {
	return convert(found.Conflicts, func(c conflict.Conflict) report.Conflict {
		withLabel := c.With
		if !c.WithBase {
			withLabel = labels[c.With]
		}
		return report.Conflict{
			Session:   c.Session,
			With:      c.With,
			Paths:     orEmpty(c.Paths),
			Label:     labels[c.Session],
			WithLabel: withLabel,
			WithBase:  c.WithBase,

			Uncommitted: c.Uncommitted,
			LandedUpTo:  c.LandedUpTo,
		}
	})
}

// othersEditing lists the sessions, but for the askers, that have changed a file at or under one of the paths.
// A path may have wildcards, whose stars match slashes too, as in git's pathspecs.
func othersEditing(found conflict.Result, paths, askers []string, labels map[string]string) []report.Editing {
	notAsked := func(file string) bool {
		isAsked := func(asked string) bool { return asked == file || git.MatchBranch(asked, file) }
		for !slices.ContainsFunc(paths, isAsked) {
			if file == "." {
				return true
			}
			file = path.Dir(file)
		}
		return false
	}
	editing := []report.Editing{}
	for _, id := range slices.Sorted(maps.Keys(found.Changed)) {
		changed := slices.DeleteFunc(found.Changed[id], notAsked)
		if len(changed) > 0 && !slices.Contains(askers, id) {
			editing = append(editing, report.Editing{Session: id, Paths: changed, Label: labels[id]})
		}
	}
	return editing
}

// conflictsBySession lists, by session ID, the sessions and bases that it conflicts with.
// It is a hint beside other news, so it leaves out what cannot be checked.
func conflictsBySession(found conflict.Result) map[string][]string {
	with := map[string][]string{}
	for _, c := range found.Conflicts {
		with[c.Session] = append(with[c.Session], c.With)
		if !c.WithBase {
			with[c.With] = append(with[c.With], c.Session)
		}
	}
	return with
}

// conflictsOfEntry is the same hint for one judged entry, with the paths.
func conflictsOfEntry(ctx context.Context, manager *session.Manager, entry sweep.Entry) []report.Conflict {
	if !hasWorkToMerge(entry) {
		return []report.Conflict{}
	}
	plan, _ := planOfSessions(ctx, manager)
	return conflictsAmong(ctx, manager, plan.Entries, entry)
}

// conflictsAmong is conflictsOfEntry for a caller that has judged all the sessions already.
func conflictsAmong(
	ctx context.Context, manager *session.Manager, entries []sweep.Entry, entry sweep.Entry,
) []report.Conflict {
	if !hasWorkToMerge(entry) {
		return []report.Conflict{}
	}
	found, _ := conflict.Find(ctx, manager, entries, entry.Session.ID)
	return conflictsOf(found, labelsByID(entries))
}

func hasWorkToMerge(entry sweep.Entry) bool {
	if entry.Session == nil || entry.Session.Foreign {
		return false
	}
	return !entry.Landed.Verdict.Proved() || entry.Has(sweep.CodeChanges) || entry.Has(sweep.CodeUntracked)
}
