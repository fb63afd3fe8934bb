package app

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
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

// inReview is the rule that keeps old work whose pull request is still open. It waits
// for others, and has not been given up. Offline, that may be true of any pushed work.
type inReview struct {
	sweep.BaseRule
	job *cleaning
}

func (r inReview) Holds(ctx context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	var stale []string
	for _, entry := range entries {
		if entry.Stale && entry.Branch != "" {
			stale = append(stale, entry.Branch)
		}
	}
	askedRemote := r.job.Fetch && r.job.notFetched == nil
	var open map[string]ledger.PullRequest
	if len(stale) > 0 && askedRemote {
		open = r.job.openRequestsOf(ctx, r.job.manager, stale...)
	}
	return convert(entries, func(entry sweep.Entry) []sweep.Hold {
		isPushed := entry.Tip != "" && !entry.Empty && entry.Unpushed == 0
		if entry.Stale && isPushed && !askedRemote {
			return []sweep.Hold{{
				Code:   sweep.CodeOnlyPushed,
				Detail: "it is pushed, and the remote was not asked whether it is in review",
				Remedy: "run this again, and let it fetch",
			}}
		}
		number := open[entry.Branch].Number
		// Without a word from the forge, a request is open while the remote has its branch.
		if number == 0 && entry.Unpushed == 0 {
			number = r.job.requests[entry.Tip]
		}
		if !entry.Stale || number == 0 {
			return nil
		}
		return []sweep.Hold{{
			Code:   sweep.CodeOpenRequest,
			Detail: fmt.Sprintf("its request, #%d, is open", number),
			Remedy: "merge it, or close it and delete its remote branch",
		}}
	}), nil
}
