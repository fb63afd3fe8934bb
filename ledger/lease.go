package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

const (
	leaseFile = "lease.json"
	// maxRecordSize bounds a lease or a mark, which take a few hundred bytes.
	maxRecordSize = 64 << 10
)

// Lease is what every clone may know of a session.
type Lease struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Branch string `json:"branch"`
	// PushedAs is the branch's name on the remote, if it was last pushed under another.
	PushedAs string `json:"pushed_as,omitempty"`
	// Base is where the work lands. Unless it is pinned, the session follows the repository's base.
	Base       string `json:"base"`
	BasePinned bool   `json:"base_pinned,omitempty"`
	// Start is the commit that the session began at.
	Start string `json:"start"`
	// User is the user.name of whoever started the session.
	User string `json:"user,omitempty"`
	// Review marks a session that only looks at someone else's branch.
	Review bool `json:"review,omitempty"`
	// Clone owns the lease, and Host is the machine that it was on.
	Clone   string    `json:"clone"`
	Host    string    `json:"host"`
	Holder  *Holder   `json:"holder,omitempty"`
	Created time.Time `json:"created"`
	// Renewed is the last sign of life.
	Renewed time.Time `json:"renewed"`
	Flags   Flags     `json:"flags,omitzero"`
}

// Holder identifies the process that holds a lease.
type Holder struct {
	PID       int    `json:"pid"`
	Start     string `json:"start"`
	Host      string `json:"host"`
	Boot      string `json:"boot"`
	Namespace string `json:"pid_namespace"`
}

type leaseRecord struct {
	Lease
	// Opened is the commit that opened the lease. In that commit it is empty.
	Opened string `json:"opened,omitempty"`
}

// Session is a lease as the ledger has it now.
type Session struct {
	Lease
	Ref    string
	Commit string
	// Opened is the commit that opened the lease, which a released mark is a note on.
	Opened   string
	Released *Release
	// Foreign marks another clone's session.
	Foreign bool
	// Err is set if the record is corrupt or too new. Only ID, and Branch if it can be told, are then valid.
	Err error

	// stored is the record as it was read, with any fields that a later release added.
	stored string
}

// FullID returns CLONE/ID, which tells a session from another clone's with the same ID.
func (s Session) FullID() string { return s.Clone + "/" + s.ID }

// Sessions lists this clone's sessions, and those that it knows of other clones.
func (l *Ledger) Sessions(ctx context.Context) ([]Session, error) {
	return l.sessionsAt(ctx, sessionRefs, cloneRefs)
}

// Session returns the session of this clone that has the ID.
func (l *Ledger) Session(ctx context.Context, id string) (Session, error) {
	if !ValidID(id) {
		return Session{}, fmt.Errorf("%q: %w", id, ErrNoSession)
	}
	sessions, err := l.sessionsAt(ctx, sessionRefs+id)
	if err == nil && len(sessions) == 0 {
		err = fmt.Errorf("%s: %w", id, ErrNoSession)
	}
	if err != nil {
		return Session{}, err
	}
	return sessions[0], nil
}

func (l *Ledger) sessionsAt(ctx context.Context, prefixes ...string) ([]Session, error) {
	refs, err := l.repo.Refs(ctx, append(prefixes, releasedRef, shelterOf(releasedRef))...)
	if err != nil {
		return nil, err
	}
	clone, err := l.clone()
	if err != nil {
		return nil, err
	}
	var sessions []Session
	var names []string
	for _, ref := range slices.Concat(refs.Under(cloneRefs), refs.Under(sessionRefs)) {
		// A sync mirrors this clone's own leases back, and those are no further sessions.
		if !strings.HasPrefix(ref.Name, cloneRefs+clone+"/") {
			sessions = append(sessions, Session{Ref: ref.Name, Commit: ref.ID})
			names = append(names, ref.ID+":"+leaseFile)
		}
	}
	if len(sessions) == 0 {
		return nil, nil
	}
	objects := l.repo.Objects(ctx)
	defer objects.Close()
	records, err := objects.Read(maxRecordSize, names...)
	if err != nil {
		return nil, err
	}
	for i := range sessions {
		session := &sessions[i]
		session.fill(records[i], clone)
		if session.Err != nil {
			session.Branch = salvageBranch(objects, session.Commit)
		}
	}
	marks, err := l.notesIn(ctx, refs, releasedRef)
	if err != nil {
		return nil, err
	}
	return sessions, addReleases(objects, marks, sessions)
}

// fill decodes a session's record. Clone is this clone's name.
func (s *Session) fill(object git.Object, clone string) {
	var record leaseRecord
	id := path.Base(s.Ref)
	s.Foreign = strings.HasPrefix(s.Ref, cloneRefs)
	err := decodeObject(object, maxRecordSize, &record)
	if err == nil {
		err = record.validate(id)
	}
	if err != nil {
		s.ID = id
		s.Err = fmt.Errorf("the record at %s cannot be read: %w", s.Ref, err)
		return
	}
	s.Lease = record.Lease
	s.Opened = cmp.Or(record.Opened, s.Commit)
	s.Foreign = s.Foreign || s.Clone != clone
	s.stored = string(object.Data)
}

// LeaseRef returns the ref that holds the lease of a session of this clone.
func LeaseRef(id string) string { return sessionRefs + id }

var idPattern = regexp.MustCompile(`^[a-z]{2}[0-9]{2,12}$`)

// ValidID reports whether id has the form of a session's ID.
func ValidID(id string) bool { return idPattern.MatchString(id) }

// validate keeps a record from another clone from passing anything but data.
func (r leaseRecord) validate(id string) error {
	switch {
	case !ValidID(id) || r.ID != id:
		return fmt.Errorf("its ID is %q", r.ID)
	case r.Branch != "" && !git.ValidBranchName(r.Branch):
		return fmt.Errorf("its branch %q is not a valid name", r.Branch)
	case r.Start != "" && !git.IsID(r.Start), r.Opened != "" && !git.IsID(r.Opened):
		return errors.New("it names a commit by something other than its ID")
	case !clonePattern.MatchString(r.Clone):
		return fmt.Errorf("its clone is %q", r.Clone)
	case r.Renewed.IsZero():
		return errors.New("it has no time")
	}
	return nil
}

// salvageBranch finds the branch that an unreadable lease names, so that it can be held.
func salvageBranch(objects *git.ObjectReader, commit string) string {
	// An earlier commit of the lease may still be readable.
	records, _ := objects.Read(maxRecordSize, commit+":"+leaseFile, commit+"~1:"+leaseFile, commit+"~2:"+leaseFile)
	for _, object := range records {
		var record struct {
			Branch string `json:"branch"`
		}
		if json.Unmarshal(object.Data, &record) == nil && git.ValidBranchName(record.Branch) {
			return record.Branch
		}
	}
	return ""
}
