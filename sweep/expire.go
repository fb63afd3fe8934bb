package sweep

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// expired reports that something from that time has been kept for long enough.
func (s *Sweeper) expired(since time.Time) bool {
	//safety:false a zero policy never expires the trash
	if s.Policy.Keep <= 0 && !s.Policy.KeepNothing {
		return false
	}
	return s.Ledger.Now().Sub(since) > s.Policy.Keep
}

// expire drops what has had its time: trash from before this sweep, other clones' silent leases, and their marks.
func (s *Sweeper) expire(ctx context.Context, f *facts) error {
	old := slices.DeleteFunc(slices.Clone(f.runs), func(run ledger.Run) bool { return run.Err != nil || !s.expired(run.Time) })
	unproved, err := s.stillUnproved(ctx, f, old)
	if err != nil {
		return err
	}
	dropped := false
	for _, run := range old {
		before := len(run.Items)
		err := s.trim(ctx, &run, func(item ledger.Item) bool {
			return f.stillRestored(item) || item.Unproved && item.Undo != ledger.Restored && (unproved[item.Tip] || unproved[item.Head])
		})
		if dropped = dropped || len(run.Items) < before; err != nil {
			return err
		}
	}
	var silent []git.RefUpdate
	for _, session := range f.sessions {
		if session.Foreign && !LiveElsewhere(session, f.now, s.Policy.Grace) && s.expired(session.Renewed) {
			silent = append(silent, git.RefUpdate{Name: session.Ref, Old: session.Commit})
		}
	}
	if err := s.repo.UpdateRefs(ctx, "expire", silent...); err != nil || !dropped && len(silent) == 0 {
		return err
	}
	return s.Ledger.PruneMarks(ctx)
}

// stillRestored reports that an item's record is what holds the restored branch or session.
func (f *facts) stillRestored(item ledger.Item) bool {
	if item.Branch != "" {
		return item.Undo != "" && f.refs.Get(git.Heads+item.Branch).ID == item.Tip
	}
	return item.Undo != "" && slices.ContainsFunc(f.sessions, func(s ledger.Session) bool { return s.ID == item.Session })
}

// stillUnproved asks the repository's own base: one sweep's --base may be the very branch that could go stale.
func (s *Sweeper) stillUnproved(ctx context.Context, f *facts, runs []ledger.Run) (map[string]bool, error) {
	unproved := map[string]bool{}
	for _, run := range runs {
		for _, item := range run.Items {
			if item.Unproved {
				unproved[item.Tip], unproved[item.Head] = true, true
			}
		}
	}
	if delete(unproved, ""); len(unproved) == 0 {
		return unproved, nil
	}
	base, _ := s.repo.FindBase(ctx, f.config, f.refs, "")
	if base.Branch == "" {
		return unproved, nil
	}
	results, err := landed.Check(ctx, s.repo.CommonDir, base.ID, slices.Collect(maps.Keys(unproved)))
	for _, result := range results {
		unproved[result.Tip] = !result.Verdict.Proved()
	}
	return unproved, err
}

// trim drops a run's items, and their files, but for those that keep accepts.
func (s *Sweeper) trim(ctx context.Context, run *ledger.Run, keep func(ledger.Item) bool) error {
	var kept []ledger.Item
	var bins []bin
	for _, item := range run.Items {
		if keep(item) {
			kept = append(kept, item)
		} else if item.Session != "" {
			bins = append(bins, s.bin(run.ID, item.Session))
		}
	}
	if len(kept) == len(run.Items) {
		return nil
	}
	// Files go first: without the record, nothing would come back for them.
	for _, b := range bins {
		if err := removeAll(string(b)); err != nil {
			return err
		}
	}
	if run.Items = kept; len(kept) == 0 {
		if err := removeAll(s.runDir(run.ID)); err != nil {
			return err
		}
	}
	return s.Ledger.SaveRun(ctx, run)
}

// Forget deletes a run from the trash now. What only it kept is gone for good.
func (s *Sweeper) Forget(ctx context.Context, id string) error {
	return s.Exclusively(ctx, func() error {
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
		if err := s.trim(ctx, &runs[i], f.stillRestored); err != nil {
			return err
		}
		return s.Ledger.PruneMarks(ctx)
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
