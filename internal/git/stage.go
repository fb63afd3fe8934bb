package git

import (
	"bytes"
	"context"
	"fmt"
	"slices"
)

// These commands serve a caller that changes a worktree's files itself.

// TreeChange is a path that differs between two commits. A mode of 0 means that the path is absent.
type TreeChange struct {
	Path             string
	OldMode, NewMode uint32
	OldID, NewID     string
}

// TreeChanges compares two commits of the repository that is checked out in dir, which may be a submodule.
func (r *Repo) TreeChanges(ctx context.Context, dir, from, to string) ([]TreeChange, error) {
	out, err := r.Git("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none",
		from, to, "--").In(dir).Output(ctx)
	if err != nil {
		return nil, err
	}
	var changes []TreeChange
	for record := range slices.Chunk(splitNUL(out), 2) {
		raw, ok := parseRawChange([]byte(record[0] + "\x00"))
		if !ok || len(record) < 2 {
			return nil, fmt.Errorf("git diff-tree: unexpected record %q", record)
		}
		changes = append(changes, TreeChange{
			Path:    record[1],
			OldMode: raw.OldMode,
			NewMode: raw.NewMode,
			OldID:   string(raw.OldID),
			NewID:   string(raw.NewID),
		})
	}
	return changes, nil
}

// CheckOutChanges takes an index file from one commit to another, and writes the files that
// change into an empty folder, as a checkout would write them: through filters, and sparsely.
func (r *Repo) CheckOutChanges(ctx context.Context, gitDir, index, into, from, to string) error {
	cmd := r.Porcelain("read-tree", "-m", "-u", "--no-recurse-submodules", from, to).at(gitDir)
	cmd.dir = into
	cmd.Env("GIT_WORK_TREE="+into, "GIT_INDEX_FILE="+index)
	cmd.withoutHooks("post-index-change").Config("core.fsmonitor=false")
	var stderr bytes.Buffer
	err := cmd.failure(ctx, cmd.build(ctx, &stderr).Run(), &stderr)
	// Git only complains of a filter that is not required, and writes the file unfiltered.
	complaint := &Error{Command: "read-tree", Stderr: stderr.String()}
	if err == nil && complaint.Is(errFilterFailed) {
		return complaint
	}
	return err
}

// CheckedOutForm returns a blob as a checkout in dir would write it at path.
func (r *Repo) CheckedOutForm(ctx context.Context, dir, path, blob string) ([]byte, error) {
	return r.Porcelain("cat-file", "--filters", "--path="+path, blob).In(dir).Output(ctx)
}

// CheckOutCopies writes files of the index in dir into another folder, as a checkout would write them.
func (r *Repo) CheckOutCopies(ctx context.Context, dir, into string, paths []string) error {
	cmd := r.Porcelain("checkout-index", "--ignore-skip-worktree-bits", "--prefix="+into+"/", "-z", "--stdin")
	return cmd.In(dir).stdinPaths(paths).Run(ctx)
}

// CarryIndexForward takes the index in dir from one commit to another, and touches no file.
// An index with staged changes to the same paths stays as it is.
func (r *Repo) CarryIndexForward(ctx context.Context, dir, from, to string) {
	_ = r.Git("read-tree", "-m", "-i", from, to).In(dir).Run(ctx)
}

// RefreshIndex has the index note which files are unchanged, so that the next status need not read them.
func (r *Repo) RefreshIndex(ctx context.Context, dir string) {
	_ = r.Git("update-index", "-q", "--refresh").In(dir).Run(ctx) // It changes only speed.
}

// ResolveIn is Resolve for the repository that is checked out in dir.
func (r *Repo) ResolveIn(ctx context.Context, dir, revision string) (string, error) {
	id, err := r.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}").In(dir).Line(ctx)
	if failedSilently(err) {
		return "", nil
	}
	return id, err
}

// MoveRefIn moves a ref of the repository that is checked out in dir, if that ref is still at from.
// Moving HEAD detaches it. No signal from the terminal reaches this git, so it leaves no lock behind.
func (r *Repo) MoveRefIn(ctx context.Context, dir, ref, from, to, message string) error {
	cmd := r.Git("update-ref", "--no-deref", "-m", message, ref, to, from).In(dir).
		Config("core.filesRefLockTimeout=1000").Config(r.hookSwitches(ctx)...)
	cmd.detached = true
	return cmd.Run(context.WithoutCancel(ctx))
}

// FetchSubmoduleCommit gets a commit that the submodule in dir lacks, as `git submodule update` would.
func (r *Repo) FetchSubmoduleCommit(ctx context.Context, dir, commit string) error {
	fetch := func(args ...string) error {
		args = append([]string{"fetch", "--quiet", "--no-recurse-submodules"}, args...)
		return r.Porcelain(args...).Env("GIT_PROTOCOL_FROM_USER=0").In(dir).Run(ctx)
	}
	if err := fetch(); err != nil {
		return err
	}
	if id, err := r.ResolveIn(ctx, dir, commit); id != "" || err != nil {
		return err
	}
	return fetch("origin", commit)
}
