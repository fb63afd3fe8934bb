package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// These tools serve the middle of a task: seeing its work, and merging it.

type diffArgs struct {
	inRepo
	Session string   `json:"session,omitempty" jsonschema:"a session or a branch; the one at cwd unless given"`
	Paths   []string `json:"paths,omitempty" jsonschema:"only these files or folders"`
	Stat    bool     `json:"stat,omitempty" jsonschema:"list the commits and files, without the patch"`
}

func diffTool() tool[diffArgs] {
	return tool[diffArgs]{
		name:  "shepherd_diff",
		title: "Show a session's work",
		description: "A session's or branch's own commits, files and patch, against its base or its parent, " +
			"with uncommitted and untracked files.",
		run: diffWork,
	}
}

func diffWork(ctx context.Context, in diffArgs) (any, error) {
	const maxPatch = 64 << 10
	diff, err := app.Diff(ctx, app.DiffRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: app.PlanOptions{Bases: in.bases()},
		Name:        in.Session,
		Paths:       in.Paths,
		Stat:        in.Stat,
		MaxPatch:    maxPatch,
	})
	if err != nil {
		return nil, err
	}
	hint := "shepherd_conflicts says whether it can be merged"
	if diff.PatchCut {
		hint = `the patch was cut short; pass some of its files as "paths"`
	}
	return reply{document: diff, Hint: hint}, nil
}

type conflictsArgs struct {
	inRepo
	Sessions []string `json:"sessions,omitempty" jsonschema:"only the conflicts of these sessions"`
	Paths    []string `json:"paths,omitempty" jsonschema:"files or folders that you are about to edit"`
}

func conflictsTool() tool[conflictsArgs] {
	return tool[conflictsArgs]{
		name:  "shepherd_conflicts",
		title: "Find conflicts between sessions",
		description: "The sessions that git could not merge with each other or with the base, counting uncommitted " +
			"work. Before you edit, pass paths: editing lists the other sessions that have changed them.",
		run: findConflicts,
	}
}

func findConflicts(ctx context.Context, in conflictsArgs) (any, error) {
	found, err := app.Conflicts(ctx, app.ConflictsRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: app.PlanOptions{Bases: in.bases()},
		Sessions:    in.Sessions,
		Paths:       in.Paths,
	})
	if err != nil {
		return nil, err
	}
	hint := "shepherd_diff shows what another session has changed"
	return reply{document: found, partial: len(found.Unchecked) > 0, Hint: hint}, nil
}

type mergeArgs struct {
	inRepo
	Sessions []string `json:"sessions" jsonschema:"sessions or branches, in the order to merge them"`
	Message  string   `json:"message,omitempty" jsonschema:"the commit's message; from the commits unless given"`
	Rebase   bool     `json:"rebase,omitempty" jsonschema:"keep the commits apart, in place of squashing them"`
	Push     bool     `json:"push,omitempty" jsonschema:"also push the base"`
	Keep     bool     `json:"keep,omitempty" jsonschema:"leave the sessions in place"`
	Fetch    bool     `json:"fetch,omitempty" jsonschema:"first fetch the base's remote"`
}

func mergeTool() tool[mergeArgs] {
	return tool[mergeArgs]{
		name:       "shepherd_merge",
		title:      "Merge sessions",
		effect:     destroys,
		reachesOut: true,
		description: "Squash each session into the local base, if the repository's check passes on the result, " +
			"and remove it, with an undo. Commit first. Calls queue up, so many agents may merge at once. " +
			"A session in stopped is unchanged, and has a remedy. The session that you work in is merged, and kept.",
		run: mergeWork,
	}
}

func mergeWork(ctx context.Context, in mergeArgs) (any, error) {
	merge, err := app.Merge(ctx, app.MergeRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: app.PlanOptions{Bases: in.bases(), Fetch: in.Fetch},
		Names:       in.Sessions,
		Message:     in.Message,
		Rebase:      in.Rebase,
		Push:        in.Push,
		Keep:        in.Keep,
	})
	if err != nil {
		return nil, err
	}
	hint := `shepherd_session{action:"list"} shows what is left`
	if len(merge.Stopped) > 0 {
		hint = "follow the remedy of each stopped session, and call this again"
	}
	return reply{document: merge, partial: len(merge.Stopped)+len(merge.Failed) > 0, Hint: hint}, nil
}
