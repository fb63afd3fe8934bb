package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// SyncOptions adjusts Sync.
type SyncOptions struct {
	// Keep is how long a silent lease stays on the remote. Zero means for ever.
	Keep time.Duration
	// Unattended makes a prompt for credentials a failure.
	Unattended bool
}

// SyncResult counts what Sync did.
type SyncResult struct {
	Sent    int // leases of this clone that were new or had changed
	Removed int // ended or expired leases taken off the remote
	Foreign int // other clones' leases now known here
}

func (l *Ledger) remote(ctx context.Context, name string) (*git.Remote, error) {
	config, err := l.repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	return l.repo.Remote(config, name)
}

// The stars let a fetch succeed on a remote that has no ledger yet.
func leaseRefspecs(remote string) []string {
	return []string{"+" + cloneRefs + "*:" + cloneRefs + "*", "+" + releasedRef + "*:" + remoteRefs(remote) + "released*"}
}

// Fetch brings in a remote's leases, released marks and trash records, and sends nothing.
func (l *Ledger) Fetch(ctx context.Context, remoteName string) error {
	remote, err := l.remote(ctx, remoteName)
	if err != nil {
		return err
	}
	leases, trash := leaseRefspecs(remote.Name), "+"+trashRefs+"*:"+runRefs(remote.Name)+"*"
	// All remotes' leases share one mirror, which only the one that is synced with may prune.
	if remote.SyncsElsewhere() {
		unpruned := *remote
		unpruned.KeepStale = true
		if err := unpruned.Fetch(ctx, false, leases[0]); err != nil {
			return err
		}
		leases = leases[1:]
	}
	if err := remote.Fetch(ctx, false, append(leases, trash)...); err != nil {
		return err
	}
	_, _, err = l.mergeReleases(ctx, remote.Name)
	return err
}

// Sync exchanges leases and released marks with a remote. It sends only this
// clone's leases, and overwrites nothing on either side.
func (l *Ledger) Sync(ctx context.Context, remoteName string, options SyncOptions) (SyncResult, error) {
	remote, err := l.remote(ctx, remoteName)
	if err != nil {
		return SyncResult{}, err
	}
	remote.Unattended = options.Unattended
	var result SyncResult
	for try := 1; ; try++ {
		err := l.syncOnce(ctx, remote, options.Keep, &result)
		if !errors.Is(err, git.ErrRemoteMoved) && !git.LostRace(err) || try == 8 {
			return result, err
		}
		time.Sleep(rand.N(time.Duration(try) * 40 * time.Millisecond))
	}
}

func (l *Ledger) syncOnce(ctx context.Context, remote *git.Remote, keep time.Duration, result *SyncResult) error {
	if err := remote.Fetch(ctx, false, leaseRefspecs(remote.Name)...); err != nil {
		return err
	}
	theirCommit, theirs, err := l.mergeReleases(ctx, remote.Name)
	if err != nil {
		return err
	}
	// Marks are read before leases, so that no mark in hand lacks its lease.
	_, marks, err := l.notesAt(ctx, releasedRef)
	if err != nil {
		return err
	}
	updates, staying, err := l.leaseUpdates(ctx, keep)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(staying, func(s Session) bool { return s.Err != nil }) {
		opened := map[string]bool{}
		for _, s := range staying {
			opened[s.Opened] = true
		}
		maps.DeleteFunc(marks, func(commit string, _ file) bool { return !opened[commit] })
	}
	if !maps.EqualFunc(marks, theirs, func(a, b file) bool { return a.id == b.id }) {
		commit, err := l.commit(ctx, marks.spec("sync released marks", theirCommit))
		if err != nil {
			return err
		}
		updates = append(updates, git.RefUpdate{Name: releasedRef, Old: theirCommit, New: commit})
	}
	result.Foreign = len(slices.DeleteFunc(staying, func(s Session) bool { return !s.Foreign }))
	return l.send(ctx, remote, updates, result)
}

