package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/forge"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These are the use cases that act on a remote's branches: reap, list and why.

// UsualRemote stands for the only remote, or else origin. No remote can have this name.
const UsualRemote = ":usual"

// RemoteLimits is the part of a request that narrows what a sweep of a remote may delete.
type RemoteLimits struct {
	// Only holds the branches that match none of these patterns.
	Only []string
	// Max, unless it is nil, is the most branches to delete.
	Max *int
}

func (l RemoteLimits) limited() bool { return len(l.Only) > 0 || l.Max != nil }

// RemoteRequest names a remote, and shapes the plan for its branches.
type RemoteRequest struct {
	Caller
	PlanOptions
	RemoteLimits
	Remote string
}

// remoteSweep is a sweep of a remote that has run, or that has been planned.
type remoteSweep struct {
	sweep.RemoteOutcome
	manager *session.Manager
	remote  string
}

// sweep runs the sweep with the source of requests that the settings name.
func (r RemoteRequest) sweep(ctx context.Context, dryRun bool, names ...string) (*remoteSweep, error) {
	if r.Remote == "" {
		return nil, invalidf("%s and %s limit a sweep of a remote; add %s, or name the branches",
			display.Option("only"), display.Option("max"), display.Option("remote"))
	}
	if r.IncludePushed || (r.IncludeUnpushed != nil && *r.IncludeUnpushed) {
		return nil, invalidf("on a remote only proved branches are deleted; leave out %s and %s",
			display.Option("include-pushed"), display.Option("include-unpushed"))
	}
	if r.Max != nil && *r.Max < 0 {
		return nil, invalidf("%s is %d; give the most branches to delete, such as 50", display.Option("max"), *r.Max)
	}
	manager, err := r.openWith(ctx, r.PlanOptions)
	if err != nil {
		return nil, err
	}
	remote, source, err := openRemote(ctx, manager.Repo, r.Remote)
	if err != nil {
		return nil, err
	}

	options := sweep.RemoteOptions{Names: names, DryRun: dryRun, Only: r.Only, Max: r.Max}
	if source != nil {
		options.Requests = source.ForSweep()
	}
	outcome, err := manager.Sweeper.SweepRemote(ctx, remote.Name, options)
	if err != nil {
		return nil, err
	}
	return &remoteSweep{RemoteOutcome: outcome, manager: manager, remote: remote.Name}, nil
}

// openRemote finds a remote and its source of requests, which is nil unless the settings name one.
func openRemote(ctx context.Context, repo *git.Repo, name string) (*git.Remote, *forge.Source, error) {
	config, err := repo.Config(ctx)
	if err != nil {
		return nil, nil, err
	}
	if name == UsualRemote {
		name = cmp.Or(config.UsualRemote(), "origin")
	}
	remote, err := repo.Remote(config, name)
	if err != nil {
		return nil, nil, err
	}
	source, err := forge.Configured(ctx, repo, config, remote)
	return remote, source, err
}

func (s *remoteSweep) detailsOf(branch string) *report.OnRemote {
	details := s.Branches[branch]
	return &report.OnRemote{Author: details.Author, Requests: orEmpty(details.Requests)}
}

// entries returns every branch of a planned sweep, by name.
func (s *remoteSweep) entries() []sweep.Entry {
	entries := slices.Concat(s.Reaped, s.Kept)
	slices.SortFunc(entries, func(a, b sweep.Entry) int { return cmp.Compare(a.Branch, b.Branch) })
	return entries
}

// reapRemote is Reap for a request that names a remote.
func reapRemote(ctx context.Context, request ReapRequest) (*report.Reap, error) {
	remoteRequest := RemoteRequest{
		Caller:       request.Caller,
		PlanOptions:  request.PlanOptions,
		RemoteLimits: request.RemoteLimits,
		Remote:       request.Remote,
	}
	swept, err := remoteRequest.sweep(ctx, request.DryRun, request.Names...)
	if err != nil {
		return nil, err
	}

	reap := reapOf(swept.Outcome)
	reap.DryRun = request.DryRun
	reap.Remote = swept.remote
	for i := range reap.Reaped {
		item := &reap.Reaped[i]
		item.OnRemote = swept.detailsOf(item.Branch)
		item.Restore = restoreCommand(swept.remote, item.Branch, item.Tip)
	}
	for i := range reap.Kept {
		reap.Kept[i].OnRemote = swept.detailsOf(reap.Kept[i].Branch)
	}
	for i := range reap.Failed {
		reap.Failed[i].OnRemote = swept.detailsOf(reap.Failed[i].Branch)
	}
	return &reap, nil
}

