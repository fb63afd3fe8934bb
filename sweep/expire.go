package sweep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// expired reports that something from that time has been kept for long enough.
func (s *Sweeper) expired(since time.Time) bool {
	//safety:false a zero policy never expires the trash
	if s.Policy.Keep <= 0 && !s.Policy.KeepNothing {
		return false
	}
	//safety:true the trash keeps a run for its time
	return s.Ledger.Now().Sub(since) > s.Policy.Keep
}

// expire drops what has had its time: trash from before this sweep, other clones'
// silent leases, and their marks. One run's failure stops no other.
func (s *Sweeper) expire(ctx context.Context, f *facts) error {
	if !s.Policy.Unattended {
		s.retryLeftovers(f.runs)
	}
	unfinished := s.Interrupted()
	old := filter(f.runs, func(run ledger.Run) bool {
		return run.Err == nil && s.expired(run.Time) && !slices.Contains(unfinished, run.ID)
	})
	unproved, err := s.unprovedCommits(ctx, f, old)
	if err != nil {
		return err
	}
	var errs []error
	dropped := false
	for _, run := range old {
		before := len(run.Items)
		errs = append(errs, s.expireRun(ctx, f, &run, unproved))
		dropped = dropped || len(run.Items) < before
	}

	silent := s.silentLeases(f)
	errs = append(errs, s.repo.UpdateRefs(ctx, "expire", silent...))
	if dropped || len(silent) > 0 {
		errs = append(errs, s.Ledger.PruneMarks(ctx), s.Ledger.PruneKept(ctx))
	}
	return errors.Join(errs...)
}

// expireRun drops the items of a run whose time is up, but for those whose commits are unproved.
func (s *Sweeper) expireRun(ctx context.Context, f *facts, run *ledger.Run, unproved map[string]bool) error {
	lacksProof := func(item ledger.Item) bool {
		//safety:false an unproved tip does not expire
		return restsOnProof(*run, item) && (unproved[item.Tip] || unproved[item.Head])
	}
	// The mark tells a person why the item stays, and has the first release keep it too.
	marked := false
	for i, item := range run.Items {
		if lacksProof(item) && !item.Unproved {
			run.Items[i].Unproved = true
			marked = true
		}
	}
	if marked {
		if err := s.Ledger.SaveRun(ctx, run); err != nil {
			return err
		}
	}
	return s.trim(ctx, run, func(item ledger.Item) bool { return lacksProof(item) || f.stillRestored(item) })
}

// silentLeases returns the deletions of other clones' leases that have been silent for too long.
func (s *Sweeper) silentLeases(f *facts) []git.RefUpdate {
	var deletions []git.RefUpdate
	for _, session := range f.sessions {
		if session.Foreign && !LiveElsewhere(session, f.now, s.Policy.Grace) && s.expired(session.Renewed) {
			deletions = append(deletions, git.RefUpdate{Name: session.Ref, Old: session.Commit})
		}
	}
	return deletions
}

// stillRestored reports that an item's record is what holds the restored branch or session.
func (f *facts) stillRestored(item ledger.Item) bool {
	switch {
	case item.Undo == "", item.Moved != nil:
		return false
	case item.Branch != "":
		return f.refs.Get(git.Heads+item.Branch).ID == item.Tip
	}
	return slices.ContainsFunc(f.sessions, func(s ledger.Session) bool { return s.ID == item.Session })
}

// expiredSuffix ends the name of a bin that is no longer in the trash, and is only left to delete.
const expiredSuffix = ".expired"

// trim drops a run's items, and their files, but for those that keep accepts.
//
// A file that cannot be deleted, such as one that Docker made, does not keep its
// item in the trash. It is in the error, and then among the Leftovers.
func (s *Sweeper) trim(ctx context.Context, run *ledger.Run, keep func(ledger.Item) bool) error {
	var kept []ledger.Item
	var expired []bin
	for _, item := range run.Items {
		if keep(item) {
			kept = append(kept, item)
			continue
		}
		if item.Session == "" {
			continue
		}
		// The bins are marked first: without the record, nothing would come back for them.
		b := s.bin(run.ID, item.Session)
		if err := os.Rename(string(b), string(b)+expiredSuffix); files.IgnoreMissing(err) != nil {
			return err
		}
		expired = append(expired, b+expiredSuffix)
	}
	if len(kept) == len(run.Items) {
		return nil
	}
	run.Items = kept
	if err := s.Ledger.SaveRun(ctx, run); err != nil {
		return err
	}
	var errs []error
	for _, b := range expired {
		errs = append(errs, s.deleteBin(b))
	}
	if len(kept) == 0 {
		errs = append(errs, s.deleteRunDir(run.ID))
	}
	return errors.Join(errs...)
}

// deleteBin deletes an expired bin. Its manifest stays for as long as the folder that it names cannot be deleted.
func (s *Sweeper) deleteBin(b bin) error {
	asideErr := s.deleteAside(b)
	if asideErr == nil {
		return removeAll(string(b))
	}
	errs := []error{asideErr}
	for _, path := range files.PathsIn(string(b)) {
		if path != b.manifest() {
			errs = append(errs, removeAll(path))
		}
	}
	return errors.Join(errs...)
}

// deleteRunDir deletes the folder of a run that has no record any more. A bin that is still there stays.
func (s *Sweeper) deleteRunDir(run string) error {
	dir := s.runDir(run)
	var errs []error
	for _, path := range []string{s.keptLFS(run), filepath.Join(dir, configFile), filepath.Join(dir, untidyFile)} {
		errs = append(errs, removeAll(path))
	}
	_ = os.Remove(dir) // if it is not empty, Leftovers names what is in it
	return errors.Join(errs...)
}
