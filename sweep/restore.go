package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// comeback is one removed item on its way back.
type comeback struct {
	*RestoredItem
	// manifest is nil if the item had no worktree.
	manifest *manifest
}

// restoreHere is the restorer of this clone's runs.
func (s *Sweeper) restoreHere(ctx context.Context, run ledger.Run, items []RestoredItem) {
	var removed []*comeback
	// A child was moved after its parent, so it is moved back first.
	for i := range slices.Backward(items) {
		if items[i].Moved != nil {
			items[i].Err = s.moveBack(ctx, items[i].Item)
		} else {
			removed = append(removed, &comeback{RestoredItem: &items[i]})
		}
	}
	if len(removed) == 0 {
		return
	}
	pending := func() []*comeback { return filter(removed, func(c *comeback) bool { return c.Err == nil }) }

	refs, refsErr := s.repo.Refs(ctx, git.Heads, ledger.LeaseRef(""))
	worktrees, listErr := s.repo.Worktrees(ctx)
	for _, c := range removed {
		c.Err = cmp.Or(refsErr, listErr)
		if c.Err == nil {
			c.manifest, c.Err = s.checkRestorable(run.ID, c.Item, refs, worktrees)
		}
	}
	s.restoreRefs(ctx, pending(), refs)
	restored := pending()
	// An item is not whole without these, but the rest of it still comes back.
	runErr := errors.Join(s.restoreConfig(ctx, run.ID, restored), s.restoreLFS(run.ID))
	inParallel(len(restored), func(i int) {
		restored[i].Err = errors.Join(runErr, s.restoreSession(ctx, run.ID, restored[i]))
	})
}

func (s *Sweeper) moveBack(ctx context.Context, item ledger.Item) error {
	rules := rulesOf[MoveRule](s)
	if len(rules) == 0 {
		return errors.New("this program cannot move a branch back; use `git shepherd undo`")
	}
	return rules[0].MoveBack(ctx, item)
}

// checkRestorable refuses an item whose name or place something else has taken.
func (s *Sweeper) checkRestorable(run string, item ledger.Item, refs git.Refs, worktrees []git.Worktree) (
	*manifest, error,
) {
	//safety:false undo overwrites no branch
	if tip := refs.Get(git.Heads + item.Branch).ID; tip != "" && tip != item.Tip {
		return nil, errNameTaken(item)
	}
	if item.Session == "" {
		return nil, nil
	}
	b := s.bin(run, item.Session)
	m, err := s.readManifest(b)
	if m == nil {
		return nil, err
	}
	for _, tree := range worktrees {
		if item.Branch != "" && tree.Branch == item.Branch && tree.Session != item.Session {
			return nil, fmt.Errorf("its branch is checked out in %s now; switch that to another, and undo again",
				tree.Path)
		}
	}
	return m, s.checkPlace(b, m)
}

func errNameTaken(item ledger.Item) error {
	return fmt.Errorf("a different branch has that name now; rename it and undo again, or use `git branch NAME %s`",
		git.Short(item.Tip))
}

// restoreRefs creates each item's branch and lease, unless refs has them from an undo that was cut short.
func (s *Sweeper) restoreRefs(ctx context.Context, comebacks []*comeback, refs git.Refs) {
	groups := make([][]git.RefUpdate, len(comebacks))
	created := map[string]bool{} // two sessions can name one branch
	for i, c := range comebacks {
		branch := git.RefUpdate{Name: git.Heads + c.Branch, New: c.Tip}
		lease := git.RefUpdate{Name: ledger.LeaseRef(c.Session), New: c.Lease}
		for _, update := range []git.RefUpdate{branch, lease} {
			if update.New != "" && refs.Get(update.Name).ID == "" && !created[update.Name] {
				created[update.Name] = true
				groups[i] = append(groups[i], update)
			}
		}
	}
	for i, err := range s.repo.UpdateGroups(ctx, "undo", groups) {
		comebacks[i].Err = err
	}
}

func (s *Sweeper) restoreConfig(ctx context.Context, run string, comebacks []*comeback) error {
	sections, err := os.ReadFile(filepath.Join(s.runDir(run), configFile))
	if err != nil {
		return files.IgnoreMissing(err)
	}
	branches := map[string]bool{}
	for _, c := range comebacks {
		if c.Branch != "" {
			branches[c.Branch] = true
		}
	}
	return s.repo.RestoreBranchSections(ctx, sections, branches)
}

// restoreSession brings back a session's private folder and its worktree.
func (s *Sweeper) restoreSession(ctx context.Context, run string, c *comeback) error {
	if c.Session == "" {
		return nil
	}
	b := s.bin(run, c.Session)
	localDir := s.Ledger.LocalDir(c.Session)
	if err := os.MkdirAll(filepath.Dir(localDir), 0o777); err != nil {
		return err
	}
	if _, err := merge(b.local(), localDir); err != nil || c.manifest == nil {
		return err
	}
	c.Worktree = string(c.manifest.Path)
	if c.manifest.moved {
		if err := s.Ledger.SetLocal(c.Session, ledger.Local{Worktree: c.Worktree}); err != nil {
			return err
		}
	}
	return s.restoreWorktree(ctx, b, c.manifest, c.RestoredItem)
}
