package ledger

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Event is one change to a session, a branch or a train.
type Event struct {
	Time    time.Time `json:"time"`
	Type    string    `json:"type"`
	Session string    `json:"session,omitempty"`
	Train   string    `json:"train,omitempty"`
	Detail  string    `json:"detail,omitempty"`
}

// Announce is Update for a change that Events reports, with this type and
// detail. It also returns whether there was anything to change.
func (l *Ledger) Announce(
	ctx context.Context, id, eventType, detail string, change func(*Lease) bool,
) (Session, bool, error) {
	changed := false
	session, err := l.Update(ctx, id, eventType, func(lease *Lease) bool {
		changed = change(lease)
		if changed {
			lease.Flags.Last = Event{Time: l.instant(), Type: eventType, Session: id, Detail: detail}
		}
		return changed
	})
	return session, changed && err == nil, err
}

// Events returns the changes that this clone's records show, oldest first. A
// session's events last as long as its lease, or its place in the trash.
func (l *Ledger) Events(ctx context.Context) ([]Event, error) {
	// The refs come first: a lease that goes in the meantime is then in the trash.
	refs, err := l.repo.Refs(ctx, sessionRefs, git.Heads)
	if err != nil {
		return nil, err
	}
	runs, err := l.Runs(ctx, "")
	if err != nil {
		return nil, err
	}
	journal, err := l.Journal(ctx)
	if err != nil {
		return nil, err
	}
	var leases []string
	for _, ref := range refs.Under(sessionRefs) {
		leases = append(leases, ref.ID)
	}
	var removals []Event
	for _, run := range runs {
		for _, item := range run.Items {
			removals = append(removals, run.events(item, refs)...)
			if item.Lease != "" {
				leases = append(leases, item.Lease)
			}
		}
	}
	events, err := l.leaseEvents(ctx, leases)
	events = slices.Concat(events, journal.Events, removals)
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return events, err
}

func (r Run) events(item Item, refs git.Refs) []Event {
	if item.Moved != nil {
		return nil // nothing was removed
	}
	// A record is written before its items go, and some may stay after all.
	stays := refs.Get(git.Heads+item.Branch).ID == item.Tip
	if item.Session != "" {
		stays = refs.Get(LeaseRef(item.Session)).ID != ""
	}
	if stays && item.Undo == "" {
		return nil
	}
	events := []Event{{Time: r.Time, Type: r.Action + "ed", Session: item.Session, Detail: item.Branch}}
	if !item.Undone.IsZero() {
		events = append(events, Event{Time: item.Undone, Type: "restored", Session: item.Session, Detail: item.Branch})
	}
	return events
}

// leaseEvents reads the histories of leases, each given by its last commit.
func (l *Ledger) leaseEvents(ctx context.Context, tips []string) ([]Event, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	// Renewals are most of a long history, and are no events.
	log, err := l.repo.Git("rev-list", "--no-commit-header", "--topo-order", "--reverse", "--encoding=none",
		"--format=%H %s", "--invert-grep", "--grep=^renew ", "--basic-regexp", "--stdin").StdinLines(tips).Output(ctx)
	if err != nil {
		return nil, err
	}
	_, marks, err := l.notesAt(ctx, releasedRef)
	if err != nil {
		return nil, err
	}
	var actions, names []string
	for line := range strings.Lines(string(log)) {
		commit, subject, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(subject, " ")
		actions = append(actions, action)
		names = append(names, commit+":"+leaseFile)
		if mark, released := marks[commit]; released {
			actions = append(actions, "release")
			names = append(names, mark.id)
		}
	}
	objects := l.repo.Objects(ctx)
	defer objects.Close()
	blobs, err := objects.Read(maxRecordSize, names...)
	return eventsIn(actions, blobs), err
}

// eventsIn takes leases' records, each followed by its released mark if it has
// one. It skips what it cannot read: list and doctor report that.
func eventsIn(actions []string, blobs []git.Object) []Event {
	var events, releases []Event
	var lease leaseRecord
	for i, blob := range blobs {
		if actions[i] == "release" {
			var mark Release
			if lease.ID != "" && decodeObject(blob, maxRecordSize, &mark) == nil {
				releases = append(releases, Event{Time: mark.Time, Type: "released", Session: lease.ID})
			}
			continue
		}
		lease = leaseRecord{}
		if err := decodeObject(blob, maxRecordSize, &lease); err != nil {
			continue
		}
		switch actions[i] {
		case "start":
			events = append(events, Event{Time: lease.Created, Type: "started", Session: lease.ID, Detail: lease.Name})
		case "resume":
			events = append(events, Event{Time: lease.Renewed, Type: "resumed", Session: lease.ID})
		case lease.Flags.Last.Type:
			events = append(events, lease.Flags.Last)
		}
	}
	return append(events, releases...)
}
