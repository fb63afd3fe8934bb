package sweep

import (
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// missingHolds keeps a worktree whose folder cannot be seen, since it may have
// uncommitted work somewhere else. It lets the worktree go only if the folder looks
// deleted, with its parent still there, and a person runs the sweep.
func (s *Sweeper) missingHolds(sub *subject) []Hold {
	tree := *sub.tree
	hold := func(detail, remedy string) []Hold {
		return []Hold{{Code: CodeMissing, Detail: detail, Remedy: remedy}}
	}
	parent := filepath.Dir(tree.Path)
	moved := s.movedFolder(tree)
	switch {
	//safety:false a moved folder holds it
	case moved != "":
		return hold("its folder has moved to "+moved, "`git worktree repair "+quote(moved)+"`")
	//safety:false a folder that cannot be seen holds it
	case !files.Exists(parent):
		return hold("its folder cannot be seen, and nor can "+parent,
			"if it has moved, `git worktree repair NEW-PATH`; if its drive is away, bring that back; "+
				"if it was deleted, `mkdir -p "+quote(parent)+"`")
	//safety:false a hook leaves a missing folder
	case s.Policy.Unattended:
		return hold("its folder is missing", "if it was deleted, `git shepherd reap "+sub.Name()+"`")
	}
	return nil
}

// movedFolder looks for a worktree's folder where people move one without git:
// beside its old place, or along with the whole project. It returns "" if it finds none.
func (s *Sweeper) movedFolder(tree git.Worktree) string {
	candidates := files.PathsIn(filepath.Dir(tree.Path))
	candidates = append(candidates, filepath.Join(s.repo.Root+".worktrees", filepath.Base(tree.Path)))
	parts := strings.Split(tree.Path, string(filepath.Separator))
	for _, start := range []string{s.repo.Root, filepath.Dir(s.repo.Root)} {
		for i := range parts {
			candidates = append(candidates, filepath.Join(start, filepath.Join(parts[i:]...)))
		}
	}
	for _, dir := range candidates {
		// After a move of the project, the folder still names the git folder's old path.
		linked := git.LinkedGitDir(dir)
		sameName := linked != "" && filepath.Base(linked) == filepath.Base(tree.AdminDir)
		if sameName && (linked == tree.AdminDir || !files.Exists(linked)) {
			return dir
		}
	}
	return ""
}
