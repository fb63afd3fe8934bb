package queue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// Work is a session at one tip. The tip alone would not do: a session that starts after a
// fast-forward has the tip of the one that was merged.
type Work struct{ Name, Tip string }

// The base's reflog is the record of a merge: which work was merged, and onto which commit.
const reflogFormat = "merge by shepherd of %s at %s onto %s"

func reflogMessage(work Work, onto string) string {
	return fmt.Sprintf(reflogFormat, work.Name, work.Tip, onto)
}

// move is a base's step from one commit to another.
type move struct{ from, to string }

// recordedMerge is a merge as the base's reflog has it.
type recordedMerge struct {
	work Work
	move
}

// mergesIn finds the merges in a reflog, newest first.
func mergesIn(log []git.ReflogEntry) []recordedMerge {
	var merges []recordedMerge
	for _, entry := range log {
		merged := recordedMerge{move: move{to: entry.ID}}
		message, _, _ := strings.Cut(entry.Message, ":") // Git adds ": Fast-forward".
		_, err := fmt.Sscanf(message, reflogFormat, &merged.work.Name, &merged.work.Tip, &merged.from)
		// A move that ends where it began only caught up with the remote.
		if err == nil && merged.from != merged.to {
			merges = append(merges, merged)
		}
	}
	return merges
}

// movesOf returns the merges of some work that a branch still has, newest first. Merges that
// follow each other are one move.
func movesOf(ctx context.Context, repo *git.Repo, branch git.Ref, log []git.ReflogEntry, wanted []Work) []move {
	var moves []move
	for _, merged := range mergesIn(log) {
		if !slices.Contains(wanted, merged.work) {
			continue
		}
		step, found := findMove(ctx, repo, merged.move, branch.ID)
		last := len(moves) - 1
		switch {
		case !found:
		case last >= 0 && moves[last].from == step.to:
			moves[last].from = step.from
		default:
			moves = append(moves, step)
		}
	}
	return moves
}

// findMove finds a move in the history of a base, even after a rebase has made its commits anew.
func findMove(ctx context.Context, repo *git.Repo, step move, base string) (now move, found bool) {
	// An error means that gc took the commit, so the base no longer has it.
	if stillThere, err := repo.IsAncestor(ctx, step.to, base); stillThere || err != nil {
		return step, stillThere
	}
	results, err := landed.Check(ctx, repo.CommonDir, base, []string{step.to})
	if err != nil || !results[0].Verdict.Proved() {
		return move{}, false
	}
	commits, err := repo.Messages(ctx, step.to, "^"+step.from)
	if err != nil {
		return move{}, false
	}
	witness := results[0].Witness
	from, err := repo.Resolve(ctx, fmt.Sprintf("%s~%d", witness, len(commits)))
	if err != nil || from == "" {
		return move{}, false
	}
	// The witness may hold other work too, which must not be taken out with this.
	now = move{from: from, to: witness}
	pathsBefore, beforeErr := repo.ChangedPaths(ctx, step.from, step.to)
	pathsNow, nowErr := repo.ChangedPaths(ctx, now.from, now.to)
	return now, beforeErr == nil && nowErr == nil && slices.Equal(pathsBefore, pathsNow)
}

// HowToTakeBack says, for each branch that still has a merge of some of the work, how to take that out again.
func HowToTakeBack(ctx context.Context, repo *git.Repo, work []Work) ([]string, error) {
	refs, err := repo.Refs(ctx, git.Heads, git.Remotes)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, ref := range refs.Under(git.Heads) {
		names = append(names, ref.Name)
	}
	logs, err := repo.Reflogs(ctx, names)
	if err != nil {
		return nil, err
	}
	var advice []string
	for _, ref := range refs.Under(git.Heads) {
		for _, step := range movesOf(ctx, repo, ref, logs[ref.Name], work) {
			command, err := commandToTakeBack(ctx, repo, refs, ref, step)
			if err != nil {
				return nil, err
			}
			warning, err := warnOfHiddenEdits(ctx, repo, ref, step)
			if err != nil {
				return nil, err
			}
			advice = append(advice, git.ShortName(ref.Name)+" still has the merged work. "+warning+command)
		}
	}
	return advice, nil
}

// warnOfHiddenEdits names the files whose edits a reset or a revert may overwrite without a word, or returns "".
func warnOfHiddenEdits(ctx context.Context, repo *git.Repo, branch git.Ref, step move) (string, error) {
	dir, err := repo.CheckedOutIn(ctx, git.ShortName(branch.Name))
	if err != nil || dir == "" {
		return "", err
	}
	merged, err := repo.ChangedPaths(ctx, step.from, step.to)
	if err != nil {
		return "", err
	}
	written, err := planOverwrite(ctx, repo, dir, move{from: branch.ID, to: step.from})
	if err != nil {
		return "", err
	}
	edited := slices.DeleteFunc(written.hiddenEdits(ctx), func(name string) bool {
		return !slices.Contains(merged, name)
	})
	if len(edited) == 0 {
		return "", nil
	}
	return "First copy " + display.Few(edited, 3) + " elsewhere, since git does not have all that is there. ", nil
}

// commandToTakeBack moves the branch back only if that drops nothing else, and no remote has the commits.
func commandToTakeBack(ctx context.Context, repo *git.Repo, refs git.Refs, branch git.Ref, step move) (string, error) {
	var remoteTips []string
	for _, ref := range refs.Under(git.Remotes) {
		// A rebase that was a fast-forward has the same commits as the session's own pushed branch.
		if strings.HasSuffix(ref.Name, "/"+git.ShortName(branch.Name)) {
			remoteTips = append(remoteTips, ref.ID)
		}
	}
	unpushed, err := repo.Beyond(ctx, []string{step.to}, append(remoteTips, step.from))
	if err != nil {
		return "", err
	}
	name := git.ShortName(branch.Name)
	dir, err := repo.CheckedOutIn(ctx, name)
	if err != nil {
		return "", err
	}
	from := git.Short(step.from)
	span := from + ".." + git.Short(step.to)
	canMoveBack := branch.ID == step.to && len(unpushed) > 0
	switch {
	case canMoveBack && dir != "":
		return "To move it back: git -C " + display.Quote(dir) + " reset --keep " + from, nil
	case canMoveBack:
		return "To move it back: git branch --force " + display.Quote(name) + " " + from, nil
	case dir != "":
		revert := "git -C " + display.Quote(dir) + " revert " + span
		return "It has moved on or was pushed, so to take the work out: " + revert, nil
	}
	return "It has moved on or was pushed, so to take the work out, check it out and run: git revert " + span, nil
}
