package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Create opens a lease for this clone. With newBranch it also makes the lease's
// branch at its start, and then both appear or neither does. It returns ErrTaken
// if the ID or the new branch exists. Times that are zero become now.
func (l *Ledger) Create(ctx context.Context, lease Lease, newBranch bool) (Session, error) {
	var err error
	lease.Clone, err = l.ensureClone()
	if err != nil {
		return Session{}, err
	}
	lease.Host, _ = os.Hostname()
	if lease.User == "" {
		config, err := l.repo.Config(ctx)
		if err != nil {
			return Session{}, err
		}
		lease.User = config.Get("user.name")
	}
	if lease.Created.IsZero() {
		lease.Created = l.instant()
	}
	if lease.Renewed.IsZero() {
		lease.Renewed = lease.Created
	}
	var with []git.RefUpdate
	if newBranch {
		with = []git.RefUpdate{{Name: git.Heads + lease.Branch, New: lease.Start}}
	}
	session := Session{Lease: lease, Ref: sessionRefs + lease.ID}
	err = retry(ctx, func() error {
		err := l.write(ctx, &session, "start", with...)
		if errors.Is(err, git.ErrRefExists) {
			return fmt.Errorf("%s or its branch is %w", lease.ID, ErrTaken)
		}
		return err
	})
	return session, err
}

// write commits s on top of s.Commit. An empty s.Opened makes that commit the opening one.
func (l *Ledger) write(ctx context.Context, s *Session, action string, with ...git.RefUpdate) error {
	record := leaseRecord{Lease: s.Lease, Opened: s.Opened}
	if err := record.validate(s.ID); err != nil {
		return fmt.Errorf("%s %s: %w", action, s.ID, err)
	}
	content, err := format.Encode(record, []byte(s.stored))
	if err != nil {
		return fmt.Errorf("%s %s: %w", action, s.ID, err)
	}
	if len(content) > maxRecordSize {
		return fmt.Errorf("%s %s: its record would have %d bytes, and the limit is %d",
			action, s.ID, len(content), maxRecordSize)
	}
	spec := commitSpec{message: action + " " + s.ID, files: []file{{name: leaseFile, content: content}}}
	if s.Commit != "" {
		spec.parents = []string{s.Commit}
	}
	id, err := l.swap(ctx, s.Ref, s.Commit, spec, with...)
	if err != nil {
		return err
	}
	s.Commit = id
	s.Opened = cmp.Or(s.Opened, id)
	s.stored = string(content)
	return nil
}

// Update changes a lease of this clone. Change may run several times, each on
// the latest lease, and returns false to leave it as it is. Action is one word
// for the commit's message.
func (l *Ledger) Update(ctx context.Context, id, action string, change func(*Lease) bool) (Session, error) {
	return l.modify(ctx, id, action, func(s *Session) bool { return change(&s.Lease) })
}

// Renew records a sign of life.
func (l *Ledger) Renew(ctx context.Context, id string) (Session, error) {
	return l.RenewWith(ctx, id, func(*Lease) {})
}

// RenewWith is Renew for a sign of life that changes the lease in another way too,
// as a push does. Change may run several times, each on the latest lease.
func (l *Ledger) RenewWith(ctx context.Context, id string, change func(*Lease)) (Session, error) {
	return l.Update(ctx, id, "renew", func(lease *Lease) bool {
		before := *lease
		change(lease)
		lease.Renewed = l.now()
		return *lease != before
	})
}

// Follow makes a lease name the branch that its worktree has switched to. Events reports that as "switched".
func (l *Ledger) Follow(ctx context.Context, id, branch string) (Session, error) {
	session, _, err := l.Announce(ctx, id, "switched", branch, func(lease *Lease) bool {
		if lease.Branch == branch {
			return false
		}
		lease.Branch = branch
		return true
	})
	return session, err
}

// Retake opens the lease again, for holder or for nobody. An earlier released mark no longer applies.
func (l *Ledger) Retake(ctx context.Context, id string, holder *Holder) (Session, error) {
	return l.modify(ctx, id, "resume", func(s *Session) bool {
		s.Holder = holder
		s.Renewed = l.instant()
		s.Opened = ""
		s.Released = nil
		return true
	})
}

func (l *Ledger) modify(ctx context.Context, id, action string, change func(*Session) bool) (Session, error) {
	var session Session
	err := retry(ctx, func() (err error) {
		session, err = l.Session(ctx, id)
		switch {
		case err != nil:
			return err
		case session.Err != nil:
			return session.Err
		case session.Foreign:
			return fmt.Errorf("session %s belongs to another clone, on %s; change it there", id, session.Host)
		}
		changed := change(&session)
		if !changed {
			return nil
		}
		return l.write(ctx, &session, action)
	})
	return session, err
}
