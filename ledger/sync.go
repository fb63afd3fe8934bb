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

// Sync exchanges leases and released marks with a remote. It sends only this
// clone's leases, and overwrites nothing on either side.
func (l *Ledger) Sync(ctx context.Context, remoteName string, options SyncOptions) (SyncResult, error) {
	const maxTries = 8
	remote, err := l.remote(ctx, remoteName)
	if err != nil {
		return SyncResult{}, err
	}
	remote.Unattended = options.Unattended

	var result SyncResult
	for try := 1; ; try++ {
		err := l.syncOnce(ctx, remote, options.Keep, &result)
		lostRace := errors.Is(err, git.ErrRemoteMoved) || errors.Is(err, git.ErrLostRace)
		if !lostRace || try == maxTries {
			return result, err
		}
		// A random pause keeps two clones from colliding again.
		time.Sleep(rand.N(time.Duration(try) * 40 * time.Millisecond))
	}
}

// syncOnce fetches the remote's ledger, and pushes what it lacks. It adds what it did to result.
func (l *Ledger) syncOnce(ctx context.Context, remote *git.Remote, keep time.Duration, result *SyncResult) error {
	if err := l.fetchRecords(ctx, remote, leasesRefspec, marksRefspec(remote.Name)); err != nil {
		return err
	}
	remoteCommit, remoteMarks, err := l.mergeReleases(ctx, remote.Name)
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

	dropOrphanedMarks(marks, staying)
	sameMark := func(a, b file) bool { return a.id == b.id }
	if !maps.EqualFunc(marks, remoteMarks, sameMark) {
		commit, err := l.commit(ctx, marks.spec("sync released marks", remoteCommit))
		if err != nil {
			return err
		}
		updates = append(updates, git.RefUpdate{Name: releasedRef, Old: remoteCommit, New: commit})
	}

	foreign := slices.DeleteFunc(staying, func(s Session) bool { return !s.Foreign })
	result.Foreign = len(foreign)
	return l.send(ctx, remote, updates, result)
}

// dropOrphanedMarks removes the marks that belong to none of the sessions.
func dropOrphanedMarks(marks notes, sessions []Session) {
	opened := map[string]bool{}
	for _, session := range sessions {
		if session.Err != nil {
			return // any mark could belong to a lease that cannot be read
		}
		opened[session.Opened] = true
	}
	maps.DeleteFunc(marks, func(commit string, _ file) bool { return !opened[commit] })
}

// leaseUpdates returns the updates that the remote's leases need, and the sessions that it will then have.
func (l *Ledger) leaseUpdates(ctx context.Context, keep time.Duration) ([]git.RefUpdate, []Session, error) {
	clone, err := l.clone()
	if err != nil {
		return nil, nil, err
	}
	onRemote, err := l.repo.Refs(ctx, cloneRefs)
	if err != nil {
		return nil, nil, err
	}
	sessions, err := l.Sessions(ctx)
	if err != nil {
		return nil, nil, err
	}

	ourPrefix := cloneRefs + clone + "/"
	var updates []git.RefUpdate
	var staying []Session
	ourIDs := map[string]bool{}
	for _, session := range sessions {
		expired := session.Err == nil && keep > 0 && l.Now().Sub(session.Renewed) > keep
		if expired {
			// This removes another clone's lease. The loop below removes this clone's own.
			if onRemote.Get(session.Ref).ID != "" {
				updates = append(updates, git.RefUpdate{Name: session.Ref, Old: session.Commit})
			}
			continue
		}
		staying = append(staying, session)
		if session.Foreign {
			continue
		}
		ourIDs[session.ID] = true
		name := ourPrefix + session.ID
		sent := onRemote.Get(name).ID
		if session.Err == nil && sent != session.Commit {
			updates = append(updates, git.RefUpdate{Name: name, Old: sent, New: session.Commit})
		}
	}
	for _, ref := range onRemote.Under(ourPrefix) {
		if !ourIDs[path.Base(ref.Name)] {
			updates = append(updates, git.RefUpdate{Name: ref.Name, Old: ref.ID})
		}
	}
	return updates, staying, nil
}

// send pushes the updates, counts them in result, and drops the removed leases from this clone's mirror.
func (l *Ledger) send(ctx context.Context, remote *git.Remote, updates []git.RefUpdate, result *SyncResult) error {
	var failure error
	var removed []git.RefUpdate
	for i, err := range remote.Push(ctx, updates...) {
		update := updates[i]
		switch {
		case err != nil:
			// A lost race is tried again, so any other failure is the one to report.
			if failure == nil || errors.Is(failure, git.ErrRemoteMoved) {
				failure = fmt.Errorf("send %s: %w", update.Name, err)
			}
		case update.Name == releasedRef:
			// Only leases are counted.
		case update.New == "":
			removed = append(removed, update)
			result.Removed++
		default:
			result.Sent++
		}
	}
	if failure != nil {
		return failure
	}
	return l.repo.UpdateRefs(ctx, "sync", removed...)
}
