package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// observer is the rule that notes what the report needs, before the sweep changes it.
type observer struct {
	sweep.BaseRule
	job *cleaning
}

func (o observer) Holds(_ context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	for _, entry := range entries {
		if entry.Unleased() {
			o.job.wasUnleased[entry.Worktree] = true
		}
	}
	return nil, nil
}

func (o observer) BeforeRemove(ctx context.Context, entries []sweep.Entry) []error {
	o.job.measure(ctx, entries)
	return nil
}

// choice is the rule that keeps all but what a person accepted.
type choice struct {
	sweep.BaseRule
	accepted map[acceptance]bool
}

// acceptance is an item as the person saw it.
type acceptance struct {
	branch   string
	tip      string
	worktree string
	// stale is true if they were told that its work has not landed.
	stale bool
}

func acceptanceOf(item report.Removed) acceptance {
	stale := item.Group == report.GroupStale
	return acceptance{branch: item.Branch, tip: item.Tip, worktree: item.Worktree, stale: stale}
}

func newChoice(items []report.Removed) choice {
	accepted := map[acceptance]bool{}
	for _, item := range items {
		accepted[acceptanceOf(item)] = true
	}
	return choice{accepted: accepted}
}

func (c choice) Holds(_ context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	return convert(entries, func(entry sweep.Entry) []sweep.Hold {
		seen := acceptance{branch: entry.Branch, tip: entry.Tip, worktree: entry.Worktree, stale: entry.Stale}
		//safety:true clean removes only what was accepted
		if c.accepted[seen] {
			return nil
		}
		return []sweep.Hold{{
			Code:   sweep.CodeNotAccepted,
			Detail: "it is not among what you accepted",
			Remedy: "run `git shepherd clean` again",
		}}
	}), nil
}
