package history

import (
	"context"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// walked is the commits that walks of history have found.
type walked struct {
	commits map[string]commitFact
	// oldest is the commit at which the walk stopped, or "" if it read history to its roots.
	oldest string
	// base is the base of the last walk. Its history is known, back to oldest.
	base string
}

type commitFact struct {
	tree    ObjectID
	seconds int64
	parents []string
}

// ReadGraph reads the history of a base and some tips. It asks git only for the
// commits that facts lacks. A missing commit is no error: it cuts the graph.
func ReadGraph(ctx context.Context, repo *git.Repo, facts *Facts, base string, tips []string) (*Graph, error) {
	shallow, err := repo.Shallow()
	if err != nil {
		return nil, err
	}
	w := walker{repo: repo, facts: facts, starts: append([]string{base}, tips...)}
	graph, complete := w.extendKnown(ctx)
	if !complete {
		graph, complete, err = w.walkAnew(ctx)
		if err != nil {
			return nil, err
		}
	}
	facts.walked.base = base
	if !complete || len(shallow) > 0 {
		facts.walked = walked{} // a fetch may fill the gaps
	}

	for _, id := range shallow {
		if c := graph.commits[id]; c != nil {
			c.Cut = true
		}
	}
	if head := graph.commits[base]; head != nil {
		graph.numberBase(head)
	}
	return graph, nil
}

type walker struct {
	repo   *git.Repo
	facts  *Facts
	starts []string
}

func (w walker) record(c git.Commit) {
	w.facts.walked.commits[c.ID] = commitFact{
		tree:    ObjectID(w.facts.objects.number(c.Tree)),
		seconds: c.Time.Unix(),
		parents: c.Parents,
	}
}

// extendKnown adds the commits that are newer than an earlier walk. It reports
// false if that is not enough, as when a tip left the base before the oldest known commit.
func (w walker) extendKnown(ctx context.Context) (graph *Graph, complete bool) {
	known := w.facts.walked
	if known.base == "" {
		return nil, false
	}
	unknown := slices.DeleteFunc(slices.Clone(w.starts), func(id string) bool {
		_, isKnown := known.commits[id]
		return isKnown
	})
	if len(unknown) > 0 {
		err := w.repo.Walk(ctx, append(unknown, "^"+known.base), func(c git.Commit) bool {
			w.record(c)
			return true
		})
		if err != nil {
			return nil, false
		}
	}
	return w.link()
}

func (w walker) walkAnew(ctx context.Context) (graph *Graph, complete bool, err error) {
	if w.walkRecent(ctx) != nil {
		if err := w.walkDamaged(ctx); err != nil {
			return nil, false, err
		}
	}
	graph, complete = w.link()
	return graph, complete, nil
}

// walkRecent reads history until every line of it has passed through one
// commit. Whatever is older is common to all starts, whatever the dates say.
func (w walker) walkRecent(ctx context.Context) error {
	found := &w.facts.walked
	*found = walked{commits: make(map[string]commitFact, 4*len(w.starts))}
	awaited := make(map[string]bool, len(w.starts))
	for _, id := range w.starts {
		awaited[id] = true
	}
	sawRoot := false
	return w.repo.Walk(ctx, w.starts, func(c git.Commit) bool {
		w.record(c)
		if len(awaited) == 1 && awaited[c.ID] && !sawRoot {
			found.oldest = c.ID
			return false
		}
		delete(awaited, c.ID)
		for _, parent := range c.Parents {
			if _, read := found.commits[parent]; !read {
				awaited[parent] = true
			}
		}
		sawRoot = sawRoot || len(c.Parents) == 0
		return true
	})
}

// walkDamaged reads commits by their IDs, since rev-list stops at the first missing one.
func (w walker) walkDamaged(ctx context.Context) error {
	const maxCommitSize = 16 << 20
	objects := w.repo.Objects(ctx)
	defer objects.Close()
	w.facts.walked = walked{commits: map[string]commitFact{}}
	asked := map[string]bool{}
	for generation := w.starts; len(generation) > 0; {
		found, err := objects.Read(maxCommitSize, generation...)
		if err != nil {
			return err
		}
		generation = nil
		for _, object := range found {
			c, isCommit := git.ParseCommit(object)
			if !isCommit {
				continue
			}
			w.record(c)
			for _, parent := range c.Parents {
				if !asked[parent] {
					asked[parent] = true
					generation = append(generation, parent)
				}
			}
		}
	}
	return nil
}

// link makes the graph of the known commits that the starts reach. It is
// complete if every line of history ends at the oldest commit or, without one, at a root.
func (w walker) link() (graph *Graph, complete bool) {
	known := w.facts.walked
	graph = &Graph{commits: make(map[string]*Commit, len(known.commits))}
	complete = true
	var pending []*Commit
	node := func(id string) *Commit {
		if c := graph.commits[id]; c != nil {
			return c
		}
		fact, isKnown := known.commits[id]
		if !isKnown {
			complete = false
			return nil
		}
		c := &Commit{ID: id, Tree: fact.tree, Time: time.Unix(fact.seconds, 0)}
		graph.commits[id] = c
		pending = append(pending, c)
		return c
	}

	for _, id := range w.starts {
		node(id)
	}
	for len(pending) > 0 {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if c.ID == known.oldest {
			continue
		}
		parents := known.commits[c.ID].parents
		if len(parents) == 0 && known.oldest != "" {
			complete = false
		}
		for _, id := range parents {
			if parent := node(id); parent != nil {
				c.Parents = append(c.Parents, parent)
			} else {
				c.Cut = true
			}
		}
	}
	return graph, complete
}
