package queue

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// check runs shepherd.check on exactly the result. Work that the base has already is not checked again.
func (m *merge) check(ctx context.Context) error {
	commands := settings.MergeCheck.Value(m.config)
	if len(commands) == 0 || m.witness != "" {
		return nil
	}
	// A check may take minutes, which a file that is in the way would waste.
	if err := m.refuseFilesInTheWay(ctx); err != nil {
		return err
	}
	if err := m.checkOutResult(ctx); err != nil {
		return err
	}
	log, err := os.OpenFile(m.Manager.CheckLog(m.entry), os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	err = m.Manager.Provision.RunInTemporary(ctx, m.config, provision.Temporary{
		Dir:      m.checkout,
		Name:     "merge",
		Commands: commands,
		Variables: []string{
			insideVar + "=" + m.repo.CommonDir,
			"GIT_SHEPHERD_BRANCH=" + m.entry.Branch,
			"GIT_SHEPHERD_ONTO=" + m.base.onto,
		},
		Output:   log,
		Progress: m.Progress,
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	_ = m.Manager.NoteCheck(m.entry, err == nil) // It is only for list and why to show.
	//safety:false a failed check stops a merge
	if err != nil {
		return &Stop{
			Reason: CheckFailed,
			Detail: "the check failed on its merge with " + m.base.branch + ": " + err.Error(),
			Remedy: "mend that, and merge again; the whole output is in " + log.Name(),
			Output: endOf(log),
		}
	}
	return nil
}

// checkOutResult leaves the temporary worktree with the result's files, and no other.
func (m *merge) checkOutResult(ctx context.Context) error {
	m.Progress("checking out the result")
	var err error
	if m.checkout == "" {
		err = m.addCheckout(ctx, m.result)
	} else {
		// The commit was made here, by hooks that had borrowed files and may have left their own.
		err = m.repo.ScrubWorktree(ctx, m.checkout)
	}
	if err != nil {
		return err
	}
	if err := git.WidenWorktree(m.checkout); err != nil {
		return err
	}
	return m.repo.FillWorktree(ctx, m.checkout, m.result)
}

func endOf(log *os.File) string {
	const mostBytes = 16 << 10
	size, _ := log.Seek(0, io.SeekEnd)
	text, _ := io.ReadAll(io.NewSectionReader(log, max(size-mostBytes, 0), mostBytes))
	return lastLines(string(text))
}

func lastLines(text string) string {
	const mostLines = 30
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(len(lines)-mostLines, 0):], "\n")
}