// restoreCommand works in any clone for as long as the remote's trash keeps the tip.
func restoreCommand(remote, branch, tip string) string {
	return fmt.Sprintf("git fetch %s %s && git push %[1]s %[3]s",
		display.Quote(remote), tip, display.Quote(tip+":"+git.Heads+branch))
}

// ListRemote reports what a sweep would make of each of a remote's branches. It changes nothing there.
func ListRemote(ctx context.Context, request RemoteRequest) (*report.List, error) {
	planned, err := request.sweep(ctx, true)
	if err != nil {
		return nil, err
	}
	entries := planned.entries()
	return &report.List{
		Schema:   report.Schema("list"),
		Base:     planned.Base,
		Sessions: []report.ListedSession{},
		Branches: convert(entries, func(entry sweep.Entry) report.ListedBranch {
			details := planned.detailsOf(entry.Branch)
			return report.ListedBranch{Branch: entry.Branch, Standing: standingOf(entry), OnRemote: details}
		}),
		Unadopted:       []report.Unadopted{},
		MoreWithHistory: planned.MoreWithHistory,
		Remote:          planned.remote,
		Abandoned:       planned.abandoned(entries),
		Warnings:        convert(planned.Warnings, errorText),
	}, nil
}

// abandonedAfter is how long an unlanded branch must go without a commit to count as abandoned.
const abandonedAfter = 90 * 24 * time.Hour

// abandoned groups by author the old, unlanded branches that no lease, open request or setting speaks for.
func (s *remoteSweep) abandoned(entries []sweep.Entry) []report.Abandoned {
	oldestFirst := slices.SortedStableFunc(slices.Values(entries), func(a, b sweep.Entry) int {
		return a.Active.Compare(b.Active)
	})
	byAuthor := map[string][]string{}
	for _, entry := range oldestFirst {
		unlanded := entry.Landed.Verdict == landed.NotLanded || entry.Landed.Verdict == landed.Reverted
		spokenFor := entry.Has(sweep.CodeProtected) || entry.Has(sweep.CodeRemoteLease) ||
			entry.Has(sweep.CodeOpenRequest)
		if unlanded && !spokenFor && s.manager.Ledger.Now().Sub(entry.Active) > abandonedAfter {
			author := s.Branches[entry.Branch].Author
			byAuthor[author] = append(byAuthor[author], entry.Branch)
		}
	}
	authors := slices.SortedFunc(maps.Keys(byAuthor), func(a, b string) int {
		return cmp.Or(len(byAuthor[b])-len(byAuthor[a]), cmp.Compare(a, b))
	})
	return convert(authors, func(author string) report.Abandoned {
		return report.Abandoned{Author: author, Branches: byAuthor[author]}
	})
}

// WhyRemote is Why for a branch of a remote. An empty name means the current branch.
func WhyRemote(ctx context.Context, request RemoteRequest, name string) (*report.Why, error) {
	// The plan is for every branch, since to name this one would lift some of its holds.
	planned, err := request.sweep(ctx, true)
	if err != nil {
		return nil, err
	}
	name = cmp.Or(name, planned.manager.Repo.CurrentBranch(ctx))
	entry, err := sweep.Find(planned.entries(), name)
	if err != nil {
		return nil, invalidf("%s has no branch named %q; see `git shepherd list --remote %s`",
			planned.remote, name, display.Quote(planned.remote))
	}
	why, err := whyOf(ctx, planned.manager, entry)
	if err != nil {
		return nil, err
	}
	why.Remote = planned.remote
	why.OnRemote = planned.detailsOf(entry.Branch)
	return why, addLackingDiff(ctx, planned.manager.Repo, entry, why)
}
