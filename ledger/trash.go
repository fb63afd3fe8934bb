package ledger

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

const (
	runFile = "run.json"
	// maxRunSize bounds a trash record, at over 100,000 items.
	maxRunSize = 32 << 20
)

// Run is the trash record of one sweep. While it lasts, every commit that its
// items name is kept from garbage collection.
type Run struct {
	ID string `json:"run"`
	// Sequence orders runs, whatever the clock did.
	Sequence int       `json:"sequence"`
	Time     time.Time `json:"time"`
	// Action is the command that made it, such as "reap", "discard" or "update".
	Action string `json:"action"`
	Items  []Item `json:"items"`

	// Remote is set for a sweep of a remote's branches, whose record lives there.
	Remote string `json:"-"`
	Commit string `json:"-"`
	// Err is set if the record is corrupt or too new. Only ID is then valid.
	Err error `json:"-"`

	// stored is the record as it was read, with any fields that a later release added.
	stored string
}

// Item is a branch or a session that a run removed, or a branch that it moved.
type Item struct {
	Branch  string `json:"branch,omitempty" record:"key"`
	Tip     string `json:"tip,omitempty"`
	Session string `json:"session,omitempty" record:"key"`
	Name    string `json:"name,omitempty"`
	// Lease is the session's last commit in the ledger, and Opened its opening one.
	Lease  string `json:"lease,omitempty"`
	Opened string `json:"opened,omitempty"`
	// Unproved marks an item whose Tip or Head went without a proof, as when only a
	// remote-tracking branch had it. Head is its worktree's, if that was detached.
	Unproved bool   `json:"unproved,omitempty"`
	Head     string `json:"head,omitempty"`
	// Discarded marks an item that went whatever its verdict. So did each item of a run whose action is "discard".
	Discarded bool `json:"discarded,omitempty"`
	// Witness is the commit of the base that proved Tip or, with no branch, Head.
	// The item does not expire if the base loses that proof.
	Witness string `json:"witness,omitempty"`
	// Base is the full name of the branch that had Witness.
	Base string `json:"base,omitempty"`
	// Moved is set for a branch that was not removed, but moved on from Tip.
	Moved *Move `json:"moved,omitempty"`
	// Unconfirmed marks a remote's branch whose deletion the remote has not confirmed.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Commits were reached only by a reflog or a worktree's HEAD, and Blobs only by its index.
	Commits []string  `json:"commits,omitempty"`
	Blobs   []string  `json:"blobs,omitempty"`
	Undo    UndoState `json:"undo,omitempty"`
	// Undone is when it was Restored. SaveRun sets it.
	Undone time.Time `json:"undone,omitzero"`
}

// Named reports whether name is the item's branch, or its session's ID or name, even as that was typed at its start.
func (i Item) Named(name string) bool {
	isExact := name != "" && (name == i.Branch || name == i.Session || name == i.Name)
	return isExact || (i.Name != "" && git.IsSlugOf(i.Name, name))
}

// Move says where a branch was moved to, and what else changed with it.
type Move struct {
	To string `json:"to"`
	// Start is the start that the session's lease had, and Fork the commit at which it had left its parent.
	Start string `json:"start,omitempty"`
	Fork  string `json:"fork,omitempty"`
	// Parent is the session that it was stacked on, and ParentOpened the commit that opened that lease.
	Parent       string `json:"parent,omitempty"`
	ParentOpened string `json:"parent_opened,omitempty"`
}

// UndoState says how far an item has been brought back.
type UndoState string

// The zero UndoState is "still in the trash".
const (
	Restoring UndoState = "restoring"
	Restored  UndoState = "restored"
)

// runRecord is a Run as it is stored. The moved items have a list of their own,
// since the first release would take them for removed ones.
type runRecord struct {
	Run
	Moves []Item `json:"moves,omitempty"`
}

func (r Run) record() runRecord {
	record := runRecord{Run: r}
	record.Items = []Item{}
	for _, item := range r.Items {
		if item.Moved != nil {
			record.Moves = append(record.Moves, item)
		} else {
			record.Items = append(record.Items, item)
		}
	}
	return record
}

