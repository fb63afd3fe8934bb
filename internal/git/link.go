package git

import (
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// A linked worktree and its git folder name each other, each in a file.

// LinkWorktree makes the .git file in dir name a git folder. It makes dir if need be.
func LinkWorktree(dir, adminDir string) error {
	if LinkedGitDir(dir) == adminDir {
		return nil
	}
	return files.Write(filepath.Join(dir, ".git"), []byte("gitdir: "+adminDir+"\n"), 0o644)
}

// SetWorktreePath makes a git folder name its worktree. A relative path stays,
// since it is right for a project that has moved as a whole.
func SetWorktreePath(adminDir, dir string) error {
	link := filepath.Join(dir, ".git")
	if old := readLine(adminDir, "gitdir"); old == link || !filepath.IsAbs(old) {
		return nil
	}
	return files.Write(filepath.Join(adminDir, "gitdir"), []byte(link+"\n"), 0o644)
}
