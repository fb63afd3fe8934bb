package bench

import (
	"fmt"
	"os/exec"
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
	var undone []cost
	reaped := 0
	costs := medians(rounds, func() cost { return cost{seconds: corpusFloor(b, r)} }, shepherd(b, r, "landed", "--all", "--json"), func() cost {
		clone := copyOf(b, r)
		reap := shepherd(b, clone, "reap", "--history")()
		reaped = len(before) - len(branchesOf(clone))
		if undone = append(undone, shepherd(b, clone, "undo")()); !slices.Equal(branchesOf(clone), before) {
			b.Fatal("undo did not restore every branch")
		}
		return reap
	})
	floor, landed, reap := costs[0], costs[1], costs[2]
	report(b, map[string]float64{
		"floor-s": floor.seconds, "landed/floor": landed.seconds / floor.seconds, "landed-MiB": landed.mib,
		"reap/landed": reap.seconds / landed.seconds, "reaped": float64(reaped), "undo/landed": undone[rounds/2].seconds / landed.seconds,
	})
}

// BenchmarkPeers lets each tool delete from its own copy of a sample, and counts what went.
func BenchmarkPeers(b *testing.B) {
	r := testrepo.Corpus(b, "large")
	labels := map[string]string{}
	var dropped strings.Builder
	for i, line := range strings.Split(strings.TrimSpace(r.Read(".git/truth.tsv")), "\n") {
		if branch, label, _ := strings.Cut(line, "\t"); i%18 == 0 {
			labels[branch] = label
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

	var ours float64
	for _, argv := range [][]string{
		{testrepo.Binary(b), "reap", "--history"},
		{"git-dmb", "--effort=3", "--yes", "--branch", "main"},
		{"git-delete-squashed", "main"},
	} {
		b.Run(argv[0][strings.LastIndexByte(argv[0], '/')+1:], func(b *testing.B) {
			if _, err := exec.LookPath(argv[0]); err != nil {
				testrepo.Missing(b, "%s is not on PATH", argv[0])
			}
			clone := copyOf(b, r)
			spent := run(b, clone.Command(argv[0], argv[1:]...))
			if ours == 0 {
				ours = spent.seconds
			}
			figures := map[string]float64{"s": spent.seconds, "x-ours": spent.seconds / ours, "MiB": spent.mib, "floor-s": corpusFloor(b, r), "found": 0, "wrong": 0}
			for branch, label := range labels {
				kind, counted := map[string]string{"squashed": "merged", "merged": "merged", "hold": "held"}[strings.Split(label, ":")[0]]
				if counted {
					figures[kind]++
				}
				if counted && clone.Tip(branch) == "" {
					figures[map[string]string{"merged": "found", "held": "wrong"}[kind]]++
				}
			}
			report(b, figures)
		})
	}
}

// BenchmarkHooks times the hooks while a clone with all of a corpus's branches gets main's last commits, one by one.
func BenchmarkHooks(b *testing.B) {
	const pulls = 2*rounds + 1
	r, binary := testrepo.Corpus(b, "squash"), testrepo.Binary(b)
	r.Sh(`for from in 20 1000; do git switch -qc from-$from main~$from; for n in 1 2 3; do echo $n >work; git add work; git commit -qm work; done; done; git switch -q main`)
	first, coming := copyOf(b, r), strings.Fields(r.Git("rev-list", "--first-parent", "--reverse", fmt.Sprint("-", pulls+1), "main"))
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
			cmd.Stdin = strings.NewReader(fmt.Sprintf("refs/heads/%s %s refs/heads/%[1]s %040[3]d\n", branch, r.Tip(branch), 0))
			return run(b, cmd)
		}
	}
	pull()
	costs := medians(pulls, floor(b, first), func() cost { return shepherd(b, copyOf(b, first), "hook", "post-merge", "0")() },
		pull, prePush("from-20"), prePush("from-1000"))
	floor := costs[0].seconds
	report(b, map[string]float64{
		"floor-s": floor, "first-post-merge/floor": costs[1].seconds / floor, "post-merge/floor": costs[2].seconds / floor,
		"pre-push/floor": costs[3].seconds / floor, "old-pre-push/floor": costs[4].seconds / floor,
	})
}
