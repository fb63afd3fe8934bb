package conflict_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
	"pgregory.net/rapid"

	"github.com/gitshepherd/git-shepherd/internal/merge/conflict"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.SeedProperties(6)
	os.Exit(testrepo.Main(m))
}

// The files are long enough for two edits to merge, and for an edited file to be known after a rename.
var firstFiles = []string{"a", "b", "dir/c", "dir/d", "other/e"}

func linesOf(file string) string {
	var text strings.Builder
	for line := range 12 {
		fmt.Fprintf(&text, "line %d of %s\n", line, file)
	}
	return text.String()
}

// edit makes a few random changes, of kinds that conflict in different ways, and commits none.
func edit(t *rapid.T, tree *testrepo.Repo, author string) {
	for range rapid.IntRange(1, 2).Draw(t, "edits") {
		file := rapid.SampledFrom(firstFiles).Draw(t, "file")
		fresh := rapid.SampledFrom([]string{"new", "new/inside", "dir/new"}).Draw(t, "new file")
		kinds := []string{"line", "line", "line", "same line", "add", "delete", "rename", "move the folder"}
		// A change that an earlier one has made impossible is left out.
		switch rapid.SampledFrom(kinds).Draw(t, "kind") {
		case "line":
			replaceLine(tree, file, rapid.SampledFrom([]int{1, 2, 9}).Draw(t, "line"), author)
		case "same line":
			replaceLine(tree, file, 1, "what everyone would write")
		case "add":
			tree.Sh(fmt.Sprintf("mkdir -p $(dirname %s) && echo %s >%[1]s || true", fresh, author))
		case "delete":
			tree.Sh("rm -f " + file)
		case "rename":
			tree.Sh(fmt.Sprintf("mv %s %s || true", file, "renamed-by-"+author))
		case "move the folder":
			tree.Sh("mv dir moved || true")
		}
	}
}

func replaceLine(tree *testrepo.Repo, file string, number int, text string) {
	if lines := strings.Split(tree.Read(file), "\n"); number < len(lines) {
		lines[number] = text
		tree.Write(file, strings.Join(lines, "\n"))
	}
}

func commitAll(tree *testrepo.Repo) {
	tree.Sh("git add -A && git commit -q --allow-empty -m work")
}

// mergeWithGit returns the paths that `git merge` leaves unmerged, and whether it stopped.
func mergeWithGit(r *testrepo.Repo, ours, theirs string) (paths []string, stopped bool) {
	r.Git("checkout", "-q", "-f", "--detach", ours)
	if r.TryGit("merge", "-q", "--no-edit", theirs).Code == 0 {
		return nil, false
	}
	for path := range strings.FieldsSeq(r.Git("diff", "--name-only", "--diff-filter=U")) {
		path, _, _ = strings.Cut(path, "~") // A file that made way for a folder.
		paths = append(paths, path)
	}
	r.Sh("git reset -q --hard && git clean -qfd")
	slices.Sort(paths)
	return slices.Compact(paths), true
}

func pairName(a, b string) string { return min(a, b) + " " + max(a, b) }

func TestAgreesWithGitMerge(t *testing.T) {
	seen := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		is := is.New(t)
		r := testrepo.Init(t)
		for _, file := range firstFiles {
			r.Write(file, linesOf(file))
		}
		commitAll(r)
		manager, err := session.Open(t.Context(), r.Dir)
		is.NoErr(err)
		trees := map[string]*testrepo.Repo{}
		for i := range 4 {
			entry, err := manager.Start(t.Context(), session.StartRequest{})
			is.NoErr(err)
			tree := r.At(entry.Worktree)
			trees[entry.Name()] = tree
			edit(t, tree, fmt.Sprint("session", i))
			saves := []string{"true", "git add -A", "git add -A && git commit -q --allow-empty -m work"}
			tree.Sh(rapid.SampledFrom(saves).Draw(t, "saved"))
		}
		// The base only edits lines. Where it moves files, Find compares the work as it would land, and git does not.
		replaceLine(r, rapid.SampledFrom(firstFiles).Draw(t, "the base's file"), 2, "the base")
		commitAll(r)

		plan, err := manager.Sweeper.Plan(t.Context())
		is.NoErr(err)
		found, err := conflict.Find(t.Context(), manager, plan.Entries)
		is.NoErr(err)
		is.Equal(len(found.Unchecked), 0)
		got := map[string]string{}
		for _, c := range found.Conflicts {
			got[pairName(c.Session, c.With)] = strings.Join(c.Paths, " ")
		}

		tips := map[string]string{"main": r.Tip("main")}
		for id, tree := range trees {
			commitAll(tree)
			tips[id] = tree.Git("rev-parse", "HEAD")
		}
		want := map[string]string{}
		for a := range tips {
			for b := range tips {
				if a >= b {
					continue
				}
				paths, stopped := mergeWithGit(r, tips[a], tips[b])
				seen[stopped]++
				if stopped {
					want[pairName(a, b)] = strings.Join(paths, " ")
				}
			}
		}
		is.Equal(got, want)
	})
	t.Logf("%d merges were clean, and %d conflicted", seen[false], seen[true])
	if seen[true] == 0 || seen[false] == 0 {
		t.Error("the sessions must give both clean merges and conflicts")
	}
}
