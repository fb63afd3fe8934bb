package move

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// swap takes step 4 for one part. All the old files go first, since one may stand where a folder is needed.
func (m *mover) swap(p *part) error {
	for _, f := range p.Files {
		if f.Old.absent() {
			continue
		}
		name := string(f.Path)
		aside := m.oldAside(p, name)
		if err := os.MkdirAll(filepath.Dir(aside), 0o777); err != nil {
			return err
		}
		if err := os.Rename(m.inWorktree(p, name), aside); err != nil {
			return err
		}
		// The file is looked at only now, when no further save can reach it by its name.
		//safety:false a file saved during an update is kept
		if stampOf(aside) != f.Old {
			return savedMeanwhile(p, name)
		}
	}
	for _, f := range p.Files {
		if f.New.absent() {
			continue
		}
		name := string(f.Path)
		err := place(m.newAside(p, name), m.inWorktree(p, name))
		if errors.Is(err, os.ErrExist) {
			return savedMeanwhile(p, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func savedMeanwhile(p *part, name string) error {
	return &Refusal{Reason: path.Join(string(p.Dir), name) + " was saved while the update ran"}
}

// swapBack undoes as much of swap as has happened. A new file that someone has edited since stays.
func (m *mover) swapBack(p *part) error {
	for _, f := range p.Files {
		name := string(f.Path)
		// Two names for one file are a placing that was cut short.
		placed := !files.Exists(m.newAside(p, name)) || files.Same(m.newAside(p, name), m.inWorktree(p, name))
		if f.New.absent() || !placed || stampOf(m.inWorktree(p, name)) != f.New {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(m.newAside(p, name)), 0o777); err != nil {
			return err
		}
		if err := files.IgnoreMissing(os.Remove(m.newAside(p, name))); err != nil {
			return err
		}
		if err := os.Rename(m.inWorktree(p, name), m.newAside(p, name)); err != nil {
			return err
		}
	}
	for _, f := range p.Files {
		name := string(f.Path)
		if stampOf(m.oldAside(p, name)).absent() {
			continue
		}
		err := place(m.oldAside(p, name), m.inWorktree(p, name))
		if err != nil && !errors.Is(err, os.ErrExist) && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
	}
	for _, f := range p.Files {
		if f.Old.absent() && !f.New.absent() {
			removeEmptyFolders(m.inWorktree(p, ""), path.Dir(string(f.Path)))
		}
	}
	return nil
}

// place moves a file to a name that is free, or that only empty folders have.
func place(from, to string) error {
	var folders []string
	_ = filepath.WalkDir(to, func(found string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			folders = append(folders, found)
		}
		return nil
	})
	for _, folder := range slices.Backward(folders) {
		_ = os.Remove(folder) // If it holds a file, the move below fails.
	}
	return files.MoveIfFree(from, to)
}

// tidyFolders makes the folders of new submodules, and removes those that the move has emptied, as git does.
func (m *mover) tidyFolders(p *part) {
	root := m.inWorktree(p, "")
	for _, f := range p.Files {
		if f.Deleted {
			removeEmptyFolders(root, string(f.Path))
		}
	}
	for _, f := range p.Files {
		if name := string(f.Path); f.Submodule && files.Exists(m.newAside(p, name)) {
			_ = os.MkdirAll(filepath.Join(root, name), 0o777) // At worst, git calls the submodule deleted.
		}
	}
}

// removeEmptyFolders removes name and its parents below root, as far as they are empty folders.
func removeEmptyFolders(root, name string) {
	here, _ := os.Getwd()
	for ; name != "."; name = path.Dir(name) {
		folder := filepath.Join(root, name)
		if files.Same(folder, here) || files.IgnoreMissing(syscall.Rmdir(folder)) != nil {
			return
		}
	}
}

// keepLateSaves rescues the old files that were written to after all, through a handle
// that was open already, or whose own names a later save has taken. Each gets a name beside its own.
func (m *mover) keepLateSaves(p *part) error {
	for _, f := range p.Files {
		name := string(f.Path)
		aside := m.oldAside(p, name)
		if now := stampOf(aside); now.absent() || now == f.Old || files.Same(aside, m.inWorktree(p, name)) {
			continue
		}
		if err := files.MoveIfFree(aside, m.inWorktree(p, name+".saved-during-update")); err != nil {
			return err
		}
	}
	return nil
}
