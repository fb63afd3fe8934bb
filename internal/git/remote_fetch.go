package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// FetchOptions adjusts FetchWith.
type FetchOptions struct {
	// Unshallow completes the history of a shallow clone.
	Unshallow bool
	// NoPrune keeps the refs that the remote no longer has.
	NoPrune bool
	// NoFilter gets the files of the fetched commits, even in a partial clone.
	NoFilter bool
}

// Fetch is FetchWith for a caller that chooses only whether to complete a shallow history.
func (rm *Remote) Fetch(ctx context.Context, unshallow bool, refspecs ...string) error {
	return rm.FetchWith(ctx, FetchOptions{Unshallow: unshallow}, refspecs...)
}

// FetchWith fetches refspecs, or without any the remote-tracking branches, and
// prunes what the remote no longer has. It keeps as Carriers the pruned branches that a proof may need.
func (rm *Remote) FetchWith(ctx context.Context, options FetchOptions, refspecs ...string) error {
	if len(refspecs) > 0 {
		return rm.fetchRefspecs(ctx, options, refspecs)
	}
	tracking, err := rm.trackingRefspecs()
	if err != nil {
		return err
	}
	before, err := rm.repo.Refs(ctx, Remotes)
	if err != nil {
		return err
	}
	err = rm.fetchRefspecs(ctx, options, tracking)
	// Git prunes first, so even a fetch that failed may have.
	return errors.Join(err, rm.keepPruned(context.WithoutCancel(ctx), before))
}

func (rm *Remote) fetchRefspecs(ctx context.Context, options FetchOptions, refspecs []string) error {
	flags := []string{"--prune"}
	if options.NoPrune {
		flags = []string{"--no-prune"}
	}
	if options.NoFilter {
		flags = append(flags, "--no-filter")
	}
	shallow, _ := rm.repo.Shallow()
	if options.Unshallow && len(shallow) > 0 {
		flags = append(flags, "--unshallow")
	}
	return rm.explain("fetch from", rm.fetchCommand(flags, refspecs).Run(ctx))
}

// fetchCommand prepares a fetch that writes no ref but those that its refspecs name.
func (rm *Remote) fetchCommand(flags, refspecs []string) *Cmd {
	always := []string{"fetch", "--quiet", "--refmap=", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
	args := slices.Concat(always, flags, []string{"--", rm.Name}, refspecs)
	// pruneTags would delete the user's local tags.
	return rm.command(args...).Config("fetch.pruneTags=false", rm.setting("pruneTags")+"=false")
}

// trackingRefspecs returns the configured refspecs that write remote-tracking branches.
// Pruning by any other would delete the user's own branches, tags or notes.
func (rm *Remote) trackingRefspecs() ([]string, error) {
	var wanted, excluded []string
	for _, refspec := range rm.config.All(rm.setting("fetch")) {
		switch {
		case strings.HasPrefix(refspec, "^"):
			excluded = append(excluded, refspec)
		//safety:true a fetch prunes only tracking branches
		case strings.Contains(refspec, ":"+Remotes):
			wanted = append(wanted, refspec)
		}
	}
	if len(wanted) == 0 {
		return nil, fmt.Errorf("%s has no remote-tracking branches to refresh; fetch it yourself, or %s",
			rm.Name, rm.usualRefspecCommand())
	}
	return append(wanted, excluded...), nil
}

// FetchCommits gets those of the commits that are not here, in one call. It makes no ref for them.
func (rm *Remote) FetchCommits(ctx context.Context, ids []string) error {
	missing, err := rm.repo.missingObjects(ctx, ids)
	if err != nil || len(missing) == 0 {
		return err
	}
	cmd := rm.fetchCommand([]string{"--no-prune", "--stdin"}, nil).StdinLines(missing)
	return rm.explain("fetch from", cmd.Run(ctx))
}

// missingObjects returns those of the objects that the repository lacks, without fetching any.
func (r *Repo) missingObjects(ctx context.Context, ids []string) ([]string, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) == 0 {
		return nil, nil
	}
	// cat-file would do, but git 2.39's dies on each object that a partial clone lacks.
	list := r.Git("rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
	out, err := list.StdinLines(ids).Line(ctx)
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		present[id] = true
	}
	return slices.DeleteFunc(ids, func(id string) bool { return present[id] }), nil
}

// FetchFiles gets, in one call, every version that the history of the commits
// has of the paths, and that a partial clone left out.
func (rm *Remote) FetchFiles(ctx context.Context, commits, paths []string) error {
	return rm.fetchLeftOut(ctx, "--full-history", withPaths(commits, paths))
}

// withPaths returns the input of a rev-list that is limited to some paths.
func withPaths(revisions, paths []string) []string {
	input := append(slices.Clone(revisions), "--")
	for _, path := range paths {
		// Git reads one path a line.
		if !strings.ContainsAny(path, "\r\n") {
			input = append(input, path)
		}
	}
	return input
}

// FetchTrees gets, in one call, what a partial clone left out of the commits themselves, but not of their history.
func (rm *Remote) FetchTrees(ctx context.Context, commits []string) error {
	if len(commits) == 0 {
		return nil
	}
	return rm.fetchLeftOut(ctx, "--no-walk", commits)
}

// fetchLeftOut gets the objects that a rev-list finds missing.
func (rm *Remote) fetchLeftOut(ctx context.Context, walk string, input []string) error {
	return rm.fetchMissing(ctx, []string{walk}, input, "--no-filter")
}

func (rm *Remote) fetchMissing(ctx context.Context, listFlags, input []string, filter string) error {
	list := rm.repo.Git(slices.Concat([]string{"rev-list", "--objects", "--quiet", "--missing=print"},
		listFlags, []string{"--stdin"})...)
	out, err := list.Env("GIT_LITERAL_PATHSPECS=1").StdinLines(input).Line(ctx)
	if err != nil {
		return err
	}
	missing := strings.Fields(strings.ReplaceAll(out, "?", ""))
	if len(missing) == 0 {
		return nil
	}
	// Told which commits are here, the remote would take their files to be here too.
	cmd := rm.fetchCommand([]string{"--no-prune", filter, "--stdin"}, nil).
		Config("fetch.negotiationAlgorithm=noop").
		StdinLines(missing)
	return rm.explain("fetch from", cmd.Run(ctx))
}
