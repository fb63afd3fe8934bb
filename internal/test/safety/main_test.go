// Package safety holds the evidence that git-shepherd loses no work: random
// sequences, crashes, races and limits.
package safety

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.SeedProperties(3)
	os.Exit(testrepo.Main(m))
}

// stateOf is what undo must restore exactly: refs, config, worktrees and their files.
func stateOf(r *testrepo.Repo) string {
	r.T.Helper()
	state := strings.Split(r.Sh(`git for-each-ref --format='%(refname) %(objectname)' refs/heads refs/shepherd/sessions; git config --local --list
		for tree in ../repo.worktrees/* ../repo.worktrees/.[!.]*; do
			[ ! -e "$tree" ] || { echo "$tree"; git -C "$tree" status --porcelain=v2 --branch | grep -v branch.ab; }
		done`), "\n")
	if _, err := os.Stat(r.Dir + ".worktrees"); err == nil {
		for path, file := range testrepo.Snapshot(r.T, r.Dir+".worktrees") {
			if !strings.Contains(path, "node_modules") {
				state = append(state, path+" "+file)
			}
		}
	}
	slices.Sort(state)
	return strings.Join(state, "\n")
}

// preciousFiles returns the words that mark the uncommitted files still on disk, in the trash or not.
func preciousFiles(r *testrepo.Repo) []string {
	return strings.Fields(r.Sh(`grep -rhsIo --exclude-dir=objects 'precious-[0-9]*' .. || :`))
}
