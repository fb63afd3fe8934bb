package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

const (
	runFile = "run.json"
	// maxRunSize bounds a trash record, at over 100,000 items.
	maxRunSize = 32 << 20
)

// Run is the trash record of one sweep. Its commit has every commit that the
// items name as a parent, which keeps them from garbage collection.
type Run struct {
	ID string `json:"run"`
	// Sequence orders runs, whatever the clock did.
	Sequence int       `json:"sequence"`
	Time     time.Time `json:"time"`
	// Action is "reap" or "discard".
	Action string `json:"action"`
	Items  []Item `json:"items"`

	// Remote is set for a sweep of a remote's branches, whose record lives there.
	Remote string `json:"-"`
	Commit string `json:"-"`
	// Err is set if the record is corrupt or too new. Only ID is then valid.
	Err error `json:"-"`
}

// Item is a branch or a session that a run removed.
type Item struct {
	Branch  string `json:"branch,omitempty"`
	Tip     string `json:"tip,omitempty"`
	Session string `json:"session,omitempty"`
	Name    string `json:"name,omitempty"`
	// Lease is the session's last commit in the ledger, and Opened its opening one.
	Lease  string `json:"lease,omitempty"`
	Opened string `json:"opened,omitempty"`
	// Unproved marks an item whose Tip or Head went without a proof, as when only a
	// remote-tracking branch had it. Head is its worktree's, if that was detached.
	Unproved bool   `json:"unproved,omitempty"`
	Head     string `json:"head,omitempty"`
	// Commits were reached only by a reflog or a worktree's HEAD, and Blobs only by its index.
	Commits []string  `json:"commits,omitempty"`
	Blobs   []string  `json:"blobs,omitempty"`
	Undo    UndoState `json:"undo,omitempty"`
	// Undone is when it was Restored. SaveRun sets it.
	Undone time.Time `json:"undone,omitzero"`
}

// UndoState says how far an item has been brought back.
type UndoState string

// The zero UndoState is "still in the trash".
const (
	Restoring UndoState = "restoring"
	Restored  UndoState = "restored"
)

type runRecord struct {
	header
	Run
}

var runPattern = regexp.MustCompile(`^[0-9]{8}-[0-9]{6}-[0-9a-f]{4}$`)

func (r Run) validate(id string) error {
	if !runPattern.MatchString(id) || r.ID != id {
		return fmt.Errorf("its ID is %q", r.ID)
	}
	for _, item := range r.Items {
		valid := (item.Branch == "" || git.ValidBranchName(item.Branch)) && (item.Session == "" || ValidID(item.Session))
		for _, id := range slices.Concat([]string{item.Tip, item.Head, item.Lease, item.Opened}, item.Commits, item.Blobs) {
			valid = valid && (id == "" || git.IsID(id))
		}
		if !valid {
			return fmt.Errorf("its item %q is malformed", cmp.Or(item.Session, item.Branch))
		}
	}
	return nil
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
		var record runRecord
		id := path.Base(ref.Name)
		err := decodeObject(records[i], maxRunSize, &record)
		if err == nil {
			err = record.validate(id)
		}
		if runs[i] = record.Run; err != nil {
			runs[i] = Run{ID: id, Err: fmt.Errorf("the record at %s cannot be read: %w", ref.Name, err)}
		}
		runs[i].Remote, runs[i].Commit = remote, ref.ID
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Or(a.Sequence-b.Sequence, a.Time.Compare(b.Time)) })
	return runs, nil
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

// SaveRun writes a record, on its remote if it has one, provided that nobody has
// changed it since it was read. A record with no items is deleted.
func (l *Ledger) SaveRun(ctx context.Context, run *Run) error {
	update := git.RefUpdate{Name: trashRefs + run.ID, Old: run.Commit}
	for i, item := range run.Items {
		if item.Undo == Restored && item.Undone.IsZero() {
			run.Items[i].Undone = l.instant()
		}
	}
	if len(run.Items) > 0 {
		spec, err := run.spec()
		if err != nil {
			return err
		}
		if update.New, err = l.commit(ctx, spec); err != nil {
			return err
		}
	}
	if update.Old == update.New {
		return nil
	}
	if run.Remote != "" {
		remote, err := l.remote(ctx, run.Remote)
		if err != nil {
			return err
		}
		if err := remote.Push(ctx, update)[0]; err != nil {
			return fmt.Errorf("write the trash record %s: %w", update.Name, err)
		}
		if update.Old == "" && remote.PushesElsewhere() {
			if seen, err := remote.List(ctx, update.Name); len(seen) == 0 {
				return errors.Join(fmt.Errorf("%s pushes to another repository than it fetches from, so undo would not find the record; use a remote with one URL", run.Remote),
					err, remote.Push(ctx, git.RefUpdate{Name: update.Name, Old: update.New})[0])
			}
		}
		update.Name = runRefs(run.Remote) + run.ID
	}
	if err := l.repo.UpdateRefs(ctx, run.Action, update); err != nil {
		return fmt.Errorf("write the trash record: %w", err)
	}
	run.Commit = update.New
	return nil
}

func (r Run) spec() (commitSpec, error) {
	content := encode(runRecord{current, r})
	if err := r.validate(r.ID); err != nil {
		return commitSpec{}, fmt.Errorf("write the trash record: %w", err)
	}
	if len(content) > maxRunSize {
		return commitSpec{}, fmt.Errorf("%d items are too many for one trash record; name some of them at a time", len(r.Items))
	}
	spec := commitSpec{message: r.Action + " " + r.ID, files: []file{{name: runFile, content: content}}}
	seen := map[string]bool{"": true}
	keep := func(commits ...string) {
		for _, id := range commits {
			if !seen[id] {
				spec.parents, seen[id] = append(spec.parents, id), true
			}
		}
	}
	if r.Remote != "" {
		keep(r.Commit) // a remote takes only fast-forwards
	}
	for _, item := range r.Items {
		keep(item.Tip, item.Lease)
		keep(item.Commits...)
		keep(item.Head)
		for _, blob := range item.Blobs {
			spec.files = append(spec.files, file{name: "staged-" + strconv.Itoa(len(spec.files)), id: blob})
		}
	}
	return spec, nil
}

// LeaseRef returns the ref that holds the lease of a session of this clone.
func LeaseRef(id string) string { return sessionRefs + id }
