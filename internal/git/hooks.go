package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// withoutHooks turns off every hook that is a file, and the hooks that the config
// names for the given events. core.hooksPath has no effect on the second kind.
func (c *Cmd) withoutHooks(events ...string) *Cmd {
	c.Config("core.hooksPath=" + os.DevNull)
	for _, event := range events {
		c.Config("hook." + event + ".enabled=false")
	}
	return c
}

// hookSwitches returns the settings that turn configured hooks off one by one.
// Only git 2.54 needs them: it has such hooks, but no switch for a whole event.
func (r *Repo) hookSwitches(ctx context.Context) []string {
	if running, _ := runningVersion(ctx); running != firstWithConfigHooks {
		return nil
	}
	config, _ := r.Config(ctx) // If it cannot be read, the command that follows says so.
	var switches []string
	for _, key := range config.Keys() {
		if hook, isEvent := strings.CutSuffix(key, ".event"); isEvent && strings.HasPrefix(key, "hook.") {
			switches = append(switches, hook+".enabled=false")
		}
	}
	return switches
}

// HasConfigHooks reports whether the git on PATH runs the hooks that its config names, beside those in files.
func HasConfigHooks(ctx context.Context) bool {
	running, err := runningVersion(ctx)
	return err == nil && !running.before(firstWithConfigHooks)
}

// HooksDir returns the folder in which git looks for hooks.
func (r *Repo) HooksDir(ctx context.Context, config *Config) (string, error) {
	if len(config.All("core.hooksPath")) == 0 {
		return files.RealPath(filepath.Join(r.CommonDir, "hooks")), nil
	}
	return r.Porcelain("rev-parse", "--path-format=absolute", "--git-path", "hooks").Line(ctx)
}

// userHook prepares `git hook run` in a worktree. The hook gets the user's own environment.
func (r *Repo) userHook(dir string, args ...string) *Cmd {
	hook := r.Porcelain(append([]string{"hook", "run", "--ignore-missing"}, args...)...).In(dir)
	hook.env = Environ()
	return hook
}