func (l *Ledger) send(ctx context.Context, remote *git.Remote, updates []git.RefUpdate, result *SyncResult) error {
	var failure error
	var mirror []git.RefUpdate
	for i, err := range remote.Push(ctx, updates...) {
		switch u := updates[i]; {
		case err != nil && (failure == nil || errors.Is(failure, git.ErrRemoteMoved)):
			failure = fmt.Errorf("send %s: %w", u.Name, err)
		case err != nil, u.Name == releasedRef:
		case u.New == "":
			mirror, result.Removed = append(mirror, u), result.Removed+1
		default:
			result.Sent++
		}
	}
	if failure != nil {
		return failure
	}
	return l.repo.UpdateRefs(ctx, "sync", mirror...)
}

// leaseUpdates returns what the remote's leases need, and the sessions that it will then have.
func (l *Ledger) leaseUpdates(ctx context.Context, keep time.Duration) ([]git.RefUpdate, []Session, error) {
	clone, err := l.clone()
	if err != nil {
		return nil, nil, err
	}
	ours := cloneRefs + clone + "/"
	mirrored, err := l.repo.Refs(ctx, cloneRefs)
	if err != nil {
		return nil, nil, err
	}
	sessions, err := l.Sessions(ctx)
	if err != nil {
		return nil, nil, err
	}
	var updates []git.RefUpdate
	var staying []Session
	alive := map[string]bool{}
	for _, s := range sessions {
		expired := s.Err == nil && keep > 0 && l.Now().Sub(s.Renewed) > keep
		switch there := mirrored.Get(ours + s.ID).ID; {
		case expired && mirrored.Get(s.Ref).ID != "":
			updates = append(updates, git.RefUpdate{Name: s.Ref, Old: s.Commit})
		case expired:
		case s.Foreign:
			staying = append(staying, s)
		default:
			staying, alive[s.ID] = append(staying, s), true
			if s.Err == nil && there != s.Commit {
				updates = append(updates, git.RefUpdate{Name: ours + s.ID, Old: there, New: s.Commit})
			}
		}
	}
	for _, ref := range mirrored.Under(ours) {
		if !alive[path.Base(ref.Name)] {
			updates = append(updates, git.RefUpdate{Name: ref.Name, Old: ref.ID})
		}
	}
	return updates, staying, nil
}

// mergeReleases adds the fetched marks to this clone's, and returns the fetched ones.
func (l *Ledger) mergeReleases(ctx context.Context, remote string) (string, notes, error) {
	commit, theirs, err := l.notesAt(ctx, remoteRefs(remote)+"released")
	if err != nil || len(theirs) == 0 {
		return commit, theirs, err
	}
	objects := l.repo.Objects(ctx)
	defer objects.Close()
	return commit, theirs, l.editNotes(ctx, releasedRef, "merge released marks", func(ours notes) (changed bool, err error) {
		for opened, their := range theirs {
			our, both := ours[opened]
			take := !both
			if both && our.id != their.id {
				if take, err = supersedes(objects, their.id, our.id); err != nil {
					return false, err
				}
			}
			if take {
				ours[opened], changed = their, true
			}
		}
		return changed, nil
	})
}

// supersedes orders two marks on one lease the same way in every clone. An
// unreadable one wins, since it holds the session; then the later one does.
func supersedes(objects *git.ObjectReader, a, b string) (bool, error) {
	blobs, err := objects.Read(maxRecordSize, a, b)
	if err != nil {
		return false, err
	}
	var first, second releaseRecord
	unreadable := decodeObject(blobs[0], maxRecordSize, &first) != nil
	if unreadable != (decodeObject(blobs[1], maxRecordSize, &second) != nil) {
		return unreadable, nil
	}
	if !first.Time.Equal(second.Time) {
		return first.Time.After(second.Time), nil
	}
	return a > b, nil
}
