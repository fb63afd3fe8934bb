package sweep

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// UndoRemote is Undo for a sweep of a remote. It works from any clone.
func (s *Sweeper) UndoRemote(ctx context.Context, remote, run, only string) (Restoration, error) {
	var restoration Restoration
	err := s.Exclusively(ctx, func() error {
		f, err := s.fetchRemote(ctx, remote)
		if err != nil {
			return err
		}
		restoration, err = s.undoFrom(ctx, f.runs, run, only, f.restore)
		return err
	})
	return restoration, err
}

// restore pushes the items' branches back, and sets each item's error. It overwrites no branch.
func (f *remoteFacts) restore(ctx context.Context, _ ledger.Run, items []RestoredItem) {
	var pushed []*RestoredItem
	var creations []git.RefUpdate
	for i := range items {
		item := &items[i]
		tipNow := f.tipOf(item.Branch)
		inTheWay := f.branchInTheWayOf(item.Branch)
		switch {
		case item.Branch == "" || item.Tip == "":
			item.Err = errors.New("its record names no branch")
		case inTheWay != "":
			item.Err = fmt.Errorf("the branch %s is in the way of its name; rename that, and undo again", inTheWay)
		case tipNow == "":
			pushed = append(pushed, item)
			creations = append(creations, git.RefUpdate{Name: git.Heads + item.Branch, New: item.Tip})
		case tipNow != item.Tip:
			item.Err = errNameTaken(item.Item)
		}
	}
	for i, err := range f.remote.Push(ctx, creations...) {
		pushed[i].Err = err
	}
}

// branchInTheWayOf returns a branch whose name would be a folder of the given name, or would lie in it.
func (f *remoteFacts) branchInTheWayOf(name string) string {
	if below := f.refs.Under(f.trackingPrefix() + name + "/"); len(below) > 0 {
		return strings.TrimPrefix(below[0].Name, f.trackingPrefix())
	}
	for above := path.Dir(name); above != "." && above != "/"; above = path.Dir(above) {
		if f.tipOf(above) != "" {
			return above
		}
	}
	return ""
}
