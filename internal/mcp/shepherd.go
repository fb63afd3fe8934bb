package mcp

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// inRepo is the arguments that every shepherd tool takes.
type inRepo struct {
	Dir  string `json:"cwd,omitempty" jsonschema:"a folder of the repository; where the server was started unless given"`
	Base string `json:"base,omitempty" jsonschema:"the ref that work lands on; the default branch unless given"`
}

func (in inRepo) open(ctx context.Context) (*session.Manager, error) {
	if info, err := os.Stat(in.Dir); in.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, invalidf(`"cwd" is %q, which is not a folder`, in.Dir)
	}
	return wiring.Open(ctx, in.Dir)
}

// planning is the arguments that shape a sweep's plan.
type planning struct {
	inRepo
	Fetch           bool     `json:"fetch,omitempty" jsonschema:"first fetch the base's remote, and prune"`
	Grace           string   `json:"grace,omitempty" jsonschema:"how long a silent session is left alone, such as 90m or 2d"`
	History         *bool    `json:"history,omitempty" jsonschema:"also reap landed branches whose files the base has changed since"`
	IncludePushed   bool     `json:"includePushed,omitempty" jsonschema:"also reap unlanded branches that a remote has in full"`
	IncludeUnpushed bool     `json:"includeUnpushed,omitempty" jsonschema:"also reap landed branches that were never pushed"`
	Protect         []string `json:"protect,omitempty" jsonschema:"also hold the branches that match these patterns"`
}

// asCaller is the part of a request that says who asks. The hints that the use case gives become the reply's notes.
func (in inRepo) asCaller(ctx context.Context) app.Caller {
	return app.Caller{Dir: in.Dir, Hint: notesOf(ctx).add}
}

func (in inRepo) bases() []string {
	if in.Base == "" {
		return nil
	}
	return []string{in.Base}
}

// planOptions is the part of a request that shapes the plan.
func (in planning) planOptions() app.PlanOptions {
	return app.PlanOptions{
		Bases:           in.bases(),
		Fetch:           in.Fetch,
		Grace:           in.Grace,
		History:         in.History,
		IncludePushed:   in.IncludePushed,
		IncludeUnpushed: in.IncludeUnpushed,
		Protect:         in.Protect,
	}
}

func (in planning) open(ctx context.Context) (*session.Manager, error) {
	m, err := in.inRepo.open(ctx)
	if err != nil {
		return nil, err
	}
	policy := &m.Sweeper.Policy
	policy.Base, policy.IncludePushed, policy.IncludeUnpushed = in.Base, in.IncludePushed, in.IncludeUnpushed
	policy.Protect = append(policy.Protect, in.Protect...)
	if in.History != nil {
		policy.History = *in.History
	}
	if in.Grace != "" {
		if policy.Grace, err = sweep.ParseDuration(in.Grace); err != nil {
			return nil, invalidf(`"grace": %v`, err)
		}
	}
	if in.Fetch {
		err = m.Fetch(ctx, in.Base)
	}
	return m, err
}

type landedArgs struct {
	inRepo
	Branches []string `json:"branches,omitempty" jsonschema:"branches or sessions; the current branch unless given"`
	All      bool     `json:"all,omitempty" jsonschema:"every local branch"`
}

func landedTool() tool[landedArgs] {
	return tool[landedArgs]{
		name: "shepherd_landed", title: "Prove that branches have landed",
		description: "Prove by content whether branches are in the base, even after a squash or a rebase. A verdict is landed, " +
			"changed-since (landed, and the base has changed its files again), reverted, not-landed or unknown. It does not fetch.",
		run: func(ctx context.Context, in landedArgs) (any, error) {
			if in.All && len(in.Branches) > 0 {
				return nil, invalidf(`shepherd_landed takes "all" or "branches", not both`)
			}
			m, err := in.open(ctx)
			if err != nil {
				return nil, err
			}
			judged, err := m.Landed(ctx, in.Base, in.All, in.Branches...)
			hint := "shepherd_reap shows what can be removed"
			if slices.ContainsFunc(judged, func(j session.Judged) bool { return j.Verdict != landed.Landed }) {
				hint = `shepherd_session{action:"why"} with a branch as "session" shows what the base lacks`
			}
			return reply{document: report.NewLanded(judged), Hint: hint}, err
		},
	}
}

type reapArgs struct {
	planning
	Names  []string `json:"names,omitempty" jsonschema:"only these sessions or branches"`
	DryRun *bool    `json:"dryRun,omitempty" jsonschema:"true unless given"`
}

func reapTool() tool[reapArgs] {
	return tool[reapArgs]{
		name: "shepherd_reap", title: "Remove spent sessions and branches", effect: destroys, reachesOut: true,
		description: "Remove the local branches and session worktrees whose work is safe, and say why the rest are kept. " +
			"It is a dry run unless dryRun is false. What it removes can be brought back with `git shepherd undo`.",
		run: func(ctx context.Context, in reapArgs) (any, error) {
			m, err := in.open(ctx)
			if err != nil {
				return nil, err
			}
			dryRun := in.DryRun == nil || *in.DryRun
			outcome, err := m.Reap(ctx, "", dryRun, in.Names...)
			r := reapReply(outcome, dryRun)
			r.partial = r.partial || len(in.Names) > 0 && len(outcome.Kept) > 0
			return r, err
		},
	}
}

func reapReply(outcome sweep.Outcome, dryRun bool) reply {
	r := reply{document: report.NewReap(outcome, dryRun, ""), partial: len(outcome.Failed) > 0}
	switch {
	case len(outcome.Reaped) == 0:
		r.Hint = "nothing to remove; each hold has its remedy"
	case dryRun:
		r.Hint = "nothing was removed: the same call with dryRun:false removes what reaped lists"
	default:
		r.Hint = fmt.Sprintf("`%s` brings it all back", report.UndoCommand(outcome.Run, ""))
	}
	return r
}
