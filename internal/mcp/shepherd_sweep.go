package mcp

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

type landedArgs struct {
	inRepo
	Branches []string `json:"branches,omitempty" jsonschema:"branches or sessions; the current branch unless given"`
	All      bool     `json:"all,omitempty" jsonschema:"every local branch"`
}

func landedTool() tool[landedArgs] {
	return tool[landedArgs]{
		name:  "shepherd_landed",
		title: "Prove that branches have landed",
		description: "Prove by content whether branches are in the base, even after a squash or a rebase. " +
			"A verdict is landed, changed-since (landed, and the base has changed its files again), " +
			"reverted, not-landed or unknown. It does not fetch.",
		run: checkLanded,
	}
}

func checkLanded(ctx context.Context, in landedArgs) (any, error) {
	if in.All && len(in.Branches) > 0 {
		return nil, invalidf(`shepherd_landed takes "all" or "branches", not both`)
	}
	checked, err := app.Landed(ctx, app.LandedRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: app.PlanOptions{Bases: in.bases()},
		Branches:    in.Branches,
		All:         in.All,
	})
	if err != nil {
		return nil, err
	}
	hint := "shepherd_reap shows what can be removed"
	if !checked.AllLanded() {
		hint = `shepherd_session{action:"why"} with a branch as "session" shows what the base lacks`
	}
	return reply{document: checked, Hint: hint}, nil
}

type reapArgs struct {
	planning
	Names  []string `json:"names,omitempty" jsonschema:"only these sessions or branches"`
	DryRun *bool    `json:"dryRun,omitempty" jsonschema:"true unless given"`
}

func reapTool() tool[reapArgs] {
	return tool[reapArgs]{
		name:       "shepherd_reap",
		title:      "Remove spent sessions and branches",
		effect:     destroys,
		reachesOut: true,
		description: "Remove the local branches and session worktrees whose work is safe, " +
			"and say why the rest are kept. It is a dry run unless dryRun is false. " +
			"What it removes can be brought back with `git shepherd undo`.",
		run: reapSpent,
	}
}

func reapSpent(ctx context.Context, in reapArgs) (any, error) {
	reap, err := app.Reap(ctx, app.ReapRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: in.planOptions(),
		Names:       in.Names,
		DryRun:      in.DryRun == nil || *in.DryRun,
	})
	if err != nil {
		return nil, err
	}
	keptOneNamed := len(in.Names) > 0 && len(reap.Kept) > 0
	return reply{document: reap, partial: len(reap.Failed) > 0 || keptOneNamed, Hint: reapHint(reap)}, nil
}

func reapHint(reap *report.Reap) string {
	switch {
	case len(reap.Reaped) == 0:
		return "nothing to remove; each hold has its remedy"
	case reap.DryRun:
		return "nothing was removed: the same call with dryRun:false removes what reaped lists"
	}
	return fmt.Sprintf("`%s` brings it all back", report.UndoCommand(reap.Run, ""))
}

type cleanArgs struct {
	inRepo

	Names []string `json:"names,omitempty" jsonschema:"only these sessions or branches"`

	DryRun *bool `json:"dryRun,omitempty" jsonschema:"true unless given"`

	Fetch *bool `json:"fetch,omitempty" jsonschema:"first fetch and prune; true unless given"`

	OlderThan string `json:"olderThan,omitempty" jsonschema:"also discard unlanded work untouched this long, as 90d"`

	Protect []string `json:"protect,omitempty" jsonschema:"also hold the branches that match these patterns"`
}

func cleanTool() tool[cleanArgs] {
	return tool[cleanArgs]{
		name:       "shepherd_clean",
		title:      "Remove all that has landed",
		effect:     destroys,
		reachesOut: true,
		description: "Fetch, then remove every local branch and worktree whose work is proved to have landed, " +
			"whichever tool made it. A kept item with \"nearest\" was probably merged with edits: ask the user. " +
			"It is a dry run unless dryRun is false. `git shepherd undo` brings back what it removes.",
		run: cleanLanded,
	}
}

func cleanLanded(ctx context.Context, in cleanArgs) (any, error) {
	cleaned, err := app.Clean(ctx, app.CleanRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: app.PlanOptions{Bases: in.bases(), Fetch: in.Fetch == nil || *in.Fetch, Protect: in.Protect},
		Names:       in.Names,
		OlderThan:   in.OlderThan,
		DryRun:      in.DryRun == nil || *in.DryRun,
	})
	if err != nil {
		return nil, err
	}
	keptOneNamed := len(in.Names) > 0 && len(cleaned.Kept) > 0
	return reply{document: cleaned, partial: len(cleaned.Failed) > 0 || keptOneNamed, Hint: reapHint(cleaned)}, nil
}
