package ledger

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// SaveRun writes a record, on its remote if it has one, provided that nobody has
// changed it since it was read. A record with no items is deleted.
func (l *Ledger) SaveRun(ctx context.Context, run *Run) error {
	for i, item := range run.Items {
		if item.Undo == Restored && item.Undone.IsZero() {
			run.Items[i].Undone = l.instant()
		}
	}
	update := git.RefUpdate{Name: trashRefs + run.ID, Old: run.Commit}
	if len(run.Items) > 0 {
		spec, err := run.spec()
		if err != nil {
			return err
		}
		update.New, err = l.commit(ctx, spec)
		if err != nil {
			return err
		}
	}
	if update.Old == update.New {
		return nil
	}
	save := l.saveHere
	if run.Remote != "" {
		save = l.saveOnRemote
	}
	if err := save(ctx, *run, update); err != nil {
		return err
	}
	run.Commit = update.New
	return nil
}

// saveHere moves the record's ref and, in the same transaction, gives each commit that it names a ref.
//
// One commit with all of them as parents would keep them too. But `git log --all
// --graph` would draw a column for each parent, while separate refs leave the graph as it was.
func (l *Ledger) saveHere(ctx context.Context, run Run, record git.RefUpdate) error {
	prefix := keptRefs + run.ID + "/"
	var existing git.Refs
	if record.Old != "" {
		var err error
		existing, err = l.repo.Refs(ctx, prefix)
		if err != nil {
			return err
		}
	}
	updates := []git.RefUpdate{record}
	wanted := run.commits()
	for _, commit := range wanted {
		if old := existing.Get(prefix + commit).ID; old != commit {
			updates = append(updates, git.RefUpdate{Name: prefix + commit, Old: old, New: commit})
		}
	}
	for _, ref := range existing {
		if _, found := slices.BinarySearch(wanted, path.Base(ref.Name)); !found {
			updates = append(updates, git.RefUpdate{Name: ref.Name, Old: ref.ID})
		}
	}
	if err := l.repo.UpdateRefs(ctx, run.Action, updates...); err != nil {
		return fmt.Errorf("write the trash record: %w", err)
	}
	return nil
}

// saveOnRemote pushes the record, and then updates this clone's mirror of it.
func (l *Ledger) saveOnRemote(ctx context.Context, run Run, record git.RefUpdate) error {
	remote, err := l.remote(ctx, run.Remote)
	if err != nil {
		return err
	}
	if err := remote.Push(ctx, record)[0]; err != nil {
		return fmt.Errorf("write the trash record %s: %w", record.Name, err)
	}
	if record.Old == "" {
		if err := confirmFetchable(ctx, remote, record); err != nil {
			return err
		}
	}
	record.Name = runRefs(run.Remote) + run.ID
	if err := l.repo.UpdateRefs(ctx, run.Action, record); err != nil {
		return fmt.Errorf("write the trash record: %w", err)
	}
	return nil
}

// confirmFetchable takes a new record back if a fetch from the remote would not bring it.
func confirmFetchable(ctx context.Context, remote *git.Remote, record git.RefUpdate) error {
	seen, err := remote.List(ctx, record.Name)
	if len(seen) > 0 {
		return nil
	}
	if err == nil {
		err = fmt.Errorf("%s hides refs/shepherd/, or pushes to another repository than it fetches from, "+
			"so undo would not find the record; check the server's hideRefs and the remote's push URL", remote.Name)
	}
	takeBackErr := remote.Push(ctx, git.RefUpdate{Name: record.Name, Old: record.New})[0]
	return errors.Join(err, takeBackErr)
}

// commits lists, sorted, the commits that a run must keep.
func (r Run) commits() []string {
	var commits []string
	for _, item := range r.Items {
		commits = append(commits, item.commits()...)
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

func (r Run) spec() (commitSpec, error) {
	if err := r.validate(r.ID); err != nil {
		return commitSpec{}, fmt.Errorf("write the trash record: %w", err)
	}
	content, err := format.Encode(r.record(), []byte(r.stored))
	if err != nil {
		return commitSpec{}, fmt.Errorf("write the trash record: %w", err)
	}
	if len(content) > maxRunSize {
		return commitSpec{}, fmt.Errorf("%d items are too many for one trash record; name some of them at a time",
			len(r.Items))
	}
	spec := commitSpec{message: r.Action + " " + r.ID, files: []file{{name: runFile, content: content}}}
	if r.Remote != "" {
		// On a remote, the one ref must keep everything, and may only move forwards.
		spec.parents = r.commits()
		if r.Commit != "" {
			spec.parents = slices.Insert(spec.parents, 0, r.Commit)
		}
	}
	for _, item := range r.Items {
		//safety:true the record keeps staged blobs
		if len(item.Blobs) == 0 {
			continue
		}
		for _, blob := range item.Blobs {
			spec.files = append(spec.files, file{name: "staged-" + strconv.Itoa(len(spec.files)), id: blob})
		}
	}
	return spec, nil
}

// PruneKept drops the refs that keep commits for a run that has no record any
// more. A release that does not know these refs leaves them when it expires a run.
func (l *Ledger) PruneKept(ctx context.Context) error {
	refs, err := l.repo.Refs(ctx, keptRefs, trashRefs)
	if err != nil {
		return err
	}
	var orphans []git.RefUpdate
	for _, ref := range refs.Under(keptRefs) {
		run := path.Base(path.Dir(ref.Name))
		if refs.Get(trashRefs+run).ID == "" {
			orphans = append(orphans, git.RefUpdate{Name: ref.Name, Old: ref.ID})
		}
	}
	return l.repo.UpdateRefs(ctx, "expire", orphans...)
}
