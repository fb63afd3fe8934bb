package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// WorkDiff is the difference between a commit and someone's work. Close it.
type WorkDiff struct {
	repo *Repo
	// revisions has one commit if the work is the files of dir, as index lists them, and otherwise two.
	revisions []string
	dir       string
	index     string
	paths     []string
	discard   func()
}

// DiffCommits compares two commits. The paths are pathspecs from the top of the tree, and none means all.
func (r *Repo) DiffCommits(from, to string, paths []string) *WorkDiff {
	return &WorkDiff{repo: r, revisions: []string{from, to}, paths: paths, discard: func() {}}
}

// DiffWorktree compares a commit with a worktree's files, the untracked ones too. It leaves the index alone.
func (r *Repo) DiffWorktree(ctx context.Context, from string, w Worktree, paths []string) (*WorkDiff, error) {
	scratch, discard, err := r.Scratch()
	if err != nil {
		return nil, err
	}
	diff := &WorkDiff{repo: scratch, revisions: []string{from}, dir: w.Path, paths: paths, discard: discard}
	diff.index, err = scratch.copyIndex(w)
	if err == nil {
		err = diff.addUntracked(ctx)
	}
	if err != nil {
		discard()
		return nil, err
	}
	return diff, nil
}

// addUntracked lists the untracked files in the copy of the index, without reading them.
func (d *WorkDiff) addUntracked(ctx context.Context) error {
	add := d.repo.Git("add", "--intent-to-add", "--ignore-removal", "--ignore-errors", "--sparse", "--", ":/")
	err := add.onIndex(d.dir, d.index).Run(ctx)
	// Git exits with 1 after it has added all but such things as a repository that has no commit.
	if failed, ok := errors.AsType[*Error](err); ok && failed.ExitCode == 1 {
		return nil
	}
	return err
}

// Close removes the diff's temporary files.
func (d *WorkDiff) Close() { d.discard() }

func (d *WorkDiff) command(prepare func(...string) *Cmd, flags ...string) *Cmd {
	cmd := prepare(slices.Concat([]string{"diff"}, flags, d.revisions, []string{"--"}, d.paths)...)
	if d.index != "" {
		cmd.onIndex(d.dir, d.index)
	}
	return cmd
}

// plainDiff overrides the settings that would change what a program reads.
var plainDiff = []string{"--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames"}

// FileChange is one file of a diff.
type FileChange struct {
	Path string
	// OldPath is set for a file that was renamed.
	OldPath string
	LineCount
	Binary bool
}

// Files lists the files that differ.
func (d *WorkDiff) Files(ctx context.Context) ([]FileChange, error) {
	out, err := d.command(d.repo.Git, append([]string{"--numstat", "-z"}, plainDiff...)...).Output(ctx)
	if err != nil {
		return nil, err
	}
	// A record is "ADDED\tREMOVED\tPATH". That of a rename has no path, and is followed by the old and the new.
	var changes []FileChange
	for records := splitNUL(out); len(records) > 0; records = records[1:] {
		fields := strings.SplitN(records[0], "\t", 3)
		if len(fields) < 3 || (fields[2] == "" && len(records) < 3) {
			return nil, fmt.Errorf("git diff: unexpected record %q", records[0])
		}
		change := FileChange{Path: fields[2], Binary: fields[0] == "-"}
		change.Added, _ = strconv.Atoi(fields[0])
		change.Removed, _ = strconv.Atoi(fields[1])
		if change.Path == "" {
			change.OldPath = records[1]
			change.Path = records[2]
			records = records[2:]
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// Patch returns the diff as text. It is cut at the last whole line within limit bytes, and reports whether it was.
func (d *WorkDiff) Patch(ctx context.Context, limit int) (patch []byte, cut bool, err error) {
	cmd := d.command(d.repo.Git, append([]string{"--src-prefix=a/", "--dst-prefix=b/"}, plainDiff...)...)
	patch, cut, err = cmd.Config("core.quotePath=false", "core.bigFileThreshold=16m").outputUpTo(ctx, limit)
	if cut {
		patch = patch[:bytes.LastIndexByte(patch, '\n')+1]
	}
	return patch, cut, err
}

// Show runs `git diff` as the user would, so their pager, colours and diff tools apply if out is a terminal.
func (d *WorkDiff) Show(ctx context.Context, out *os.File, stat bool) error {
	var flags []string
	if stat {
		flags = []string{"--stat"}
	}
	show := d.command(d.repo.Porcelain, flags...).inUsersLocale()

	// An interrupt reaches the pager from the terminal, and the pager decides what it means.
	cmd := show.build(context.WithoutCancel(ctx), os.Stderr)
	cmd.Stdin = os.Stdin
	cmd.Stdout = out
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, _ := exit.Sys().(syscall.WaitStatus)
		if status.Signaled() && (status.Signal() == syscall.SIGPIPE || status.Signal() == syscall.SIGINT) {
			return nil // The reader had seen enough.
		}
		return fmt.Errorf("git diff ended with %w", err)
	}
	return err
}

// Message is a commit as its author described it.
type Message struct {
	ID      string
	Parents []string
	Author  string
	Email   string
	Subject string
	Body    string
}

// Messages returns the commits that revisions select ("^" excludes), oldest first.
func (r *Repo) Messages(ctx context.Context, revisions ...string) ([]Message, error) {
	const fieldCount = 6
	const format = "--format=%H%x00%P%x00%an%x00%ae%x00%s%x00%b%x00"
	cmd := r.Git("rev-list", "--reverse", "--topo-order", "--no-commit-header", "--encoding=UTF-8", format, "--stdin")
	out, err := cmd.StdinLines(revisions).Output(ctx)
	if err != nil {
		return nil, err
	}
	var messages []Message
	for fields := range slices.Chunk(strings.Split(string(out), "\x00"), fieldCount) {
		if len(fields) == fieldCount {
			messages = append(messages, Message{
				ID:      strings.TrimSpace(fields[0]),
				Parents: strings.Fields(fields[1]),
				Author:  fields[2],
				Email:   fields[3],
				Subject: fields[4],
				Body:    strings.TrimSpace(fields[5]),
			})
		}
	}
	return messages, nil
}

// ForkPoint returns where tip left the bases: its best common ancestor with any of them, or "".
func (r *Repo) ForkPoint(ctx context.Context, tip string, bases ...string) (string, error) {
	id, err := r.Git(append([]string{"merge-base", tip}, bases...)...).Line(ctx)
	if SaidNo(err) {
		return "", nil
	}
	return id, err
}
