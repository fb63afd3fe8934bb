package fleet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/fleet/scratch"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// registryDir has a file for each repository that has had a pane, which holds the path of its git folder.
func registryDir() string {
	return filepath.Join(files.UserDir("XDG_STATE_HOME", ".local/state"), "repositories")
}

// Register notes that this repository has a pane, for Repositories.
func (f *Fleet) Register() error {
	path := filepath.Join(registryDir(), scratch.Key(f.Repo))
	if files.Exists(path) {
		return nil
	}
	return files.Write(path, []byte(f.Repo.CommonDir+"\n"), 0o600)
}

// Repositories returns the git folder of each repository that has a pane of ours on record.
func Repositories() []string {
	var dirs []string
	for _, path := range files.PathsIn(registryDir()) {
		// A file that cannot be read names no folder.
		data, _ := os.ReadFile(path)
		dir := strings.TrimRight(string(data), "\r\n")
		if filepath.IsAbs(dir) && slices.ContainsFunc(localDirs(&git.Repo{CommonDir: dir}), mayHavePane) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

func mayHavePane(localDir string) bool {
	agent, err := record.Read(localDir)
	return err != nil || (agent != nil && agent.Pane != nil)
}

func localDirs(repo *git.Repo) []string { return files.PathsIn(repo.StateDir("local")) }
