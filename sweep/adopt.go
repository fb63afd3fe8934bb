package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Adoption is what became of one worktree that was to be adopted.
type Adoption struct {
	Entry
	// Fresh is false if it already had a lease.
	Fresh    bool
	Unlocked bool
	Err      error
}

// Adopt leases the linked worktrees at paths or, with none, all that have no
// lease. A lease is dated from the worktree's last activity. With unlock it also
// clears a lock whose reason names a pid that has ended.
func (s *Sweeper) Adopt(ctx context.Context, unlock bool, paths ...string) (adoptions []Adoption, err error) {
	err = s.Exclusively(ctx, func() error {
		f, err := s.snapshot(ctx)
		if err != nil {
			return err
		}
		trees, err := f.worktreesAt(paths, unlock)
		if err != nil {
			return err
		}
		if f.base, err = s.repo.FindBase(ctx, f.config, f.refs, s.Policy.Base); err != nil {
			return err
		}
		if err := s.foresee(ctx, f, slices.DeleteFunc(f.unadopted(), func(w git.Worktree) bool { return !slices.Contains(trees, w) })); err != nil {
			return err
		}
		for _, tree := range trees {
			sub := f.subjects[slices.IndexFunc(f.subjects, func(sub *subject) bool { return sub.Worktree == tree.Path })]
			adoption := Adoption{Fresh: sub.adopting}
			if sub.adopting {
				adoption.Err = s.writeAdoption(ctx, sub)
			}
			if adoption.Entry = sub.Entry; adoption.Err == nil && unlock && tree.Locked {
				adoption.Err = s.unlock(ctx, tree)
				adoption.Unlocked = adoption.Err == nil
			}
			adoptions = append(adoptions, adoption)
		}
		return nil
	})
	return adoptions, err
}

func (f *facts) worktreesAt(paths []string, andLocked bool) ([]git.Worktree, error) {
	var trees []git.Worktree
	if len(paths) == 0 {
		trees = f.unadopted()
		for _, tree := range f.worktrees {
			if andLocked && tree.Locked && !slices.Contains(trees, tree) {
				trees = append(trees, tree)
			}
		}
	}
	for _, path := range paths {
		var innermost git.Worktree
		for _, tree := range f.worktrees {
			if files.Within(files.RealPath(path), tree.Path) && len(tree.Path) > len(innermost.Path) {
				innermost = tree
			}
		}
		if innermost.Path == "" || innermost.Main {
			return nil, fmt.Errorf("%s is not a linked worktree of this repository; see `git worktree list`", path)
		}
		if !slices.Contains(trees, innermost) {
			trees = append(trees, innermost)
		}
	}
	return trees, nil
}

func (s *Sweeper) unlock(ctx context.Context, tree git.Worktree) error {
	if _, dead := deadLocker(tree.LockReason); !dead {
		return fmt.Errorf("its lock names no process that has ended; if you are sure, `git worktree unlock %s`", quote(tree.Path))
	}
	return s.repo.Git("worktree", "unlock", "--", tree.Path).Run(ctx)
}

// foreseeAdoptions plans with the leases that the adopt patterns call for, so
// that a dry run, which writes none, sees what a real sweep does.
func (s *Sweeper) foreseeAdoptions(ctx context.Context, f *facts) error {
	home, _ := os.UserHomeDir()
	var patterns []string
	for _, pattern := range s.Policy.Adopt {
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = filepath.Join(files.RealPath(home), rest)
		}
		patterns = append(patterns, pattern)
	}
	return s.foresee(ctx, f, slices.DeleteFunc(f.unadopted(), func(tree git.Worktree) bool {
		relative, _ := filepath.Rel(s.repo.Root, tree.Path)
		return !slices.ContainsFunc([]string{tree.Path, relative, tree.Branch}, func(name string) bool {
			_, matched := firstMatch(patterns, filepath.ToSlash(name))
			return matched && name != ""
		})
	}))
}

// foresee adds a subject for each of the worktrees, in place of its plain branch.
func (s *Sweeper) foresee(ctx context.Context, f *facts, trees []git.Worktree) error {
	if len(trees) == 0 {
		return nil
	}
	ids, err := s.Ledger.IDs(ctx, git.SessionPrefix(f.config))
	if err != nil {
		return err
	}
	sessions := slices.Clone(f.sessions)
	var added []*subject
	for _, tree := range trees {
		lease := ledger.Lease{ID: ids.Next(tree.Path), Name: ledger.FreeName(sessions, filepath.Base(tree.Path)), Branch: tree.Branch, Base: f.base.Ref}
		sessions = append(sessions, ledger.Session{Lease: lease})
		added = append(added, &subject{
			Entry: Entry{Session: &ledger.Session{Lease: lease}, Branch: tree.Branch, Tip: f.refs.Get(git.Heads + tree.Branch).ID, Worktree: tree.Path},
			tree:  &tree, adopting: true,
		})
	}
	if err := s.readReflogs(ctx, added); err != nil {
		return err
	}
	for _, sub := range added {
		sub.date(s.repo)
		sub.Session.Created, sub.Session.Renewed = sub.moved.UTC().Truncate(time.Second), sub.moved.UTC().Truncate(time.Second)
		if sub.Session.Start, err = s.startOf(ctx, sub, f.base.ID); err != nil {
			return err
		}
	}
	f.subjects = slices.Concat(added, slices.DeleteFunc(f.subjects, func(sub *subject) bool {
		return sub.Session == nil && slices.ContainsFunc(trees, func(tree git.Worktree) bool { return tree.Branch == sub.Branch })
	}))
	return nil
}

// startOf guesses where the work in a worktree began.
func (s *Sweeper) startOf(ctx context.Context, sub *subject, base string) (string, error) {
	head := cmp.Or(sub.Tip, sub.tree.Head)
	if head == "" {
		return "", nil
	}
	start, err := s.repo.MergeBase(ctx, base, head)
	if start == head && slices.ContainsFunc(sub.reflog, git.ReflogEntry.MadeCommit) {
		start = sub.reflog[len(sub.reflog)-1].ID
	}
	return start, err
}

func (s *Sweeper) writeAdoptions(ctx context.Context, f *facts) error {
	for _, sub := range f.subjects {
		if sub.adopting {
			if err := s.writeAdoption(ctx, sub); err != nil {
				return fmt.Errorf("adopt %s: %w", sub.Worktree, err)
			}
		}
	}
	return nil
}

// writeAdoption writes the lease last: a mark without one means nothing.
func (s *Sweeper) writeAdoption(ctx context.Context, sub *subject) error {
	if sub.tree.AdminDir == "" {
		return errors.New("its git folder cannot be found; run `git worktree repair`")
	}
	id := sub.Session.ID
	if err := errors.Join(s.Ledger.SetLocal(id, ledger.Local{Worktree: sub.Worktree}), git.Mark(sub.tree.AdminDir, id)); err != nil {
		return err
	}
	session, err := s.Ledger.Create(ctx, sub.Session.Lease, false)
	*sub.Session, sub.tree.Session = session, id
	return err
}
