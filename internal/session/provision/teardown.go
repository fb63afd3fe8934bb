package provision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// HookLimits keeps all the teardowns of one sweep inside a hook's time.
type HookLimits struct {
	// BeginBy is the last moment at which a teardown begins.
	BeginBy time.Time
	// EndBy is when a teardown that still runs is stopped.
	EndBy time.Time
	// Patience is how long a teardown's processes get at each step of ending them.
	Patience time.Duration
}

var errOutlastedHook = errors.New("its teardown takes longer than a hook may")

// removable reports that an entry has a worktree of its own on disk.
func (p *Provisioner) removable(e sweep.Entry) bool {
	if e.Session == nil || e.Session.Foreign {
		return false
	}
	return e.Worktree != "" && e.Worktree != p.repo.Root && files.Exists(e.Worktree)
}

func (p *Provisioner) teardownHolds(ctx context.Context, e sweep.Entry) []sweep.Hold {
	if !p.removable(e) {
		return nil
	}
	s, err := p.read(e.Session.ID)
	if err != nil {
		return []sweep.Hold{{Code: sweep.CodeUnreadable, Detail: err.Error(), Remedy: "mend that, and run it again"}}
	}
	if s.TeardownFailure != "" && p.teardownStillIs(ctx, s.FailedTeardown) {
		detail := "teardown failed: " + s.TeardownFailure
		return []sweep.Hold{{Code: sweep.CodeTeardown, Detail: detail, Remedy: teardownRemedy(e.Session.ID)}}
	}
	if p.Hook != nil && s.SlowTeardown != "" && p.teardownStillIs(ctx, s.SlowTeardown) {
		return []sweep.Hold{{Code: sweep.CodeTeardown, Detail: errOutlastedHook.Error(), Remedy: "`git shepherd reap`"}}
	}
	return nil
}

// teardownStillIs reports that the user has not changed the commands, which would be a reason to try again.
func (p *Provisioner) teardownStillIs(ctx context.Context, commands string) bool {
	config, err := p.repo.Config(ctx)
	return err != nil || strings.Join(settings.Teardown.Value(config), "\n") == commands
}

func teardownRemedy(id string) string {
	return fmt.Sprintf("mend that and run `git shepherd teardown %s`, "+
		"or go without it: `git -c shepherd.teardown= shepherd reap %[1]s`", id)
}

func (p *Provisioner) beforeRemove(ctx context.Context, e sweep.Entry) error {
	if !p.removable(e) {
		return nil
	}
	s, err := p.read(e.Session.ID)
	if err != nil {
		return err
	}
	// A second `dropdb` would fail, and hold the session for ever.
	if s.TornDownAt != "" && (s.TornDownAt == e.Tip || e.Tip == "") {
		return nil
	}
	return p.tearDown(ctx, e, true)
}

// TearDown runs shepherd.teardown in a session's worktree. A failure holds the session.
func (p *Provisioner) TearDown(ctx context.Context, e sweep.Entry) error {
	return p.tearDown(ctx, e, false)
}

func (p *Provisioner) tearDown(ctx context.Context, e sweep.Entry, removing bool) error {
	config, err := p.repo.Config(ctx)
	if err != nil {
		return err
	}
	commands := settings.Teardown.Value(config)
	if len(commands) == 0 || !p.removable(e) {
		return nil
	}
	limited, cancel, err := p.limitTeardown(ctx, config)
	if err != nil {
		return err
	}
	defer cancel()
	failure := p.runTeardown(limited, e, commands, removing)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	_, err = p.change(e.Session.ID, func(s *state) error {
		s.noteTeardown(strings.Join(commands, "\n"), e.Tip, failure)
		return nil
	})
	switch {
	case errors.Is(failure, errOutlastedHook):
		return fmt.Errorf("%w, and was stopped; run `git shepherd reap`", errOutlastedHook)
	case failure != nil:
		return fmt.Errorf("teardown failed: %w; %s", failure, teardownRemedy(e.Session.ID))
	}
	return err
}

// limitTeardown returns the context in which one teardown runs.
func (p *Provisioner) limitTeardown(ctx context.Context, config *git.Config) (context.Context, func(), error) {
	timeout, err := settings.TeardownTimeout.Read(config)
	if err != nil {
		return nil, nil, err
	}
	if p.Hook != nil && time.Now().After(p.Hook.BeginBy) {
		return nil, nil, errors.New("the hook had no time left for its teardown; run `git shepherd reap`")
	}
	cause := fmt.Errorf("it ran longer than %s (%s)", settings.TeardownTimeout.Key, timeout)
	if p.Hook != nil && time.Until(p.Hook.EndBy) < timeout {
		timeout = time.Until(p.Hook.EndBy)
		cause = errOutlastedHook
	}
	limited, cancel := context.WithTimeoutCause(ctx, timeout, cause)
	return limited, cancel, nil
}

// noteTeardown records how a teardown at a tip ended.
func (s *state) noteTeardown(commands, tip string, failure error) {
	s.TornDownAt = ""
	s.SlowTeardown = ""
	s.TeardownFailure = ""
	s.FailedTeardown = ""
	switch {
	case failure == nil:
		s.TornDownAt = tip
	case errors.Is(failure, errOutlastedHook):
		s.SlowTeardown = commands
	default:
		s.TeardownFailure = failure.Error()
		s.FailedTeardown = commands
	}
}

func (p *Provisioner) runTeardown(ctx context.Context, e sweep.Entry, commands []string, removing bool) error {
	s, err := p.read(e.Session.ID)
	if err != nil {
		return err
	}
	before, err := p.repo.Untracked(ctx, e.Worktree)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(p.ledger.LocalDir(e.Session.ID), 0o700); err != nil {
		return err
	}
	step := script{dir: e.Worktree, env: p.variables(e, s), log: p.path(e.Session.ID, "teardown.log"), contained: true}
	if p.Hook != nil {
		step.patience = min(p.Hook.Patience, usualPatience)
	}
	for _, line := range commands {
		step.line = line
		err = step.run(ctx)
		if err != nil {
			break
		}
	}
	if !removing {
		return err // others may be at work there, and their new files look like teardown's
	}
	return errors.Join(err, p.moveNewFiles(context.WithoutCancel(ctx), e, setOf(before)))
}

// moveNewFiles moves the untracked files that teardown made, which would hold the
// worktree, to the session's private folder. That goes to the trash with it.
func (p *Provisioner) moveNewFiles(ctx context.Context, e sweep.Entry, before map[string]bool) error {
	names, err := p.repo.Untracked(ctx, e.Worktree)
	names = slices.DeleteFunc(names, func(name string) bool { return before[name] || isRepository(name) })
	if err != nil || len(names) == 0 {
		return err
	}
	root, err := os.MkdirTemp(p.ledger.LocalDir(e.Session.ID), "teardown-files-")
	if err != nil {
		return err
	}
	p.Say("Moving what appeared during the teardown of session %s (%s) to %s.",
		e.Session.ID, display.Few(names, 3), root)
	into := folder{root: root}
	for _, name := range names {
		if err := into.receive(e.Worktree, name); err != nil {
			return err
		}
		if err := os.Remove(filepath.Join(e.Worktree, name)); err != nil {
			return err
		}
	}
	return nil
}
