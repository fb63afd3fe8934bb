package ledger

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// remote returns the configured remote of that name.
func (l *Ledger) remote(ctx context.Context, name string) (*git.Remote, error) {
	config, err := l.repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	return l.repo.Remote(config, name)
}

// The refspecs that mirror a remote's ledger. Their stars let a fetch succeed where there is no ledger yet.
const leasesRefspec = "+" + cloneRefs + "*:" + cloneRefs + "*"

func marksRefspec(remote string) string {
	return "+" + releasedRef + "*:" + mirroredMarks(remote) + "*"
}
func trashRefspec(remote string) string { return "+" + trashRefs + "*:" + runRefs(remote) + "*" }

// mirroredMarks is the ref at which this clone mirrors a remote's released marks.
func mirroredMarks(remote string) string { return remoteRefs(remote) + "released" }

// Fetch brings in a remote's leases, released marks and trash records, and sends nothing.
func (l *Ledger) Fetch(ctx context.Context, remoteName string) error {
	remote, err := l.remote(ctx, remoteName)
	if err != nil {
		return err
	}
	refspecs := []string{marksRefspec(remote.Name), trashRefspec(remote.Name)}
	if remote.SyncsElsewhere() {
		// All remotes' leases share one mirror, which only the remote that is synced with may prune.
		err := remote.FetchWith(ctx, git.FetchOptions{NoFilter: true, NoPrune: true}, leasesRefspec)
		if err != nil {
			return err
		}
	} else {
		refspecs = append(refspecs, leasesRefspec)
	}
	if err := l.fetchRecords(ctx, remote, refspecs...); err != nil {
		return err
	}
	_, _, err = l.mergeReleases(ctx, remote.Name)
	return err
}

// fetchRecords fetches parts of a remote's ledger with their files, which a partial clone would leave out.
func (l *Ledger) fetchRecords(ctx context.Context, remote *git.Remote, refspecs ...string) error {
	if err := remote.FetchWith(ctx, git.FetchOptions{NoFilter: true}, refspecs...); err != nil {
		return err
	}
	if !remote.IsPartial() {
		return nil
	}

	// A commit that an earlier, filtered fetch brought is not sent again, and still lacks its files.
	refs, err := l.repo.Refs(ctx, cloneRefs, runRefs(remote.Name), mirroredMarks(remote.Name))
	if err != nil {
		return err
	}
	var commits []string
	for _, ref := range refs {
		commits = append(commits, ref.ID)
	}
	if err := remote.FetchTrees(ctx, commits); err != nil {
		return fmt.Errorf("complete the ledger in this partial clone: %w", err)
	}
	return nil
}

// mergeReleases adds the fetched marks to this clone's. It returns the fetched marks, and their commit.
func (l *Ledger) mergeReleases(ctx context.Context, remote string) (string, notes, error) {
	commit, fetched, err := l.notesAt(ctx, mirroredMarks(remote))
	if err != nil || len(fetched) == 0 {
		return commit, fetched, err
	}
	objects := l.repo.Objects(ctx)
	defer objects.Close()

	err = l.editNotes(ctx, releasedRef, "merge released marks", func(ours notes) (bool, error) {
		changed := false
		for opened, theirs := range fetched {
			wins, err := supersedes(objects, theirs.id, ours[opened].id)
			if err != nil {
				return false, err
			}
			if wins {
				ours[opened] = theirs
				changed = true
			}
		}
		return changed, nil
	})
	return commit, fetched, err
}

// supersedes orders two marks on one lease, given as blobs, the same way in every clone.
// An unreadable mark wins, since it holds the session; then the later mark does.
func supersedes(objects *git.ObjectReader, mark, other string) (bool, error) {
	if other == "" || mark == other {
		return other == "", nil
	}
	blobs, err := objects.Read(maxRecordSize, mark, other)
	if err != nil {
		return false, err
	}
	var record, otherRecord Release
	unreadable := decodeObject(blobs[0], maxRecordSize, &record) != nil
	otherUnreadable := decodeObject(blobs[1], maxRecordSize, &otherRecord) != nil
	switch {
	case unreadable != otherUnreadable:
		return unreadable, nil
	case !record.Time.Equal(otherRecord.Time):
		return record.Time.After(otherRecord.Time), nil
	}
	return mark > other, nil
}
