package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// ReapRemote deletes the branches of a remote that are proved landed, each only
// at the commit that was judged. The trash record reaches the remote first.
func (s *Sweeper) ReapRemote(ctx context.Context, remote string, names ...string) (outcome Outcome, err error) {
	err = s.Exclusively(ctx, func() error {
		f, err := s.gatherRemote(ctx, remote, names)
		if err != nil {
			return err
		}
		outcome = s.describeRemote(f).Outcome()
		if err := s.deleteOnRemote(ctx, f, &outcome); err != nil {
			return err
		}
		outcome.warn("expire the remote's trash", s.expireOnRemote(ctx, f))
		return nil
	})
	return outcome, err
}

func (s *Sweeper) deleteOnRemote(ctx context.Context, f *remoteFacts, outcome *Outcome) error {
	planned := outcome.Reaped
	if len(planned) == 0 {
		return nil
	}
	s.progress("deleting %s on %s", count(len(planned), "item"), f.remote.Name)
	record := s.Ledger.NewRun("reap", f.remote.Name, f.runs)
	var going []Entry
	var deletions []git.RefUpdate
	for _, entry := range planned {
		if s.BeforeRemove != nil {
			if err := s.BeforeRemove(ctx, entry); err != nil {
				outcome.Failed = append(outcome.Failed, Failure{entry, err})
				continue
			}
		}
		going, deletions = append(going, entry), append(deletions, git.RefUpdate{Name: git.Heads + entry.Branch, Old: entry.Tip})
		record.Items = append(record.Items, ledger.Item{Branch: entry.Branch, Tip: entry.Tip})
	}
	if err := s.Ledger.SaveRun(ctx, &record); err != nil {
		if errors.Is(err, git.ErrRefused) {
			err = fmt.Errorf("%w; the remote must accept pushes to refs/shepherd/", err)
		}
		return fmt.Errorf("nothing was deleted: %w", err)
	}
	outcome.Reaped = nil
	var kept []ledger.Item
	for i, err := range f.remote.Push(ctx, deletions...) {
		if err == nil {
			outcome.Run, outcome.Reaped = record.ID, append(outcome.Reaped, going[i])
		} else {
			outcome.Failed = append(outcome.Failed, Failure{going[i], err})
		}
		// Without an answer, the branch may be gone.
		if !errors.Is(err, git.ErrRemoteMoved) && !errors.Is(err, git.ErrRefused) {
			kept = append(kept, record.Items[i])
		}
	}
	if len(kept) < len(record.Items) {
		record.Items = kept
		outcome.warn("update the trash record", s.Ledger.SaveRun(ctx, &record))
	}
	return nil
}

func (s *Sweeper) expireOnRemote(ctx context.Context, f *remoteFacts) error {
	for _, run := range f.runs {
		holding := slices.ContainsFunc(run.Items, func(item ledger.Item) bool {
			return item.Undo != "" && f.refs.Get(git.Remotes+f.remote.Name+"/"+item.Branch).ID == item.Tip
		})
		if run.Err == nil && s.expired(run.Time) && !holding {
			run.Items = nil
			if err := s.Ledger.SaveRun(ctx, &run); err != nil {
				return err
			}
		}
	}
	return nil
}

// UndoRemote is Undo for a sweep of a remote. It works from any clone.
func (s *Sweeper) UndoRemote(ctx context.Context, remote, run, only string) (result Restoration, err error) {
	err = s.Exclusively(ctx, func() error {
		f, err := s.fetchRemote(ctx, remote)
		if err != nil {
			return err
		}
		result, err = s.undoFrom(ctx, f.runs, run, only, f.restore)
		return err
	})
	return result, err
}

func (f *remoteFacts) restore(ctx context.Context, _ ledger.Run, items []RestoredItem) {
	var creations []git.RefUpdate
	var places []int
	for i, item := range items {
		switch now := f.refs.Get(git.Remotes + f.remote.Name + "/" + item.Branch).ID; {
		case item.Branch == "" || item.Tip == "":
			items[i].Err = errors.New("its record names no branch")
		case now == "":
			creations, places = append(creations, git.RefUpdate{Name: git.Heads + item.Branch, New: item.Tip}), append(places, i)
		case now != item.Tip:
			items[i].Err = errNameTaken(item.Item)
		}
	}
	for n, err := range f.remote.Push(ctx, creations...) {
		items[places[n]].Err = err
	}
}
