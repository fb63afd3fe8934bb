package ledger

import (
	"context"
	"errors"
	"os"
)

// Draft is what a caller chooses for a new lease.
type Draft struct {
	// Name gets a suffix if one of this clone's sessions has it already.
	Name string
	// Base is a branch's full name, or a commit. Unless BasePinned is set, the
	// session follows the repository's base.
	Base       string
	BasePinned bool
	Holder     *Holder
	// Seed picks the ID, as for [IDs.Next].
	Seed string
	// Accept, if it is set, refuses IDs that are of no use to the caller. It gets the name too.
	Accept func(id, name string) bool
}

// Drafts makes new leases, each with an ID and a name that no other has.
type Drafts struct {
	ids      *IDs
	sessions []Session
}

// Drafts reads which IDs and names are taken. Prefix is what the names of sessions' branches start with.
func (l *Ledger) Drafts(ctx context.Context, prefix string) (*Drafts, error) {
	sessions, err := l.Sessions(ctx)
	if err != nil {
		return nil, err
	}
	ids, err := l.IDs(ctx, prefix)
	if err != nil {
		return nil, err
	}
	return &Drafts{ids: ids, sessions: sessions}, nil
}

// New returns a lease that has no branch or start yet. [Ledger.Begin] writes it.
func (d *Drafts) New(draft Draft) Lease {
	lease := Lease{
		ID:         d.ids.Next(draft.Seed),
		Name:       FreeName(d.sessions, draft.Name),
		Base:       draft.Base,
		BasePinned: draft.BasePinned,
		Holder:     draft.Holder,
	}
	for draft.Accept != nil && !draft.Accept(lease.ID, lease.Name) {
		lease.ID = d.ids.Next(draft.Seed)
	}
	d.sessions = append(d.sessions, Session{Lease: lease})
	return lease
}

// Begin writes a session's private record, and then its lease as Create does.
// It cannot be interrupted, so after an error there is no lease to take back.
func (l *Ledger) Begin(ctx context.Context, lease Lease, local Local, newBranch bool) (Session, error) {
	if err := l.SetLocal(lease.ID, local); err != nil {
		return Session{}, err
	}
	session, err := l.Create(context.WithoutCancel(ctx), lease, newBranch)
	if err != nil && !errors.Is(err, ErrTaken) {
		err = errors.Join(err, os.RemoveAll(l.LocalDir(lease.ID)))
	}
	return session, err
}