var runPattern = regexp.MustCompile(`^[0-9]{8}-[0-9]{6}-[0-9a-f]{4}$`)

// ValidRunID reports whether id has the form of a run's ID.
func ValidRunID(id string) bool { return runPattern.MatchString(id) }

func (r Run) validate(id string) error {
	if !ValidRunID(id) || r.ID != id {
		return fmt.Errorf("its ID is %q", r.ID)
	}
	for _, item := range r.Items {
		if !item.valid() {
			return fmt.Errorf("its item %q is malformed", cmp.Or(item.Session, item.Branch))
		}
	}
	return nil
}

// valid keeps a record from a remote from passing anything but data.
func (i Item) valid() bool {
	objects := slices.Concat(i.commits(), i.Blobs, []string{i.Opened, i.Witness})
	if i.Moved != nil {
		objects = append(objects, i.Moved.To, i.Moved.Start, i.Moved.Fork, i.Moved.ParentOpened)
	}
	switch {
	case i.Branch != "" && !git.ValidBranchName(i.Branch), i.Base != "" && !git.ValidBranchName(i.Base):
		return false
	case i.Session != "" && !ValidID(i.Session):
		return false
	}
	return !slices.ContainsFunc(objects, func(id string) bool { return id != "" && !git.IsID(id) })
}

// commits lists the commits that the trash must keep for an item.
func (i Item) commits() []string {
	var commits []string
	//safety:false the record keeps the tip
	if i.Tip != "" {
		commits = append(commits, i.Tip)
	}
	//safety:false the record keeps what a reflog reached
	if len(i.Commits) > 0 {
		commits = append(commits, i.Commits...)
	}
	commits = append(commits, i.Lease, i.Head)
	return slices.DeleteFunc(commits, func(id string) bool { return id == "" })
}

func runRefs(remote string) string {
	if remote == "" {
		return trashRefs
	}
	return remoteRefs(remote) + "trash/"
}

// Runs lists trash records, oldest first: this clone's if remote is empty, or
// else that remote's as of the last Fetch.
func (l *Ledger) Runs(ctx context.Context, remote string) ([]Run, error) {
	refs, err := l.repo.Refs(ctx, runRefs(remote))
	if err != nil {
		return nil, err
	}
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.ID + ":" + runFile
	}
	objects := l.repo.Objects(ctx)
	defer objects.Close()
	records, err := objects.Read(maxRunSize, names...)
	if err != nil {
		return nil, err
	}
	runs := make([]Run, len(refs))
	for i, ref := range refs {
		runs[i] = decodeRun(ref, records[i])
		runs[i].Remote = remote
		runs[i].Commit = ref.ID
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Or(a.Sequence-b.Sequence, a.Time.Compare(b.Time)) })
	return runs, nil
}

func decodeRun(ref git.Ref, object git.Object) Run {
	var record runRecord
	id := path.Base(ref.Name)
	err := decodeObject(object, maxRunSize, &record)
	run := record.Run
	run.Items = append(run.Items, record.Moves...)
	run.stored = string(object.Data)
	if err == nil {
		err = run.validate(id)
	}
	if err != nil {
		return Run{ID: id, Err: fmt.Errorf("the record at %s cannot be read: %w", ref.Name, err)}
	}
	return run
}

// NewRun returns an empty record that comes after earlier. Nothing is written yet.
func (l *Ledger) NewRun(action, remote string, earlier []Run) Run {
	run := Run{Time: l.instant(), Action: action, Remote: remote, Sequence: 1}
	for run.ID == "" || slices.ContainsFunc(earlier, func(other Run) bool { return other.ID == run.ID }) {
		run.ID = run.Time.Format("20060102-150405-") + randomHex(2)
	}
	for _, other := range earlier {
		run.Sequence = max(run.Sequence, other.Sequence+1)
	}
	return run
}
