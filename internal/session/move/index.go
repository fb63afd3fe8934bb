package move

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// gitFile returns a file in a part's git folder.
func (m *mover) gitFile(p *part, name string) string {
	dir := m.inWorktree(p, "")
	return filepath.Join(cmp.Or(git.LinkedGitDir(dir), filepath.Join(dir, ".git")), name)
}

// newIndex lies beside the index, where git looks for the shared half of a split one.
func (m *mover) newIndex(p *part) string { return m.gitFile(p, m.Folder+"-index") }

// stage takes steps 1 and 2 for one part.
func (m *mover) stage(ctx context.Context, p *part) error {
	// The lock holds this move's name, so that Recover can tell it from a running git's.
	lock := m.gitFile(p, "index.lock")
	err := files.Create(lock, []byte(m.Folder), 0o644)
	if errors.Is(err, os.ErrExist) {
		return &Refusal{Reason: "another git is at work in it", Remedy: "if no git is running, remove " + lock}
	}
	if err != nil {
		return err
	}
	p.Index = stampOf(m.gitFile(p, "index"))
	if err := copyIndex(m.gitFile(p, "index"), m.newIndex(p), p.Index); err != nil {
		return err
	}
	into := m.newAside(p, "")
	if err := os.Mkdir(into, 0o777); err != nil {
		return err
	}
	if err := m.repo.CheckOutChanges(ctx, m.gitFile(p, ""), m.newIndex(p), into, p.From, p.To); err != nil {
		return err
	}
	return m.noteNewFiles(p)
}

// copyIndex keeps the time of the index, from which git tells which entries it may not trust.
func copyIndex(from, to string, original stamp) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, original.Mode.Perm()); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, time.Unix(0, original.Modified))
}

func (m *mover) noteNewFiles(p *part) error {
	for i := range p.Files {
		f := &p.Files[i]
		name := string(f.Path)
		if f.Deleted || f.Submodule {
			continue
		}
		f.New = stampOf(m.newAside(p, name))
		if f.New.absent() && !f.Old.absent() {
			return &Refusal{
				Reason: "the rebase changes " + name + ", which is marked skip-worktree",
				Remedy: "in its worktree, run `git update-index --no-skip-worktree -- " + display.Quote(name) + "`",
			}
		}
	}
	return nil
}

// installIndex puts the new index in place.
func (m *mover) installIndex(ctx context.Context, p *part) error {
	index := m.gitFile(p, "index")
	switch {
	case !files.Exists(m.newIndex(p)):
		return nil // An earlier attempt did it.
	case stampOf(index) == p.Index:
		return os.Rename(m.newIndex(p), index)
	}
	// Someone has broken the lock after a kill, and written the index. What they staged stays.
	m.repo.CarryIndexForward(ctx, m.inWorktree(p, ""), p.From, p.To)
	return nil
}

// unlockIndex removes this move's files from a part's git folder.
func (m *mover) unlockIndex(p *part) error {
	leftovers := []string{m.newIndex(p), m.newIndex(p) + ".lock"}
	if owner, _ := os.ReadFile(m.gitFile(p, "index.lock")); string(owner) == m.Folder {
		leftovers = append(leftovers, m.gitFile(p, "index.lock"))
	}
	for _, path := range leftovers {
		if err := files.IgnoreMissing(os.Remove(path)); err != nil {
			return err
		}
	}
	return nil
}
