// Package move takes a clean worktree and its branch to another commit, wholly or not at all.
//
// Git's own checkout overwrites files as it goes, so a failed filter or a kill leaves half
// of one, and a file that is saved meanwhile is lost. A move goes in these steps instead:
//
//  1. Take git's lock on the index, which keeps other gits from writing there.
//  2. Have git write the new files, and the new index, aside. This is the slow part.
//  3. Ask the caller whether the worktree is still clean and idle.
//  4. Rename each old file aside and each new file into place. No file is ever overwritten.
//  5. Move the branch. This is the moment at which the move has happened.
//  6. Put the new index in place, and drop what was set aside.
//
// A submodule that is checked out goes through the same steps, together with its worktree.
// A journal names every file before step 4 begins. After a failure or a kill, Recover reads
// it, and completes the move if the branch has moved, or else puts the old files back.
package move

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Request describes a move. Its caller holds the sweep's lock.
type Request struct {
	// Worktree goes from its Head to the commit To.
	Worktree git.Worktree
	To       string
	// Reason is the message for the reflog.
	Reason string
	// Fetch lets a submodule fetch the commit that it is to move to.
	Fetch bool
	// Check is asked just before the first file changes. Its error stops the move.
	Check func() error
	// Note is kept in the journal, for Record.
	Note json.RawMessage
}

// Record brings the caller's own records in line with a move that has happened.
// After a kill it may be called again with the same note.
type Record func(ctx context.Context, note json.RawMessage) error

// Refusal is the error for a move that would harm something. Nothing has changed.
type Refusal struct{ Reason, Remedy string }

func (r *Refusal) Error() string { return r.Reason }

// Do moves a worktree, and reports whether its branch has moved, which may be so despite an error.
func Do(ctx context.Context, repo *git.Repo, request Request, record Record) (moved bool, err error) {
	tree := request.Worktree
	m := &mover{repo: repo, tree: tree, journal: journal{
		Branch: tree.Branch,
		Reason: request.Reason,
		Note:   request.Note,
		Folder: folderPrefix + rand.Text(),
	}}
	if err := m.plan(ctx, "", tree.Head, request.To, request.Fetch); err != nil {
		return false, err
	}
	if err := m.writeJournal(); err != nil {
		return false, err
	}
	failure := m.attempt(ctx, request.Check)
	moved, err = m.conclude(context.WithoutCancel(ctx), record)
	if err != nil {
		return moved, errors.Join(failure, fmt.Errorf("%w; run `git shepherd doctor --fix`", err))
	}
	if moved {
		return true, nil
	}
	return false, failure
}

// CutShort reports that a move of the worktree is under way, or was killed.
func CutShort(tree git.Worktree) bool { return tree.AdminDir != "" && files.Exists(tree.MoveJournal()) }

// Recover completes or rolls back a move that was cut short, if there is one. Its caller holds the sweep's lock.
func Recover(ctx context.Context, repo *git.Repo, tree git.Worktree, record Record) error {
	// In a copy of a clone, the folder belongs to the original.
	if !CutShort(tree) || git.LinkedGitDir(tree.Path) != tree.AdminDir {
		return nil
	}
	m := &mover{repo: repo, tree: tree}
	if err := m.readJournal(); err != nil {
		return err
	}
	_, err := m.conclude(context.WithoutCancel(ctx), record)
	return err
}

// mover carries out one move.
type mover struct {
	repo *git.Repo
	tree git.Worktree
	journal
}

// top returns the worktree's own part.
func (m *mover) top() *part { return m.Parts[0] }

// attempt takes steps 1 to 5.
func (m *mover) attempt(ctx context.Context, check func() error) error {
	if err := m.makeFolder(); err != nil {
		return err
	}
	for _, p := range m.Parts {
		if err := m.checkNothingHidden(ctx, p); err != nil {
			return err
		}
		if err := m.stage(ctx, p); err != nil {
			return err
		}
	}
	if err := check(); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	m.Swapping = true
	if err := m.writeJournal(); err != nil {
		return err
	}
	for _, p := range m.Parts {
		if err := m.swap(p); err != nil {
			return err
		}
	}
	return m.repo.MoveRefIn(ctx, m.tree.Path, git.Heads+m.Branch, m.top().From, m.top().To, m.Reason)
}

// conclude completes the move if the branch has moved, and otherwise rolls it back. It may be run again.
func (m *mover) conclude(ctx context.Context, record Record) (moved bool, err error) {
	tip, err := m.repo.ResolveIn(ctx, m.tree.Path, git.Heads+m.Branch)
	if err != nil {
		return false, err
	}
	head, err := m.repo.ResolveIn(ctx, m.tree.Path, "HEAD")
	if err != nil {
		return false, err
	}
	moved = m.Swapping && tip == m.top().To
	for _, p := range m.Parts {
		// If HEAD is at neither commit, someone has gone on from here, and the files are theirs now.
		switch {
		case moved && head == tip:
			err = m.complete(ctx, p)
		//safety:false a move that fails is rolled back
		case m.Swapping && head == m.top().From:
			err = m.swapBack(p)
		}
		if err != nil {
			return moved, err
		}
	}
	if moved {
		if err := record(ctx, m.Note); err != nil {
			return true, err
		}
	}
	if err := m.cleanUp(); err != nil {
		return moved, err
	}
	for _, p := range m.Parts {
		if m.Swapping {
			m.repo.RefreshIndex(ctx, m.inWorktree(p, ""))
		}
	}
	return moved, nil
}

// complete takes step 6 for one part.
func (m *mover) complete(ctx context.Context, p *part) error {
	dir := m.inWorktree(p, "")
	if p != m.top() {
		head, err := m.repo.ResolveIn(ctx, dir, "HEAD")
		if err == nil && head == p.From {
			err = m.repo.MoveRefIn(ctx, dir, "HEAD", p.From, p.To, m.Reason)
		}
		if err != nil {
			return err
		}
	}
	if err := m.installIndex(ctx, p); err != nil {
		return err
	}
	m.tidyFolders(p)
	return nil
}

// cleanUp drops what was set aside, the locks, and last of all the journal.
func (m *mover) cleanUp() error {
	for _, p := range m.Parts {
		if err := errors.Join(m.keepLateSaves(p), m.unlockIndex(p)); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(filepath.Join(m.tree.Path, m.Folder)); err != nil {
		return err
	}
	return os.Remove(m.tree.MoveJournal())
}
