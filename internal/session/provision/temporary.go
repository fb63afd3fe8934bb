package provision

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// Temporary is a worktree that is no session's, and lasts only for some commands.
type Temporary struct {
	Dir string
	// Name stands for a session's ID. No two temporary worktrees of one name may run at once.
	Name      string
	Commands  []string
	Variables []string
	// Output takes all that the commands print.
	Output   *os.File
	Progress func(stage string)
}

// RunInTemporary sets a worktree up as a new session's, runs the commands there until one
// fails, and tears it down.
func (p *Provisioner) RunInTemporary(ctx context.Context, config *git.Config, t Temporary) error {
	port, err := p.freePort(t.Name)
	if err != nil {
		return err
	}
	own := []string{SessionVar + "=" + t.Name, fmt.Sprint(PortVar, "=", port), RootVar + "=" + p.repo.Root}
	env := slices.Concat(t.Variables, own)
	run := func(ctx context.Context, stage string, lines []string, contained bool) error {
		for _, line := range lines {
			t.Progress(stage + ": " + line)
			step := script{line: line, dir: t.Dir, env: env, output: t.Output, contained: contained}
			if err := step.run(ctx); err != nil {
				return err
			}
		}
		return nil
	}

	quiet := *p
	quiet.Say = func(string, ...any) {}
	from, err := quiet.findIncluded(ctx, config)
	if err != nil {
		return err
	}
	if err := quiet.copyIncluded(ctx, from, t.Dir); err != nil {
		return err
	}
	defer func() {
		if err := run(context.WithoutCancel(ctx), "tearing down", settings.Teardown.Value(config), true); err != nil {
			p.Say("The teardown after the check failed: %v", err)
		}
	}()
	// A set-up may start a server for the commands to use, so what it leaves running is not ended.
	if err := run(ctx, "setting up", settings.Setup.Value(config), false); err != nil {
		return fmt.Errorf("its set-up %w", err)
	}
	return run(ctx, "checking", t.Commands, true)
}
