package queue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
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

// movesOf finds the merges of some work in a reflog, newest first. Merges that follow each other are one move.
func movesOf(log []git.ReflogEntry, wanted []Work) []move {
	var moves []move
	for _, entry := range log {
		var merged Work
		var onto string
		message, _, _ := strings.Cut(entry.Message, ":") // Git adds ": Fast-forward".
		if _, err := fmt.Sscanf(message, reflogFormat, &merged.Name, &merged.Tip, &onto); err != nil {
			continue
		}
		// A move that ends where it began only caught up with the remote.
		if !slices.Contains(wanted, merged) || onto == entry.ID {
			continue
		}
		if last := len(moves) - 1; last >= 0 && moves[last].from == entry.ID {
			moves[last].from = onto
		} else {
			moves = append(moves, move{from: onto, to: entry.ID})
		}
	}
	return moves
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
		for _, step := range movesOf(logs[ref.Name], work) {
			// An error means that gc took the commit, so the branch no longer has it.
			if stillThere, _ := repo.IsAncestor(ctx, step.to, ref.ID); !stillThere {
				continue
			}
			command, err := commandToTakeBack(ctx, repo, refs, ref, step)
			if err != nil {
				return nil, err
			}
			advice = append(advice, git.ShortName(ref.Name)+" still has the merged work. "+command)
		}
	}
	return advice, nil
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
