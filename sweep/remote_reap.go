package sweep

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// deleteOnRemote deletes the outcome's Reaped entries, and moves those that stay to Failed. It takes three steps:
//
//  1. Push the trash record, with every item unconfirmed.
//  2. Push the deletions.
//  3. Push the record again: confirmed for what went, and without what certainly stayed.
//
// After a crash at any point, the record has every branch that may be gone.
func (s *Sweeper) deleteOnRemote(ctx context.Context, f *remoteFacts, outcome *Outcome) error {
	planned := outcome.Reaped
	outcome.Reaped = nil
	if len(planned) == 0 {
		return nil
	}
	s.progress("deleting %s on %s", count(len(planned), "item"), f.remote.Name)

	var going []Entry
	for i, err := range s.prepareRemoval(ctx, planned) {
		if err != nil {
			outcome.Failed = append(outcome.Failed, Failure{Entry: planned[i], Err: err})
		} else {
			going = append(going, planned[i])
		}
	}
	record := s.Ledger.NewRun(string(reaping), f.remote.Name, f.runs)
	var deletions []git.RefUpdate
	for _, entry := range going {
		record.Items = append(record.Items, ledger.Item{
			Branch:      entry.Branch,
			Tip:         entry.Tip,
			Witness:     entry.Landed.Witness,
			Base:        git.Remotes + entry.Base,
			Unconfirmed: true,
		})
		deletions = append(deletions, git.RefUpdate{Name: git.Heads + entry.Branch, Old: entry.Tip})
	}

	err := s.Ledger.SaveRun(ctx, &record)
	//safety:false the remote gets the record first
	if err != nil {
		if errors.Is(err, git.ErrRefused) {
			err = fmt.Errorf("%w; the remote must accept pushes to refs/shepherd/", err)
		}
		return fmt.Errorf("nothing was deleted: %w", err)
	}

	var inTrash []ledger.Item
	for i, err := range f.remote.Push(ctx, deletions...) {
		item := record.Items[i]
		if err == nil {
			item.Unconfirmed = false
			outcome.Reaped = append(outcome.Reaped, going[i])
		} else {
			outcome.Failed = append(outcome.Failed, Failure{Entry: going[i], Err: withRemedy(err)})
		}
		//safety:false an unanswered deletion stays in the trash
		if !certainlyStayed(err) {
			inTrash = append(inTrash, item)
			outcome.Run = record.ID
		}
	}
	record.Items = inTrash
	outcome.warn("update the trash record", s.Ledger.SaveRun(ctx, &record))
	return nil
}

func certainlyStayed(deletionErr error) bool {
	return errors.Is(deletionErr, git.ErrRemoteMoved) || errors.Is(deletionErr, git.ErrRefused)
}

// withRemedy adds the next step to the failure of a deletion.
func withRemedy(err error) error {
	switch {
	case errors.Is(err, git.ErrRefused):
		return fmt.Errorf("%w; allow the deletion on the forge, or add the branch to shepherd.protect", err)
	case errors.Is(err, git.ErrRemoteMoved):
		return fmt.Errorf("%w; the next sweep judges it again", err)
	}
	return fmt.Errorf("%w; in case it is gone, the trash has it", err)
}
