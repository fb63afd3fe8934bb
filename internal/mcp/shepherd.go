package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// inRepo is the arguments that every shepherd tool takes.
type inRepo struct {
	Dir string `json:"cwd,omitempty" jsonschema:"a folder of the repository; the server's own unless given"`

	Base string `json:"base,omitempty" jsonschema:"the ref that work lands on; the default branch unless given"`
}

// planning is the arguments that shape a sweep's plan.
type planning struct {
	inRepo
	Fetch bool `json:"fetch,omitempty" jsonschema:"first fetch the base's remote, and prune"`

	Grace string `json:"grace,omitempty" jsonschema:"how long a silent session is left alone, such as 90m or 2d"`

	History *bool `json:"history,omitempty" jsonschema:"also reap landed work whose files have changed since"`

	IncludePushed bool `json:"includePushed,omitempty" jsonschema:"also reap unlanded work that is all pushed"`

	IncludeUnpushed *bool `json:"includeUnpushed,omitempty" jsonschema:"also reap landed work that was not pushed"`

	Protect []string `json:"protect,omitempty" jsonschema:"also hold the branches that match these patterns"`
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
