package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func branchesOf(r *testrepo.Repo) []string {
	return strings.Split(r.Git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"), "\n")
}

func BenchmarkLarge(b *testing.B) {
	r := testrepo.Corpus(b, "large")
	before := branchesOf(r)
	var undoSeconds []float64
	reaped := 0
	reapAndUndo := func() cost {
		clone := copyOf(b, r)
		reap := shepherd(b, clone, "reap", "--history")()
		reaped = len(before) - len(branchesOf(clone))
		undoSeconds = append(undoSeconds, shepherd(b, clone, "undo")().seconds)
		if !slices.Equal(branchesOf(clone), before) {
			b.Fatal("undo did not restore every branch")
		}
		return reap
	}
	readHistory := func() cost { return cost{seconds: corpusFloor(b, r)} }

	costs := medians(rounds, readHistory, shepherd(b, r, "landed", "--all", "--json"), reapAndUndo)
	floor := costs[0]
	landed := costs[1]
	reap := costs[2]
	report(b, map[string]float64{
		"floor-s":      floor.seconds,
		"landed/floor": landed.seconds / floor.seconds,
		"landed-MiB":   landed.mib,
		"reap/landed":  reap.seconds / landed.seconds,
		"reaped":       float64(reaped),
		"undo/landed":  median(undoSeconds) / landed.seconds,
	})
}

// keepSample deletes all but two branches in nineteen, and returns the true labels of the rest.
func keepSample(r *testrepo.Repo) (labels map[string]string) {
	labels = map[string]string{}
	var dropped strings.Builder
	for i, line := range strings.Split(strings.TrimSpace(r.Read(".git/truth.tsv")), "\n") {
		branch, label, _ := strings.Cut(line, "\t")
		if i%19 < 2 {
			labels[branch], _, _ = strings.Cut(label, ":")
		} else {
			fmt.Fprintf(&dropped, "delete refs/heads/%s\n", branch)
		}
	}
	r.GitWith(dropped.String(), "update-ref", "--stdin")

	// Thousands of unused sections would slow the tools that delete with git branch.
	config, _, _ := strings.Cut(r.Read(".git/config"), `[branch "pr/`)
	for branch := range labels {
		config += fmt.Sprintf("[branch %q]\n\tremote = origin\n\tmerge = refs/heads/%s\n", branch, branch)
	}
	r.Write(".git/config", config+"[delete-merged-branches]\n\tconfigured = 5.0.0+\n")
	return labels
}

// score counts the merged branches that a tool found, and the held ones that it wrongly deleted.
func score(clone *testrepo.Repo, labels map[string]string) map[string]float64 {
	figures := map[string]float64{"found": 0, "wrong": 0}
	for branch, label := range labels {
		deleted := clone.Tip(branch) == ""
		switch label {
		case "squashed", "merged":
			figures["merged"]++
			if deleted {
				figures["found"]++
			}
		case "hold":
			figures["held"]++
			if deleted {
				figures["wrong"]++
			}
		}
	}
	return figures
}

// BenchmarkPeers lets each tool delete from its own copy of a sample, and counts what went.
func BenchmarkPeers(b *testing.B) {
	r := testrepo.Corpus(b, "large")
	labels := keepSample(r)
	var ours float64
	for _, argv := range [][]string{
		{testrepo.Binary(b), "clean", "--yes", "--no-fetch"},
		{"wt", "step", "prune", "--min-age", "0s", "--foreground", "--yes"},
		{"git-trim", "--no-confirm", "--no-update"},
		{"git-dmb", "--effort=3", "--yes", "--branch", "main"},
	} {
		b.Run(filepath.Base(argv[0]), func(b *testing.B) {
			testrepo.NeedProgram(b, argv[0])
			clone := copyOf(b, r)
			spent := run(b, clone.Command(argv[0], argv[1:]...))
			if ours == 0 {
				ours = spent.seconds
			}
			figures := score(clone, labels)
			figures["s"] = spent.seconds
			figures["x-ours"] = spent.seconds / ours
			figures["MiB"] = spent.mib
			report(b, figures)
		})
	}
}

// BenchmarkHooks times the hooks while a clone with all of a corpus's branches gets main's last commits, one by one.
func BenchmarkHooks(b *testing.B) {
	const pulls = 2*rounds + 1
	r := testrepo.Corpus(b, "squash")
	binary := testrepo.Binary(b)
	for _, distance := range []string{"20", "1000"} {
		r.Git("switch", "-qc", "from-"+distance, "main~"+distance)
		for n := range 3 {
			r.Commit("work", "work", fmt.Sprintln(n))
		}
	}
	r.Git("switch", "-q", "main")
	fresh := copyOf(b, r)
	coming := strings.Fields(r.Git("rev-list", "--first-parent", "--reverse", fmt.Sprint("-", pulls+1), "main"))

	firstPull := func() cost { return shepherd(b, copyOf(b, fresh), "hook", "post-merge", "0")() }
	pull := func() cost {
		r.Git("reset", "-q", "--hard", coming[0])
		r.Git("update-ref", "refs/remotes/origin/main", coming[0])
		coming = coming[1:]
		return shepherd(b, r, "hook", "post-merge", "0")()
	}
	prePush := func(branch string) func() cost {
		return func() cost {
			r.Git("update-ref", "-d", "refs/notes/shepherd/pushed")
			cmd := r.Command(binary, "hook", "pre-push", "origin", "url")
			update := fmt.Sprintf("refs/heads/%s %s refs/heads/%[1]s %040[3]d\n", branch, r.Tip(branch), 0)
			cmd.Stdin = strings.NewReader(update)
			return run(b, cmd)
		}
	}

	pull()
	costs := medians(pulls, floor(b, fresh), firstPull, pull, prePush("from-20"), prePush("from-1000"))
	floor := costs[0].seconds
	report(b, map[string]float64{
		"floor-s":                floor,
		"first-post-merge/floor": costs[1].seconds / floor,
		"post-merge/floor":       costs[2].seconds / floor,
		"pre-push/floor":         costs[3].seconds / floor,
		"old-pre-push/floor":     costs[4].seconds / floor,
	})
}
