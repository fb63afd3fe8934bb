package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	document "github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// startTrees starts sessions, and returns their worktrees as a second of work leaves them.
func startTrees(clone *testrepo.Repo, count int) (trees []*testrepo.Repo) {
	for n := range count {
		started := testrepo.JSON[document.Session](clone, "start", fmt.Sprint("task", n))
		trees = append(trees, clone.At(started.Worktree))
	}
	time.Sleep(time.Second) // Until then, git reads every file at each status, whichever tool asks.
	return trees
}

// BenchmarkConflicts times conflicts on 50 sessions, a fifth of which have uncommitted work. It is
// compared with list, which looks for conflicts too, and with a dry run of reap, which is the plan alone.
func BenchmarkConflicts(b *testing.B) {
	const sessions = 50
	for _, sharers := range []int{1, 5, sessions} {
		b.Run(fmt.Sprint(sharers, "-to-a-file"), func(b *testing.B) {
			clone := testrepo.New(b)
			lines := strings.Fields(clone.Sh(fmt.Sprint("seq ", 10*sessions)))
			for n := range 500 {
				clone.Write(fmt.Sprintf("dir%d/file%d", n%20, n), strings.Join(lines, "\n"))
			}
			clone.OnMain("A project")
			for n, tree := range startTrees(clone, sessions) {
				// Each session edits its own line of the shared file, so git has to merge the lines.
				shared := n / sharers
				path := fmt.Sprintf("dir%d/file%d", shared%20, shared)
				ownLine := fmt.Sprintf("\n%d\n", 10*n+5)
				tree.Commit("work", path, strings.Replace(tree.Read(path), ownLine, "\nedited\n", 1))
				if n%5 == 0 {
					tree.Write(fmt.Sprint("notes", n), "not committed")
				}
			}
			costs := medians(rounds,
				shepherd(b, clone, "conflicts"), shepherd(b, clone, "list"), shepherd(b, clone, "reap", "--dry-run"))
			report(b, map[string]float64{
				"ms":             costs[0].seconds * 1000,
				"conflicts/list": costs[0].seconds / costs[1].seconds,
				"conflicts/plan": costs[0].seconds / costs[2].seconds,
			})
		})
	}
}

// BenchmarkMerge times merge against worktrunk's, with no check. Each task has two commits, and the base has moved.
func BenchmarkMerge(b *testing.B) {
	testrepo.NeedProgram(b, "wt")
	clone, _ := workingClone(b, testrepo.Corpus(b, "large"), 0)
	trees := startTrees(clone, 2*rounds)
	for n, tree := range trees {
		tree.Commit("first", fmt.Sprint("work", n), "one\n")
		tree.Commit("second", fmt.Sprint("work", n), "two\n")
	}
	clone.Commit("The base moves", "news", "one\n")
	inNextTree := func(program string, args ...string) func() cost {
		return func() cost {
			tree := trees[0]
			trees = trees[1:]
			return run(b, tree.Command(program, args...))
		}
	}
	// Worktrunk returns before it has removed the worktree, and git-shepherd after.
	costs := medians(rounds, inNextTree(testrepo.Binary(b), "merge"), inNextTree("wt", "merge", "--yes"))
	report(b, map[string]float64{
		"ms":      costs[0].seconds * 1000,
		"wt-ms":   costs[1].seconds * 1000,
		"ours/wt": costs[0].seconds / costs[1].seconds,
	})
}
