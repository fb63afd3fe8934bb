package ledger

import (
	"bytes"
	"context"
	"fmt"
	"time"
)

const (
	journalRef  = "refs/shepherd/journal"
	journalFile = "journal.json"
	// The journal keeps its newest events, and no history, so it cannot grow for ever.
	maxJournalEvents = 2000
	maxJournalSize   = 8 << 20
)

// Journal is the state that spans sessions. It is not synced.
type Journal struct {
	Trains []Train `json:"trains,omitempty"`
	// TrainsMade numbers the trains.
	TrainsMade int `json:"trains_made,omitempty"`
	// Events are those that change no lease.
	Events []Event `json:"events,omitempty"`
}

// Train is a queue of pull requests to merge in order.
type Train struct {
	ID string `json:"id" record:"key"`
	// Session is the one whose agent does the merging. Empty means that a person does.
	Session string        `json:"session,omitempty"`
	Members []TrainMember `json:"members"`
	// Active is when it started, or a member last changed.
	Active time.Time `json:"active"`
	Ended  time.Time `json:"ended,omitzero"`
	// Offered is when it offered to fast-forward the main checkout, and Finished when that was done.
	Offered  time.Time `json:"offered,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
}

// TrainMember is a session, a pull request, or both.
type TrainMember struct {
	Session string `json:"session,omitempty"`
	Name    string `json:"name,omitempty"`
	// Isolated says that the session has a worktree of its own.
	Isolated bool `json:"isolated,omitempty"`
	// Left says that the session was archived or reaped. Its pull request is still followed.
	Left bool `json:"left,omitempty"`
	// Pull is zero until the session has a pull request.
	Pull PullRequest `json:"pull,omitzero"`
}

// Journal reads the journal.
func (l *Ledger) Journal(ctx context.Context) (Journal, error) {
	stored, err := l.readJournal(ctx)
	return stored.Journal, err
}

// storedJournal is the journal as it was read.
type storedJournal struct {
	Journal
	commit string
	data   []byte
}

func (l *Ledger) readJournal(ctx context.Context) (storedJournal, error) {
	refs, err := l.repo.Refs(ctx, journalRef)
	stored := storedJournal{commit: refs.Get(journalRef).ID}
	if err != nil || stored.commit == "" {
		return storedJournal{}, err
	}
	objects := l.repo.Objects(ctx)
	defer objects.Close()
	blobs, err := objects.Read(maxJournalSize, stored.commit+":"+journalFile)
	if err != nil {
		return storedJournal{}, err
	}
	if err := decodeObject(blobs[0], maxJournalSize, &stored.Journal); err != nil {
		return storedJournal{}, fmt.Errorf(
			"the record at %s cannot be read: %w; upgrade git-shepherd, or delete that ref", journalRef, err)
	}
	stored.data = blobs[0].Data
	return stored, nil
}

// UpdateJournal changes the journal, and returns it. Change may run several
// times, each on the latest journal. If it changes nothing, nothing is written.
// Events that it adds without a time are dated now.
func (l *Ledger) UpdateJournal(ctx context.Context, change func(*Journal) error) (journal Journal, err error) {
	err = retry(ctx, func() error {
		stored, err := l.readJournal(ctx)
		if err != nil {
			return err
		}
		journal = stored.Journal
		before, err := format.Encode(journal, stored.data)
		if err != nil {
			return err
		}
		if err := change(&journal); err != nil {
			return err
		}
		l.trimAndDate(&journal)
		after, err := format.Encode(journal, stored.data)
		if err != nil || bytes.Equal(before, after) {
			return err
		}
		if len(after) > maxJournalSize {
			return fmt.Errorf("the journal would have %d bytes, and the limit is %d", len(after), maxJournalSize)
		}
		spec := commitSpec{message: "journal", files: []file{{name: journalFile, content: after}}}
		_, err = l.swap(ctx, journalRef, stored.commit, spec)
		return err
	})
	return journal, err
}

func (l *Ledger) trimAndDate(journal *Journal) {
	journal.Events = journal.Events[max(0, len(journal.Events)-maxJournalEvents):]
	for i := range journal.Events {
		if journal.Events[i].Time.IsZero() {
			journal.Events[i].Time = l.instant()
		}
	}
}
