package session

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Previous is the name of the checkout that the last switch left, as in `cd -`.
const Previous = "-"

func (m *Manager) previousPath() string { return m.Repo.StateDir("previous-checkout") }

// Leave notes that the caller goes from where it stands to another worktree. It returns the
// folder to arrive in: the same subfolder, if that worktree has it.
func (m *Manager) Leave(worktree string) (arrival string, err error) {
	leaving := git.CheckoutAround(m.Dir)
	if leaving == "" || leaving == worktree {
		return worktree, nil
	}
	arrival = worktree
	if subfolder, err := filepath.Rel(leaving, m.Dir); err == nil {
		same := filepath.Join(worktree, subfolder)
		// A symlink could lead out of the worktree.
		if info, err := os.Stat(same); err == nil && info.IsDir() && files.RealPath(same) == same {
			arrival = same
		}
	}
	return arrival, files.Write(m.previousPath(), []byte(leaving), 0o600)
}

func (m *Manager) previousAmong(places []sweep.Entry) (sweep.Entry, error) {
	previous, err := os.ReadFile(m.previousPath())
	if err != nil {
		return sweep.Entry{}, errors.New("there is no switch to go back from; name a session from `git shepherd list`")
	}
	for _, place := range places {
		if place.Worktree == string(previous) {
			return place, nil
		}
	}
	return sweep.Entry{}, errors.New("the worktree that you last left is gone; name a session from `git shepherd list`")
}
