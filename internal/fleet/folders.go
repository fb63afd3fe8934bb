package fleet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// tempVar holds the path of a session's private temp folder.
const tempVar = "GIT_SHEPHERD_TMP"

func cacheDir() string { return userDir("XDG_CACHE_HOME", ".cache") }

func (f *Fleet) tempRoot() string { return filepath.Join(cacheDir(), "tmp", f.repoKey()) }

func (f *Fleet) tempDir(id string) string { return filepath.Join(f.tempRoot(), id) }

// tempEnv makes a session's temp folder, and names it. A command can run without one.
func (f *Fleet) tempEnv(id string) []string {
	if err := os.MkdirAll(f.tempDir(id), 0o700); err != nil {
		return []string{tempVar + "="} // never that of the session which runs this
	}
	return []string{tempVar + "=" + f.tempDir(id)}
}

// removeFiles takes a session's files out of the main checkout, which no sweep touches.
func (s *Seat) removeFiles() error {
	if !s.Here() {
		return nil
	}
	err := s.removeUploads()
	if files.Exists(s.PlanFile()) {
		err = errors.Join(err, os.Rename(s.PlanFile(), filepath.Join(s.localDir(), "plan.md")))
	}
	return err
}

func (s *Seat) removeUploads() error {
	shared := filepath.Dir(s.uploadsDir())
	if info, err := os.Lstat(shared); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // it has none
	}
	err := os.RemoveAll(s.uploadsDir())
	_ = os.Remove(shared) // it stays while another session uses it
	return err
}

// Tidy removes the temp folders of sessions that have ended, and staged images past their time.
func (f *Fleet) Tidy(ctx context.Context) error {
	// A folder is made after its lease, so with the folders listed first, none is taken for ended too soon.
	folders, errs := pathsIn(f.tempRoot()), []error{f.expireStaged()}
	if len(folders) == 0 {
		return errs[0]
	}
	sessions, err := f.Ledger.Sessions(ctx)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		id := filepath.Base(folder)
		if ledger.ValidID(id) && !slices.ContainsFunc(sessions, func(s ledger.Session) bool { return s.ID == id && !s.Foreign }) {
			errs = append(errs, removeTemp(folder))
		}
	}
	return errors.Join(errs...)
}

// removeTemp removes a temp folder, unless git keeps work in it, for which there
// would be no undo. It reports that only once, since every sweep comes by.
func removeTemp(folder string) error {
	repository, err := repositoryIn(folder)
	if err != nil {
		return err
	}
	if repository == "" {
		return os.RemoveAll(folder)
	}
	told := filepath.Join(folder, ".shepherd-kept")
	if files.Exists(told) {
		return nil
	}
	return errors.Join(fmt.Errorf("a temp folder is kept, since %s is a git repository or worktree; move or remove that", repository), files.Write(told, nil, 0o600))
}

// repositoryIn returns the first checkout or bare repository at or under a folder, or "".
func repositoryIn(folder string) (found string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}
		dir := filepath.Dir(path)
		if entry.Name() == ".git" && (entry.IsDir() || git.LinkedGitDir(dir) != "") ||
			entry.Name() == "HEAD" && files.Exists(filepath.Join(dir, "objects")) && files.Exists(filepath.Join(dir, "refs")) {
			found = dir
			return fs.SkipAll
		}
		return nil
	})
	return found, err
}

func pathsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // one that is missing holds nothing
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

func registryDir() string {
	return filepath.Join(userDir("XDG_STATE_HOME", ".local/state"), "repositories")
}

// register notes that this repository has had a pane, for Repositories.
func (f *Fleet) register() error {
	path := filepath.Join(registryDir(), f.repoKey())
	if files.Exists(path) {
		return nil
	}
	return files.Write(path, []byte(f.Repo.CommonDir+"\n"), 0o600)
}

// Repositories returns the git folder of each repository that has a pane of ours on record.
func Repositories() []string {
	var dirs []string
	for _, path := range pathsIn(registryDir()) {
		data, _ := os.ReadFile(path)
		dir := strings.TrimRight(string(data), "\r\n")
		hasPane := func(local string) bool {
			record, err := ReadRecord(local)
			return err != nil || record != nil && record.Pane != nil
		}
		if filepath.IsAbs(dir) && slices.ContainsFunc(localDirs(&git.Repo{CommonDir: dir}), hasPane) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

func localDirs(repo *git.Repo) []string { return pathsIn(repo.StateDir("local")) }

// Repository returns the main checkout of the session's repository.
func (s *Seat) Repository() string { return s.fleet.Repo.Root }
