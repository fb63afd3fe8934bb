// Package scratch keeps each session's private temp folder, in the user's cache.
package scratch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Var holds the path of a session's temp folder.
const Var = "GIT_SHEPHERD_TMP"

// keptMark is a file in a temp folder whose owner has been told that it is kept.
const keptMark = ".shepherd-kept"

// Folders are the temp folders of one repository's sessions.
type Folders struct{ root string }

// Of returns a repository's folders.
func Of(repo *git.Repo) Folders {
	return Folders{root: filepath.Join(files.UserDir("XDG_CACHE_HOME", ".cache"), "tmp", Key(repo))}
}

// Key tells a repository from the user's others.
func Key(repo *git.Repo) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(repo.CommonDir))) }

// Dir returns the path of a session's folder, which may not exist.
func (f Folders) Dir(sessionID string) string { return filepath.Join(f.root, sessionID) }

// Make makes a session's folder.
func (f Folders) Make(sessionID string) error { return os.MkdirAll(f.Dir(sessionID), 0o700) }

// Env makes a session's folder, and returns the variable that names it.
func (f Folders) Env(sessionID string) []string {
	if err := f.Make(sessionID); err != nil {
		// A command can run without a folder, but must not inherit that of the session which runs this.
		return []string{Var + "="}
	}
	return []string{Var + "=" + f.Dir(sessionID)}
}

// RemoveEnded removes the folders of sessions that the ledger no longer has.
func (f Folders) RemoveEnded(ctx context.Context, store *ledger.Ledger) error {
	// A folder is made after its lease, so with the folders listed first, none is taken for ended too soon.
	folders := files.PathsIn(f.root)
	if len(folders) == 0 {
		return nil
	}
	sessions, err := store.Sessions(ctx)
	if err != nil {
		return err
	}
	var errs []error
	for _, folder := range folders {
		id := filepath.Base(folder)
		leased := slices.ContainsFunc(sessions, func(s ledger.Session) bool { return s.ID == id && !s.Foreign })
		if ledger.ValidID(id) && !leased {
			errs = append(errs, f.Remove(id))
		}
	}
	return errors.Join(errs...)
}

// Remove removes a session's folder, unless git keeps work in it, for which there
// would be no undo. It reports that only once, since every sweep comes by.
func (f Folders) Remove(sessionID string) error {
	folder := f.Dir(sessionID)
	repository, err := repositoryIn(folder)
	if err != nil {
		return err
	}
	if repository == "" {
		return os.RemoveAll(folder)
	}
	mark := filepath.Join(folder, keptMark)
	if files.Exists(mark) {
		return nil
	}
	kept := fmt.Errorf("a temp folder is kept, since %s is a git repository or worktree; move or remove that",
		repository)
	return errors.Join(kept, files.Write(mark, nil, 0o600))
}

// repositoryIn returns the first checkout or bare repository at or under a folder, or "".
func repositoryIn(folder string) (found string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return files.IgnoreMissing(err)
		}
		if dir := filepath.Dir(path); marksRepository(dir, entry) {
			found = dir
			return fs.SkipAll
		}
		return nil
	})
	return found, err
}

// marksRepository reports whether an entry makes its folder a checkout or a bare repository.
func marksRepository(dir string, entry fs.DirEntry) bool {
	switch entry.Name() {
	case ".git":
		return entry.IsDir() || git.LinkedGitDir(dir) != ""
	case "HEAD":
		return files.Exists(filepath.Join(dir, "objects")) && files.Exists(filepath.Join(dir, "refs"))
	}
	return false
}
