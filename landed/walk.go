package landed

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

func readGraph(ctx context.Context, repo *git.Repo, base string, tips []string) (*graph, error) {
	starts := append([]string{base}, tips...)
	g, err := walkRecent(ctx, repo, starts)
	if err != nil {
		if g, err = walkDamaged(ctx, repo, starts); err != nil {
			return nil, err
		}
	}
	shallow, err := repo.Shallow()
	if err != nil {
		return nil, err
	}
	for _, id := range shallow {
		if c := g.commits[id]; c != nil {
			c.cut = true
		}
	}
	for _, c := range g.commits {
		whole := len(c.parents)
		c.parents = slices.DeleteFunc(c.parents, func(parent *commit) bool { return !parent.read })
		c.cut = c.cut || len(c.parents) < whole
	}
	if tip := g.node(base); tip.read {
		g.numberBase(tip)
	}
	return g, nil
}

// walkRecent reads history until every line of it has passed through one
// commit. Whatever is older is common to all starts, whatever the dates say.
func walkRecent(ctx context.Context, repo *git.Repo, starts []string) (*graph, error) {
	g := &graph{commits: make(map[string]*commit, 4*len(starts))}
	for _, id := range starts {
		g.node(id)
	}
	read, sawRoot := 0, false
	err := repo.Walk(ctx, starts, func(found git.Commit) bool {
		read++
		last := read == len(g.commits) && g.commits[found.ID] != nil && !sawRoot
		if last {
			found.Parents = nil
		}
		g.add(found)
		sawRoot = sawRoot || len(found.Parents) == 0
		return !last
	})
	return g, err
}

// walkDamaged reads commits by their IDs, since rev-list stops at the first missing one.
func walkDamaged(ctx context.Context, repo *git.Repo, starts []string) (*graph, error) {
	const maxCommitSize = 16 << 20
	objects := repo.Objects(ctx)
	defer objects.Close()
	g := &graph{commits: map[string]*commit{}}
	for level := starts; len(level) > 0; {
		found, err := objects.Read(maxCommitSize, level...)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, object := range found {
			if parsed, ok := git.ParseCommit(object); ok {
				for _, parent := range parsed.Parents {
					if g.commits[parent] == nil {
						level = append(level, parent)
					}
				}
				g.add(parsed)
			}
		}
	}
	return g, nil
}
