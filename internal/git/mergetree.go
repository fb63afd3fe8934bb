package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MergePair names two commits to merge.
type MergePair struct{ Ours, Theirs string }

// Merged is what git's merge makes of two commits.
type Merged struct {
	// Tree has conflict markers in it unless the merge is clean.
	Tree  string
	Clean bool
	// Conflicts lists the paths that conflict.
	Conflicts []string
	// Err is set if git could not merge them at all, as when a partial clone lacks a file.
	Err error
}

// MergeTrees merges each pair in one process, and touches no ref, index or file. The merge
// drivers and attributes are those of the worktree in dir, or of the main checkout if dir is "".
func (r *Repo) MergeTrees(ctx context.Context, dir string, pairs []MergePair) []Merged {
	var results []Merged
	for deaths := 0; len(results) < len(pairs); deaths++ {
		answered, err := r.mergeUntilFailure(ctx, dir, pairs[len(results):])
		results = append(results, answered...)
		if len(results) == len(pairs) {
			break
		}
		// Git died in the next pair. Those after it get another process, within reason.
		failed := 1
		if deaths >= maxDeaths || ctx.Err() != nil {
			failed = len(pairs) - len(results)
		}
		results = append(results, slices.Repeat([]Merged{{Err: err}}, failed)...)
	}
	return results
}

func (r *Repo) mergeUntilFailure(ctx context.Context, dir string, pairs []MergePair) ([]Merged, error) {
	input := make([]string, len(pairs))
	for i, pair := range pairs {
		input[i] = pair.Ours + " " + pair.Theirs
	}
	// A merge whose result is kept may fetch the files that a partial clone lacks. A question may not.
	prepare := r.Porcelain
	if r.scratch != "" {
		prepare = r.Git
	}
	cmd := prepare("merge-tree", "--write-tree", "--stdin", "--name-only", "--no-messages", "-z").StdinLines(input)
	if dir != "" {
		cmd.In(dir)
	}
	out, err := cmd.Output(ctx)
	results := parseMerges(splitNUL(out))
	if err == nil && len(results) < len(pairs) {
		err = errors.New("git merge-tree: its answer was cut short")
	}
	for i := range results {
		results[i].Conflicts = withoutLabels(results[i].Conflicts, pairs[i])
	}
	return results, err
}

// parseMerges reads, for each merge, "1" if it is clean, its tree, the conflicts, and an empty field.
func parseMerges(fields []string) []Merged {
	var results []Merged
	for {
		end := slices.Index(fields, "")
		if end < 2 || !IsID(fields[1]) {
			return results
		}
		results = append(results, Merged{Clean: fields[0] == "1", Tree: fields[1], Conflicts: fields[2:end]})
		fields = fields[end+1:]
	}
}

// withoutLabels gives back its own name to a file that the merge moved aside, as "PATH~COMMIT", for a folder.
func withoutLabels(paths []string, pair MergePair) []string {
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(strings.TrimSuffix(path, "~"+pair.Ours), "~"+pair.Theirs)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// JoinStarts returns the commit to compare a stacked branch with: the commit that it took from its parent or,
// if it has merged its base since, a merge of that and its merge-base. Where those conflict, it is the first.
func (r *Repo) JoinStarts(ctx context.Context, fork, mergeBase string) string {
	if included, err := r.IsAncestor(ctx, mergeBase, fork); included || err != nil {
		return fork
	}
	merged := r.MergeTrees(ctx, "", []MergePair{{Ours: fork, Theirs: mergeBase}})[0]
	if !merged.Clean {
		return fork
	}
	joined, err := r.StandInCommit(ctx, merged.Tree, fork, mergeBase)
	if err != nil {
		return fork
	}
	return joined
}

// PathChange is one path that differs between two commits.
type PathChange struct {
	Path    string
	Added   bool
	Deleted bool
}

// ChangesIn lists the paths of each span, in one process. A rename is a deletion and an addition.
func (r *Repo) ChangesIn(ctx context.Context, spans []Span) ([][]PathChange, error) {
	if len(spans) == 0 {
		return nil, nil
	}
	input := make([]string, len(spans))
	for i, span := range spans {
		input[i] = span.To + " " + span.From // Git takes the second commit for the parent of the first.
	}
	cmd := r.Git("diff-tree", "--stdin", "--always", "-r", "-z", "--name-status", "--no-renames",
		"--ignore-submodules=none")
	out, err := cmd.StdinLines(input).Output(ctx)
	if err != nil {
		return nil, err
	}
	// Each span prints its commit, and then a letter and a path for each change.
	var changes [][]PathChange
	for fields := splitNUL(out); len(fields) > 0; fields = fields[1:] {
		if IsID(fields[0]) {
			changes = append(changes, nil)
			continue
		}
		if len(changes) == 0 || len(fields) < 2 {
			break
		}
		change := PathChange{Path: fields[1], Added: fields[0] == "A", Deleted: fields[0] == "D"}
		changes[len(changes)-1] = append(changes[len(changes)-1], change)
		fields = fields[1:]
	}
	if len(changes) != len(spans) {
		return nil, fmt.Errorf("git diff-tree answered for %d of %d commits", len(changes), len(spans))
	}
	return changes, nil
}
