// Package provision makes a new worktree fit to work in, with the included
// files, a port and the user's set-up, and takes that down before it is removed.
package provision

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// The variables that a command in a session gets.
const (
	SessionVar = "GIT_SHEPHERD_SESSION"
	PortVar    = "GIT_SHEPHERD_PORT"
	RootVar    = "GIT_SHEPHERD_ROOT"
)

// Provisioner sets up and tears down one repository's worktrees.
type Provisioner struct {
	// Output takes what set-up commands print. If it is nil, they print to a log in the session's folder.
	Output *os.File
	// Say tells the user of each step.
	Say func(format string, args ...any)
	// MoreEnv, if set, adds to a session's variables.
	MoreEnv func(id string) []string
	// Hook limits teardowns while a hook runs, and is otherwise nil.
	Hook *HookLimits

	repo   *git.Repo
	ledger *ledger.Ledger
}

// New returns a Provisioner that prints to standard error. It reads nothing until it is needed.
func New(repo *git.Repo, book *ledger.Ledger) *Provisioner {
	p := &Provisioner{repo: repo, ledger: book, Output: os.Stderr}
	p.Say = func(format string, args ...any) { fmt.Fprintln(os.Stderr, display.Safe(fmt.Sprintf(format, args...))) }
	return p
}

// SweepRule returns the rule by which a sweep runs the teardown, and knows the included files.
func (p *Provisioner) SweepRule() sweep.Rule { return sweepRule{provisioner: p} }

// Env returns a session's variables as NAME=value, for a command that is to work in it.
func (p *Provisioner) Env(entry sweep.Entry) ([]string, error) {
	s, err := p.change(entry.Session.ID, func(s *state) (err error) {
		s.TornDownAt = "" // the command may start things again
		if s.Port == 0 {
			s.Port, err = p.freePort(entry.Session.ID)
		}
		return err
	})
	return p.variables(entry, s), err
}

func (p *Provisioner) variables(entry sweep.Entry, s state) []string {
	port := ""
	if s.Port != 0 {
		port = fmt.Sprint(s.Port)
	}
	variables := []string{SessionVar + "=" + entry.Session.ID, PortVar + "=" + port, RootVar + "=" + p.repo.Root}
	if p.MoreEnv != nil {
		variables = append(variables, p.MoreEnv(entry.Session.ID)...)
	}
	return variables
}

// Port returns a session's port, or 0 if it has never needed one.
func (p *Provisioner) Port(id string) int {
	s, _ := p.read(id)
	return s.Port
}

// SetUp copies the included files that a session's worktree lacks, and runs
// shepherd.setup there. Unready remembers a failure.
func (p *Provisioner) SetUp(ctx context.Context, entry sweep.Entry) error {
	id := entry.Session.ID
	if err := p.setUp(ctx, entry); err != nil {
		return errors.Join(setupError(id, err.Error()), p.noteSetupFailure(id, err.Error()))
	}
	return p.noteSetupFailure(id, "")
}

func (p *Provisioner) noteSetupFailure(id, failure string) error {
	_, err := p.change(id, func(s *state) error {
		s.SetupFailure = failure
		return nil
	})
	return err
}

func (p *Provisioner) setUp(ctx context.Context, entry sweep.Entry) error {
	env, err := p.Env(entry)
	if err != nil {
		return err
	}
	config, err := p.repo.Config(ctx)
	if err != nil {
		return err
	}
	from, err := p.findIncluded(ctx, config)
	if err != nil {
		return err
	}
	if from.home == entry.Worktree {
		from = included{} // The session works in the home checkout itself.
	}
	commands := settings.Setup.Value(config)
	// The note outlasts a kill. With nothing to do it is left out, since each write waits for the disk.
	if len(from.files) > 0 || len(commands) > 0 {
		if err := p.noteSetupFailure(entry.Session.ID, "it was cut short"); err != nil {
			return err
		}
	}
	if err := p.copyIncluded(ctx, from, entry.Worktree); err != nil {
		return err
	}
	for _, line := range commands {
		p.Say("Setting up: %s", line)
		step := script{
			line:   line,
			dir:    entry.Worktree,
			env:    env,
			output: p.Output,
			log:    p.path(entry.Session.ID, "setup.log"),
		}
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	// The set-up commands may have supplied what was missing, so this comes last.
	for _, difference := range p.differences(ctx, config, from, entry.Worktree) {
		p.Say("%s", difference)
	}
	return nil
}

// Unready returns why a session's last set-up failed, or nil.
func (p *Provisioner) Unready(id string) error {
	if s, _ := p.read(id); s.SetupFailure != "" {
		return setupError(id, s.SetupFailure)
	}
	return nil
}

func setupError(id, cause string) error {
	return fmt.Errorf("the set-up of session %s failed: %s; "+
		"the session is kept, so mend that and run `git shepherd setup %[1]s`", id, cause)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
