package bench

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	document "github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// generate makes a main line of one-file commits. The branches are spread over
// its last span commits, and each is squashed right after its two commits.
func generate(b *testing.B, commits, files, branches, span int) *testrepo.Repo {
	random := rand.New(rand.NewPCG(1, 2))
	name := func(n int) string { return fmt.Sprintf("%d/%d/%d", n%37, n/37%37, n) }
	var all []string
	for n := range files {
		all = append(all, name(n), fmt.Sprintln(n))
	}
	history := &testrepo.History{}
	tip := history.Commit("main", "", all...)
	for i := range commits {
		change := []string{name(random.IntN(files)), fmt.Sprintln("commit", i)}
		if left := commits - i; left <= span && left%(span/branches) == 0 {
			history.Commit(fmt.Sprint("pr/", i), tip, change[0], "draft")
			history.Commit(fmt.Sprint("pr/", i), "", change...)
		}
		tip = history.Commit("main", "", change...)
	}
	r := testrepo.Init(b, "--bare")
	history.Import(r)
	r.Sh(`git pack-refs --all; git repack -adfq`)
	found := 0
	for _, judged := range testrepo.JSON[document.Landed](r, "landed", "--all").Branches {
		if judged.Proof == "paths" {
			found++
		}
	}
	if found != branches {
		b.Fatalf("%d of %d branches were found", found, branches)
	}
	debug.FreeOSMemory()
	return r
}

func BenchmarkRecentBranches(b *testing.B) {
	r := generate(b, 200_000, 50_000, 20, 1000)
	costs := medians(3, floor(b, r), shepherd(b, r, "landed", "--all"))
	report(b, map[string]float64{
		"floor-s":      costs[0].seconds,
		"landed/floor": costs[1].seconds / costs[0].seconds,
		"MiB":          costs[1].mib,
	})
}

func BenchmarkTenTimes(b *testing.B) {
	judge := func(commits, branches int) func() cost {
		return shepherd(b, generate(b, commits, 5000, branches, commits), "landed", "--all")
	}
	costs := medians(rounds, judge(5000, 500), judge(5000, 5000), judge(50_000, 500))
	report(b, map[string]float64{
		"branches-time":   costs[1].seconds / costs[0].seconds,
		"branches-memory": costs[1].mib / costs[0].mib,
		"commits-time":    costs[2].seconds / costs[0].seconds,
		"commits-memory":  costs[2].mib / costs[0].mib,
	})
}

func BenchmarkManySessions(b *testing.B) {
	for _, files := range []int{10, 1000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			r := testrepo.New(b)
			for n := range files {
				r.Write(fmt.Sprintf("%d/%d", n%30, n), fmt.Sprintln(n))
			}
			r.OnMain("files")
			var trees []string
			for range 200 {
				tree := r.At(testrepo.JSON[document.Session](r, "start").Worktree)
				tree.Commit("work", filepath.Base(tree.Dir), "work")
				trees = append(trees, tree.Dir)
			}
			loop := "for tree in " + strings.Join(trees, " ") + `; do git -C "$tree" status; done`
			statuses := func() cost { return run(b, r.Command("sh", "-ec", loop)) }
			costs := medians(rounds, statuses, shepherd(b, r, "list"))
			report(b, map[string]float64{
				"statuses-s":    costs[0].seconds,
				"list/statuses": costs[1].seconds / costs[0].seconds,
			})
		})
	}
}
