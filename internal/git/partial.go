package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Partial reports that the repository is a partial clone, which may lack objects that its history names.
func (r *Repo) Partial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

// SinceForks lists the commits that a comparison of tips with bases reads: those of
// both sides, back to a commit that all of their lines come from.
func (r *Repo) SinceForks(ctx context.Context, tips, bases []string) ([]string, error) {
	history, err := r.Beyond(ctx, tips, bases)
	if err != nil || len(history) == 0 {
		return nil, err
	}
	// A line that the base merged may have left it before any tip did, so each round may find an older edge.
	const mostRounds = 5
	for round := range mostRounds {
		edge := edgeOf(history)
		if len(edge) == 0 || (len(edge) == 1 && round > 0) {
			break
		}
		shared, err := r.Git(append([]string{"merge-base", "--octopus"}, edge...)...).Line(ctx)
		if err != nil && !SaidNo(err) {
			return nil, err
		}
		history, err = r.Beyond(ctx, slices.Concat(tips, bases), strings.Fields(shared))
		if err != nil {
			return nil, err
		}
	}
	return slices.AppendSeq(edgeOf(history), maps.Keys(history)), nil
}

// edgeOf lists the parents that lie outside a result of Beyond.
func edgeOf(history map[string][]string) []string {
	var edge []string
	for _, parents := range history {
		for _, parent := range parents {
			if _, inside := history[parent]; !inside {
				edge = append(edge, parent)
			}
		}
	}
	slices.Sort(edge)
	return slices.Compact(edge)
}

// FetchFolders gets, in one call, the trees that a treeless clone left out of the commits, without their files.
func (rm *Remote) FetchFolders(ctx context.Context, commits []string) error {
	const noFiles = "--filter=blob:none"
	return rm.fetchMissing(ctx, []string{"--no-walk", noFiles}, commits, noFiles)
}

// FetchFilesIn gets, in one call, what a partial clone left out of the commits at the paths.
// The commits' trees must be here.
func (rm *Remote) FetchFilesIn(ctx context.Context, commits, paths []string) error {
	// Given commits, git would skip those that do not change the paths.
	trees := make([]string, len(commits))
	for i, commit := range commits {
		trees[i] = commit + "^{tree}"
	}
	return rm.fetchLeftOut(ctx, "--no-walk", withPaths(trees, paths))
}
