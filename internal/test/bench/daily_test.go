package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	document "github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// dailyRounds is how often each of the small commands is repeated, for its median.
const dailyRounds = 15

// workingClone makes a clone of the large corpus as someone has it on an ordinary day: with
// 28 recent branches, and tasks that each have a worktree and a commit. Both tools can use it.
func workingClone(b *testing.B, corpus *testrepo.Repo, tasks int) (clone *testrepo.Repo, branches []string) {
	dir := testrepo.TempDir(b)
	corpus.Git("clone", "-q", "--bare", "--single-branch", "--branch=main", ".", dir+"/forge.git")
	corpus.Git("clone", "-q", dir+"/forge.git", dir+"/repo")
	clone = corpus.At(dir + "/repo")

	fetch := []string{"fetch", "-q", corpus.Dir}
	newest := corpus.Git("for-each-ref", "--sort=-committerdate", "--count=280", "--format=%(refname)", "refs/heads/pr")
	for i, ref := range strings.Fields(newest) {
		if i%10 == 0 {
			fetch = append(fetch, ref+":"+ref)
		}
	}
	clone.Git(fetch...)
	return clone, startTasks(clone, "task", tasks)
}

// startTasks returns the tasks' branches. Their worktrees are as a second of work leaves them.
func startTasks(clone *testrepo.Repo, name string, count int) (branches []string) {
	var trees []*testrepo.Repo
	for n := range count {
		started := testrepo.JSON[document.Session](clone, "start", fmt.Sprint(name, n))
		branches = append(branches, started.Branch)
		trees = append(trees, clone.At(started.Worktree))
	}
	time.Sleep(time.Second) // Until then, git reads every file at each status, whichever tool asks.
	for n, tree := range trees {
		tree.Commit("work", fmt.Sprint(name, n), tree.Dir) // BenchmarkConflicts has the tasks that share files.
	}
	return branches
}

// inTurn returns a job that gets a new argument in each round.
func inTurn(arguments []string, job func(argument string) cost) func() cost {
	return func() cost {
		argument := arguments[0]
		arguments = arguments[1:]
		return job(argument)
	}
}

func numbered(name string, count int) (names []string) {
	for n := range count {
		names = append(names, fmt.Sprint(name, n))
	}
	return names
}

// BenchmarkDaily times the commands that people wait for all day against worktrunk's, in the same clone.
func BenchmarkDaily(b *testing.B) {
	testrepo.NeedProgram(b, "wt")
	corpus := testrepo.Corpus(b, "large")
	clone, tasks := workingClone(b, corpus, 8)
	wt := func(args ...string) func() cost {
		return func() cost { return run(b, clone.Command("wt", args...)) }
	}
	ours := func(args ...string) func() cost { return shepherd(b, clone, args...) }
	compare := func(name string, rounds int, ours, theirs func() cost) {
		b.Run(name, func(b *testing.B) {
			costs := medians(rounds, ours, theirs)
			report(b, map[string]float64{
				"ms":      costs[0].seconds * 1000,
				"wt-ms":   costs[1].seconds * 1000,
				"ours/wt": costs[0].seconds / costs[1].seconds,
				"MiB":     costs[0].mib,
				"wt-MiB":  costs[1].mib,
			})
		})
	}

	compare("list", dailyRounds, ours("list"), wt("list"))
	compare("list-with-branches", dailyRounds, ours("list"), wt("list", "--branches"))
	compare("path", dailyRounds, ours("path", tasks[3]), wt("switch", tasks[3]))
	compare("switch", dailyRounds, ours("switch", tasks[3]), wt("switch", tasks[3]))
	compare("completion", dailyRounds, ours("complete", "switch", ""), wt("switch", tasks[3]))

	doomed := startTasks(clone, "doomed", 2*rounds)
	compare("discard", rounds,
		inTurn(doomed[:rounds], func(branch string) cost { return ours("discard", branch)() }),
		inTurn(doomed[rounds:], func(branch string) cost { return wt("remove", "-D", "--foreground", branch)() }))

	compareStarts := func(name string) {
		compare(name, rounds,
			inTurn(numbered("our-"+name, rounds), func(task string) cost { return ours("start", task)() }),
			inTurn(numbered("wt-"+name, rounds), func(task string) cost { return wt("switch", "--create", task)() }))
	}
	compareStarts("start")

	clone, _ = workingClone(b, corpus, 50)
	clone.Shepherd("hooks", "install")
	clone.Shepherd("clean", "--yes", "--no-fetch") // With the hooks, nothing that has landed stays for long.
	compareStarts("start-with-hooks-beside-50")
}
