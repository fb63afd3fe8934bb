package sweep

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// markStale finds the unlanded work that nobody has touched for Policy.OlderThan.
func (s *Sweeper) markStale(ctx context.Context, f *facts, subjects []*subject) error {
	if s.Policy.OlderThan <= 0 || !s.Policy.Clean || s.Policy.Unattended {
		return nil
	}
	unlanded := filter(subjects, (*subject).couldBeAbandoned)
	// A plain branch is dated by its tip so far, and an old commit may have been checked out today.
	plain := filter(unlanded, func(sub *subject) bool { return !sub.isSession() })
	if err := s.readReflogs(ctx, plain); err != nil {
		return err
	}
	pushedTo, err := s.lastPushes(ctx, f, unlanded)
	if err != nil {
		return err
	}
	for _, sub := range unlanded {
		touched := latest(sub.Active, sub.Landed.TipTime)
		touched = latest(touched, sub.lastMove(s.repo))
		touched = latest(touched, pushedTo[sub])
		touched = latest(touched, sub.lastEdit(f.now))
		// Searching folders is slow, so it is left to the last.
		if f.now.Sub(touched) >= s.Policy.OlderThan {
			touched = latest(touched, sub.lastEditInFolders(f.now, s.Policy))
		}
		sub.Active = touched
		//safety:true only what nobody has touched is stale
		sub.Stale = f.now.Sub(touched) >= s.Policy.OlderThan
	}
	return nil
}

// couldBeAbandoned reports commits that are not in the base, or only files that were never committed.
func (sub *subject) couldBeAbandoned() bool {
	if sub.isSession() && sub.Session.Flags.Pull.State == ledger.PullOpen {
		return false // It waits for others, and has not been given up.
	}
	status := sub.contents.status
	if sub.Empty {
		return len(status.Changed)+len(status.Untracked) > 0
	}
	//safety:true reverted and unknown are never stale
	return sub.notLanded()
}

// lastEdit returns when an uncommitted or ignored file of the worktree last changed, or now if that cannot be told.
func (sub *subject) lastEdit(now time.Time) time.Time {
	var edited time.Time
	status := sub.contents.status
	for _, name := range slices.Concat(status.Changed, status.Untracked, status.Ignored) {
		path := filepath.Join(sub.Worktree, name)
		info, err := os.Lstat(path)
		// A deletion shows in the time of the nearest folder that is left.
		for errors.Is(err, fs.ErrNotExist) && path != sub.Worktree {
			path = filepath.Dir(path)
			info, err = os.Lstat(path)
		}
		if err != nil {
			return now
		}
		edited = latest(edited, info.ModTime())
	}
	return edited
}

// lastEditInFolders is lastEdit for the files in those folders that git lists as a whole, but for the rebuildable.
func (sub *subject) lastEditInFolders(now time.Time, policy Policy) time.Time {
	var edited time.Time
	visit := func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err == nil {
			edited = latest(edited, info.ModTime())
		}
		return err
	}
	status := sub.contents.status
	ignored := filter(status.Ignored, func(name string) bool { return !policy.disposable(filepath.Base(name)) })
	for _, name := range slices.Concat(status.ChangedSubmodules, status.Untracked, ignored) {
		if err := filepath.WalkDir(filepath.Join(sub.Worktree, name), visit); files.IgnoreMissing(err) != nil {
			return now
		}
	}
	return edited
}

// lastPushes returns the time of the newest commit at which a remote has each subject's branch.
func (s *Sweeper) lastPushes(ctx context.Context, f *facts, subjects []*subject) (map[*subject]time.Time, error) {
	var owners []*subject
	var commits []string
	for _, sub := range subjects {
		for _, ref := range f.ownRemoteCopies(sub) {
			owners = append(owners, sub)
			commits = append(commits, ref.ID)
		}
	}
	objects := s.repo.Objects(ctx)
	defer objects.Close()
	found, err := objects.Contents(commits...)
	times := map[*subject]time.Time{}
	for i, object := range found {
		commit, _ := git.ParseCommit(object) // One that cannot be read has no time.
		times[owners[i]] = latest(times[owners[i]], commit.Time)
	}
	return times, err
}

// despiteStaleness returns the holds that still keep stale work. It goes as Discard would
// take it, but for what undo brought back, which a person has asked for.
func despiteStaleness(holds []Hold) []Hold {
	return filter(holds, func(hold Hold) bool { return hold.Code == CodeRestored || !hold.Code.Info().Discardable })
}
