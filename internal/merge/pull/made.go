package pull

import (
	"context"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// commitsMade returns, for each session, the commits that its branch made. Those
// that it took from the base, its parent or another branch have requests of their own.
func (v *View) commitsMade(ctx context.Context, sessions []sweep.Entry) ([][]string, error) {
	var tips, branches []string
	for _, e := range sessions {
		if e.Tip != "" {
			tips = append(tips, e.Tip)
			branches = append(branches, git.Heads+e.Branch)
		}
	}
	parents, err := v.manager.Repo.Beyond(ctx, tips, []string{v.Base.ID})
	if err != nil {
		return nil, err
	}
	logs, err := v.manager.Repo.Reflogs(ctx, branches)
	if err != nil {
		return nil, err
	}
	made := make([][]string, len(sessions))
	for i, e := range sessions {
		own, taken := sortReflog(logs[git.Heads+e.Branch])
		stack, _ := v.manager.StackOf(e.Session.ID) // without it, the reflog still tells
		taken[e.Session.Start] = true
		taken[stack.Fork] = true
		// The reflog may be off, or have come after the commits.
		for id := e.Tip; len(parents[id]) > 0 && !taken[id]; id = parents[id][0] {
			own = append(own, id)
		}
		made[i] = own
	}
	return made, nil
}

// sortReflog tells the commits that were made on a branch from those that it was only moved to.
func sortReflog(log []git.ReflogEntry) (made []string, taken map[string]bool) {
	taken = map[string]bool{}
	for _, entry := range log {
		_, onto, _ := strings.Cut(entry.Message, " onto ")
		fastForward := strings.HasSuffix(strings.ToLower(entry.Message), ": fast-forward")
		switch {
		case fastForward, strings.HasPrefix(entry.Message, "reset:"):
			taken[entry.ID] = true
		case entry.MadeCommit(), strings.Contains(entry.Message, ": Merge made by"):
			made = append(made, entry.ID)
		case git.IsID(onto):
			// A rebase ended here.
			taken[onto] = true
			if onto != entry.ID {
				made = append(made, entry.ID)
			}
		}
	}
	return made, taken
}
