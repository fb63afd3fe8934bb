package landed

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// story plays a random project, and remembers what is true of each branch.
type story struct {
	*testrepo.Repo
	t        *rapid.T
	branches []string
	// arrived marks a branch whose tip main has received, and reverted one that main has taken back since.
	arrived, reverted map[string]bool
	squashes          map[string]string
	edits             int
}

// edit writes a line that nobody else ever writes, so that no branch lands by chance.
func (s *story) edit() {
	s.edits++
	name := rapid.SampledFrom([]string{"a", "b", "dir/c"}).Draw(s.t, "file")
	lines := strings.SplitAfter(s.Read(name), "\n")
	at := rapid.IntRange(0, len(lines)-1).Draw(s.t, "line")
	s.Commit("edit", name, strings.Join(slices.Insert(lines, at, fmt.Sprintln("edit", s.edits)), ""))
}

func (s *story) on(branch string, do func()) {
	s.Git("switch", "-q", branch)
	do()
	s.Git("switch", "-q", "main")
}

// try undoes an operation that conflicts or does nothing.
func (s *story) try(args ...string) bool {
	before := s.Git("rev-parse", "HEAD")
	if s.TryGit(args...).Code != 0 {
		s.TryGit(args[0], "--abort")
		s.Git("reset", "-q", "--hard", before)
		return false
	}
	return true
}

func (s *story) step() {
	action := rapid.SampledFrom([]string{"branch", "commit", "main", "update", "squash", "squash", "rebase", "merge", "revert"}).Draw(s.t, "action")
	if action == "branch" || len(s.branches) == 0 {
		s.branches = append(s.branches, fmt.Sprint("b", len(s.branches)))
		s.Git("branch", s.branches[len(s.branches)-1])
		s.on(s.branches[len(s.branches)-1], s.edit)
		return
	}
	branch := rapid.SampledFrom(s.branches).Draw(s.t, "branch")
	fresh := s.squashes[branch] == ""
	switch {
	case action == "commit":
		s.on(branch, s.edit)
		s.arrived[branch], s.reverted[branch] = false, false
	case action == "update" && fresh:
		s.on(branch, func() { s.try("merge", "-q", "--no-edit", "main") })
	case action == "squash" && fresh && s.try("merge", "-q", "--squash", branch):
		s.arrived[branch], s.squashes[branch] = true, s.Commit("squash")
	case action == "merge" && fresh && s.try("merge", "-q", "--no-ff", "--no-edit", branch):
		s.arrived[branch], s.squashes[branch] = true, "merged"
	case action == "rebase" && fresh && s.Git("rev-list", "--merges", "main.."+branch) == "":
		merged := s.TryGit("merge-tree", "--write-tree", "main", branch)
		if s.try("cherry-pick", "-x", "main.."+branch) {
			s.arrived[branch], s.squashes[branch] = merged.Stdout == s.Git("rev-parse", "main:")+"\n", "rebased"
		}
	case action == "revert" && len(s.squashes[branch]) > 10 && !s.reverted[branch] && s.arrived[branch]:
		s.reverted[branch] = s.try("revert", "--no-edit", s.squashes[branch])
	default:
		s.edit()
	}
}

// judge checks every branch, and that what Screen remembers changes nothing that reaches least.
func (s *story) judge(least Verdict) []Result {
	ids := strings.Fields(s.Git(append([]string{"rev-parse", "main"}, s.branches...)...))
	results, err := Check(context.Background(), s.Dir, ids[0], ids[1:])
	screened, screenErr := Screen(context.Background(), s.Dir, ids[0], ids[1:], least)
	if err != nil || screenErr != nil {
		s.t.Fatal(err, screenErr)
	}
	for i, result := range results {
		if max(result.Verdict, screened[i].Verdict) >= least && !reflect.DeepEqual(result, screened[i]) {
			s.t.Fatalf("Check gives %+v, but Screen %+v", result, screened[i])
		}
	}
	return results
}

func TestRandomHistories(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := &story{Repo: testrepo.Init(t), t: t, arrived: map[string]bool{}, reverted: map[string]bool{}, squashes: map[string]string{}}
		s.Commit("first", "a", numbered("a"), "b", numbered("b"), "dir/c", numbered("c"))
		least := rapid.SampledFrom([]Verdict{Landed, ChangedSince}).Draw(t, "least")
		var results []Result
		for step := range 24 {
			if s.step(); step%4 == 3 {
				results = s.judge(least)
			}
		}
		for i, result := range results {
			branch := s.branches[i]
			seen[result.Verdict.String()]++
			seen[string(result.Proof)]++
			switch {
			case result.Witness != "" && !confirmed(s.Repo, result):
				t.Fatalf("git does not confirm %s: %+v", branch, result)
			case result.Verdict.Proved() != (s.arrived[branch] && !s.reverted[branch]) && (s.arrived[branch] || s.squashes[branch] != "rebased"):
				t.Fatalf("%s arrived: %t, reverted: %t, but: %+v", branch, s.arrived[branch], s.reverted[branch], result)
			case s.reverted[branch] != (result.Verdict == Reverted):
				t.Fatalf("%s reverted: %t, but: %+v", branch, s.reverted[branch], result)
			case result.Verdict != check(s.Repo, branch).Verdict:
				t.Fatalf("%s has another verdict when it is judged alone", branch)
			}
		}
	})
	for _, kind := range []string{"landed", "changed-since", "reverted", "not-landed", "ancestor", "paths", "replay"} {
		if seen[kind] == 0 {
			t.Errorf("no history led to %q: %v", kind, seen)
		}
	}
}

func numbered(word string) string {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintln(&text, word, i)
	}
	return text.String()
}
