package provision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// CodeTeardown holds a session whose shepherd.teardown failed.
const CodeTeardown sweep.Code = "teardown-failed"

const teardownKey, timeoutKey = "shepherd.teardown", "shepherd.teardownTimeout"

// removable reports that an entry has a worktree of its own on disk.
func (p *Provisioner) removable(e sweep.Entry) bool {
	return e.Session != nil && !e.Session.Foreign && e.Worktree != "" && e.Worktree != p.repo.Root && files.Exists(e.Worktree)
}

func (p *Provisioner) teardownHolds(ctx context.Context, e sweep.Entry) []sweep.Hold {
	if !p.removable(e) {
		return nil
	}
	s, err := p.read(e.Session.ID)
	if err != nil {
		return []sweep.Hold{{Code: sweep.CodeUnreadable, Detail: err.Error(), Remedy: "mend that, and run it again"}}
	}
	if s.TeardownFailure == "" {
		return nil
	}
	if config, err := p.repo.Config(ctx); err == nil && strings.Join(commandsIn(config, teardownKey), "\n") != s.FailedTeardown {
		return nil // the user has changed the command, so the sweep tries again
	}
	return []sweep.Hold{{Code: CodeTeardown, Detail: "teardown failed: " + s.TeardownFailure, Remedy: teardownRemedy(e.Session.ID)}}
}

func teardownRemedy(id string) string {
	return fmt.Sprintf("mend that and run `git shepherd teardown %s`, or go without it: `git -c shepherd.teardown= shepherd reap %[1]s`", id)
}

func (p *Provisioner) beforeRemove(ctx context.Context, e sweep.Entry) error {
	if !p.removable(e) {
		return nil
	}
	// A second `dropdb` would fail, and hold the session for ever.
	if s, err := p.read(e.Session.ID); err != nil || s.TornDownAt != "" && (s.TornDownAt == e.Tip || e.Tip == "") {
		return err
	}
	return p.tearDown(ctx, e, true)
}

// TearDown runs shepherd.teardown in a session's worktree. A failure holds the session.
func (p *Provisioner) TearDown(ctx context.Context, e sweep.Entry) error {
	return p.tearDown(ctx, e, false)
}

func (p *Provisioner) tearDown(ctx context.Context, e sweep.Entry, removing bool) error {
	config, err := p.repo.Config(ctx)
	commands := commandsIn(config, teardownKey)
	if err != nil || len(commands) == 0 || !p.removable(e) {
		return err
	}
	limit := cmp.Or(config.Get(timeoutKey), "2m")
	timeout, err := sweep.ParseDuration(limit)
	if err != nil {
		return fmt.Errorf("%s: %w", timeoutKey, err)
	}
	limited, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it ran longer than %s (%s)", timeoutKey, limit))
	defer cancel()
	failure := p.runTeardown(limited, e, commands, removing)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	_, err = p.change(e.Session.ID, func(s *state) error {
		if s.TeardownFailure, s.FailedTeardown, s.TornDownAt = "", "", e.Tip; failure != nil {
			s.TeardownFailure, s.FailedTeardown, s.TornDownAt = failure.Error(), strings.Join(commands, "\n"), ""
		}
		return nil
	})
	if failure != nil {
		return fmt.Errorf("teardown failed: %w; %s", failure, teardownRemedy(e.Session.ID))
	}
	return err
}

func (p *Provisioner) runTeardown(ctx context.Context, e sweep.Entry, commands []string, removing bool) error {
	s, err := p.read(e.Session.ID)
	if err != nil {
		return err
	}
	before, err := p.repo.Untracked(ctx, e.Worktree)
	if err = errors.Join(err, os.MkdirAll(p.ledger.LocalDir(e.Session.ID), 0o700)); err != nil {
		return err
	}
	for i := 0; i < len(commands) && err == nil; i++ {
		err = script{line: commands[i], dir: e.Worktree, env: p.variables(e, s), log: p.path(e.Session.ID, "teardown.log"), contained: true}.run(ctx)
	}
	if !removing {
		return err // others may be at work there, and their new files look like teardown's
	}
	return errors.Join(err, p.putAway(context.WithoutCancel(ctx), e, setOf(before)))
}

// putAway moves the untracked files that teardown made, which would hold the
// worktree, to the session's private folder. That goes to the trash with it.
func (p *Provisioner) putAway(ctx context.Context, e sweep.Entry, before map[string]bool) error {
	names, err := p.repo.Untracked(ctx, e.Worktree)
	names = slices.DeleteFunc(names, func(name string) bool { return before[name] || strings.HasSuffix(name, "/") })
	if err != nil || len(names) == 0 {
		return err
	}
	var into folder
	if into.root, err = os.MkdirTemp(p.ledger.LocalDir(e.Session.ID), "teardown-files-"); err != nil {
		return err
	}
	p.Say("Moving what appeared during the teardown of session %s (%s) to %s.", e.Session.ID, display.Few(names, 3), into.root)
	for i := 0; i < len(names) && err == nil; i++ {
		if err = into.receive(e.Worktree, names[i]); err == nil {
			err = os.Remove(filepath.Join(e.Worktree, names[i]))
		}
	}
	return err
}
