package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// BenchmarkJudging times the commands that judge branches of the large corpus, against the floor.
func BenchmarkJudging(b *testing.B) {
	r := testrepo.Corpus(b, "large")
	compare := func(name string, job func() cost) {
		b.Run(name, func(b *testing.B) {
			costs := medians(rounds, floor(b, r), job)
			report(b, map[string]float64{
				"floor-s":    costs[0].seconds,
				"ours/floor": costs[1].seconds / costs[0].seconds,
				"MiB":        costs[1].mib,
			})
		})
	}
	list := shepherd(b, r, "list")
	why := func(branch string) cost { return shepherd(b, r, "why", branch)() }

	compare("landed-all", shepherd(b, r, "landed", "--all", "--json"))
	compare("why-landed", inTurn(spreadOverHistory(r, "squashed"), why))
	compare("why-not-landed", inTurn(spreadOverHistory(r, "hold:new-line"), why))
	compare("list-first", func() cost {
		r.Sh("rm -rf .git/shepherd/cache")
		return list()
	})
	list()
	compare("list-again", list)

	// The base goes back, and then gets its own last commits again, one by one.
	moveBase := func(commit string) {
		r.Git("reset", "-q", "--hard", commit)
		r.Git("update-ref", "refs/remotes/origin/main", commit)
	}
	coming := strings.Fields(r.Git("rev-list", "--first-parent", "--reverse", fmt.Sprint("-", rounds+1), "main"))
	moveBase(coming[0])
	r.Sh("rm -rf .git/shepherd/cache")
	list()
	compare("list-after-one-commit", inTurn(coming[1:], func(commit string) cost {
		moveBase(commit)
		return list()
	}))
}

// spreadOverHistory returns a branch for each round: those that have a label, evenly from the oldest to the newest.
func spreadOverHistory(r *testrepo.Repo, label string) []string {
	truth := "\n" + r.Read(".git/truth.tsv")
	var labelled []string
	for _, branch := range strings.Fields(r.Git("branch", "--sort=committerdate", "--format=%(refname:lstrip=2)")) {
		if strings.Contains(truth, "\n"+branch+"\t"+label+"\n") {
			labelled = append(labelled, branch)
		}
	}
	spread := make([]string, rounds)
	for i := range spread {
		spread[i] = labelled[(2*i+1)*len(labelled)/(2*rounds)]
	}
	return spread
}
