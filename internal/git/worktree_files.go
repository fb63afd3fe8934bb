package git

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// WorktreesOnDisk is Worktrees without a git process, and so without each Head or lock.
// It reports false if the files alone do not say which branches are checked out, as with reftable.
func (r *Repo) WorktreesOnDisk() ([]Worktree, bool) {
	if files.Exists(filepath.Join(r.CommonDir, "reftable")) {
		return nil, false
	}
	var worktrees []Worktree
	if r.Root != r.CommonDir {
		worktrees = append(worktrees, Worktree{Path: r.Root, AdminDir: r.CommonDir, Main: true})
	}
	admins := r.adminDirs()
	for _, path := range slices.Sorted(maps.Keys(admins)) {
		worktrees = append(worktrees, Worktree{Path: path, AdminDir: admins[path], Session: MarkIn(admins[path])})
	}
	for i := range worktrees {
		head := readLine(worktrees[i].AdminDir, "HEAD")
		branch, onBranch := strings.CutPrefix(head, "ref: "+Heads)
		switch {
		case onBranch:
			worktrees[i].Branch = branch
		case !IsID(head):
			return nil, false
		}
	}
	return worktrees, true
}
