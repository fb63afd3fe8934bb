package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// CheckCommand refuses a command that is not on PATH, before a session is made for it.
func CheckCommand(argv []string) error {
	if len(argv) == 0 || strings.ContainsRune(argv[0], os.PathSeparator) {
		return nil // a relative path is looked for in the worktree
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return fmt.Errorf("the command %q is not on PATH; check its name", argv[0])
	}
	return nil
}

// ErrNotRun marks a command that never began.
var ErrNotRun = errors.New("cannot run the command")

// Run runs a command in a session's worktree as its holder, on this process's terminal, and returns its
// exit code. A clean exit releases the session, unless the command is an agent that has only talked so far:
// then the grace keeps the session, for the conversation to go on in.
func (m *Manager) Run(
	ctx context.Context, entry sweep.Entry, argv []string, isAgent bool,
) (code int, released bool, err error) {
	// From here on a signal is the command's business.
	ctx = context.WithoutCancel(ctx)
	code, err = m.run(entry, argv, func(pid int) {
		// This process holds the lease so far. The command must, in case this one is killed.
		if holder, err := HolderOf(pid); err == nil {
			_ = m.setHolder(ctx, entry.Session.ID, holder) // the lease is live either way
		}
	})
	if err != nil {
		return 0, false, err
	}
	if code != 0 {
		// The grace starts at the failure, however long the command had run.
		_, err := m.Ledger.Renew(ctx, entry.Session.ID)
		return code, false, err
	}
	found, err := m.Find(ctx, entry.Session.ID)
	if err != nil {
		return 0, false, err
	}
	if isAgent && found[0].Tip == found[0].Session.Start {
		_, err := m.Ledger.Renew(ctx, entry.Session.ID)
		return 0, false, err
	}
	_, err = m.Release(ctx, found[0], false)
	return 0, err == nil, err
}

// Exec is Run, but leaves the lease as it is.
func (m *Manager) Exec(entry sweep.Entry, argv []string) (int, error) {
	return m.run(entry, argv, func(int) {})
}

func (m *Manager) run(entry sweep.Entry, argv []string, started func(pid int)) (int, error) {
	env, err := m.Provision.Env(entry)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrNotRun, err)
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, passedSignals...)
	defer signal.Stop(signals)

	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = entry.Worktree
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.Env = slices.Concat(git.Environ(), env, []string{"PWD=" + entry.Worktree})
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("%w: %w; check its name", ErrNotRun, err)
	}
	done := make(chan struct{})
	go func() {
		for {
			select {
			case sig := <-signals:
				if !sentByTerminal(sig) {
					_ = cmd.Process.Signal(sig) // it may just have ended
				}
			case <-done:
				return
			}
		}
	}()
	started(cmd.Process.Pid)
	_ = cmd.Wait() // the state below says how it ended
	close(done)
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
