package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// TrashedItem is what the trash has of one item.
type TrashedItem struct {
	ledger.Item
	// Commits lists its commits that the base does not have, newest first.
	Commits []TrashedCommit
	// Files lists its saved and its staged files, by their paths in the worktree.
	Files []string
	// LastCopy reports work that is nowhere else: commits with no proof that no branch,
	// remote-tracking branch or tag has, staged files, or saved files that the main checkout lacks.
	LastCopy bool
}

// TrashedCommit is a commit of an item in the trash.
type TrashedCommit struct {
	ID      string
	Subject string
}

// Trashed says what the trash has of each item of one of this clone's runs, but for those that were restored.
func (s *Sweeper) Trashed(ctx context.Context, run ledger.Run) ([]TrashedItem, error) {
	f, err := s.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	items := filter(run.Items, func(item ledger.Item) bool { return item.Undo != ledger.Restored })
	var tips []string
	for _, item := range items {
		tips = append(tips, commitsOf(item)...)
	}
	bases, _ := s.repo.FindBases(ctx, f.config, f.refs, nil) // with no base, all commits are listed
	outsideBase, err := s.repo.Beyond(ctx, tips, git.BaseIDs(bases.All))
	if err != nil {
		return nil, err
	}
	subjects, err := s.repo.Subjects(ctx, slices.Collect(maps.Keys(outsideBase)))
	if err != nil {
		return nil, err
	}
	onlyHere, err := s.onlyInTrash(ctx, f, items)
	if err != nil {
		return nil, err
	}

	trashed := make([]TrashedItem, len(items))
	for i, item := range items {
		saved := s.savedFiles(run.ID, item.Session)
		staged := s.stagedFiles(ctx, run.ID, item)
		t := TrashedItem{Item: item, Files: slices.Compact(slices.Sorted(slices.Values(append(staged, saved...))))}
		listed := map[string]bool{}
		for _, tip := range commitsOf(item) {
			for _, id := range git.Reached(outsideBase, tip) {
				if !listed[id] {
					listed[id] = true
					t.Commits = append(t.Commits, TrashedCommit{ID: id, Subject: subjects[id]})
				}
			}
		}
		uncommitted := len(item.Blobs) > 0 || s.hasOnlyCopy(s.bin(run.ID, item.Session), saved)
		t.LastCopy = uncommitted || slices.ContainsFunc(workOf(item), func(id string) bool { return onlyHere[id] })
		trashed[i] = t
	}
	return trashed, nil
}

// workOf lists the commits that an item would be missed for. An update has made its own commits again.
func workOf(item ledger.Item) []string {
	if item.Moved != nil {
		return nil
	}
	return commitsOf(item)
}

// hasOnlyCopy reports that one of a bin's saved files is someone's, and is not the same in the main checkout.
func (s *Sweeper) hasOnlyCopy(b bin, saved []string) bool {
	return slices.ContainsFunc(saved, func(name string) bool {
		path := filepath.Join(b.files(), name)
		isCopy := isRegular(path) && sameFile(path, filepath.Join(s.repo.Root, name))
		return !isCopy && !s.isClutter(b.files(), name)
	})
}

// stagedFiles names the files whose content the index of a trashed worktree keeps.
func (s *Sweeper) stagedFiles(ctx context.Context, run string, item ledger.Item) []string {
	if len(item.Blobs) == 0 {
		return nil
	}
	staged, _ := s.repo.StagedIn(ctx, s.bin(run, item.Session).admin(), item.Tip) // what cannot be read is left out
	blobs := slices.Sorted(slices.Values(item.Blobs))
	var names []string
	for name, blob := range staged {
		if _, kept := slices.BinarySearch(blobs, blob); kept {
			names = append(names, name)
		}
	}
	return names
}

// onlyInTrash returns those commits of the items' work that have no proof, and that no branch or tag reaches.
func (s *Sweeper) onlyInTrash(ctx context.Context, f *facts, items []ledger.Item) (map[string]bool, error) {
	// A discarded branch may have landed all the same, so every commit is asked for its proof.
	var asReaped ledger.Run
	var work []string
	for _, item := range items {
		for _, id := range workOf(item) {
			work = append(work, id)
			asked := ledger.Item{Tip: id}
			if id == item.Tip {
				asked.Witness = item.Witness
				asked.Base = item.Base
			}
			asReaped.Items = append(asReaped.Items, asked)
		}
	}
	unproved, err := s.unprovedCommits(ctx, f, []ledger.Run{asReaped})
	if err != nil {
		return nil, err
	}
	tags, err := s.repo.Refs(ctx, "refs/tags/")
	if err != nil {
		return nil, err
	}
	var elsewhere []string
	for _, ref := range slices.Concat(f.refs.Under(git.Heads), f.refs.Under(git.Remotes), tags) {
		elsewhere = append(elsewhere, ref.ID)
	}
	unreached, err := s.repo.Beyond(ctx, work, elsewhere)
	onlyHere := map[string]bool{}
	for id := range unreached {
		onlyHere[id] = unproved[id]
	}
	return onlyHere, err
}

func (s *Sweeper) savedFiles(run, session string) []string {
	if session == "" {
		return nil
	}
	root := s.bin(run, session).files()
	var names []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() {
			names = append(names, filepath.ToSlash(path[len(root)+1:]))
		}
		return nil // what cannot be read is left out
	})
	return names
}

// TrashedBytes returns the size of the files that the trash has of a session or,
// if session is empty, of a whole run. Git's own objects are not counted.
func (s *Sweeper) TrashedBytes(run, session string) int64 {
	var total int64
	_ = filepath.WalkDir(string(s.bin(run, session)), func(_ string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.Type().IsRegular() {
			return nil // what cannot be read counts as nothing
		}
		if info, err := entry.Info(); err == nil {
			total += info.Size()
		}
		return nil
	})
	return total
}

// Forget deletes a run from the trash now. What only it kept is gone for good: see [Sweeper.Trashed].
func (s *Sweeper) Forget(ctx context.Context, id string) error {
	return s.locked(ctx, func(earlier recovery) error {
		if err := earlier.unfinished[id]; err != nil {
			return err
		}
		runs, err := s.Ledger.Runs(ctx, "")
		if err != nil {
			return err
		}
		i := slices.IndexFunc(runs, func(run ledger.Run) bool { return run.ID == id })
		if i < 0 {
			return fmt.Errorf("the trash has no run named %q; see `git shepherd trash`", id)
		}
		if runs[i].Err != nil {
			return fmt.Errorf("%w; upgrade git-shepherd, or delete that ref with `git update-ref -d`", runs[i].Err)
		}
		f, err := s.snapshot(ctx)
		if err != nil {
			return err
		}
		trimErr := s.trim(ctx, &runs[i], f.stillRestored)
		return errors.Join(trimErr, s.Ledger.PruneMarks(ctx), s.Ledger.PruneKept(ctx))
	})
}

// TrashedLocalDir returns where a reaped session's private files are, or "" if the trash has none.
func (s *Sweeper) TrashedLocalDir(run, session string) string {
	dir := s.bin(run, session).local()
	if _, err := os.Stat(dir); err != nil || !ledger.ValidID(session) {
		return ""
	}
	return dir
}
