package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// OwnCall is set in the environment of every git that this package starts. The
// hooks use it to ignore our own pushes, and the process scan our own reads.
const OwnCall = "GIT_SHEPHERD_INTERNAL"

// locationVars aim git at one repository, worktree or index. A hook inherits
// them. GIT_CONFIG_PARAMETERS is left alone, so that `git -c` reaches us.
var locationVars = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION", "GIT_REPLACE_REF_BASE",
	"GIT_SHALLOW_FILE", "GIT_WORK_TREE",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS",
}

// Environ is the environment without the variables that would aim a child
// process at the repository or index that we were started for.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		//safety:false a hook's variables are dropped
		return slices.Contains(locationVars, name)
	})
}

func cleanEnv() []string { return append(Environ(), "LC_ALL=C", OwnCall+"=1") }

// Cmd is one git invocation.
type Cmd struct {
	dir      string
	global   []string
	args     []string
	env      []string
	stdin    []byte
	detached bool
}

// Git prepares a command that sees history as it is stored, and has no side
// effect: no replace refs, grafts, lazy fetches, hooks or optional locks.
func (r *Repo) Git(args ...string) *Cmd {
	c := r.Porcelain(args...)
	c.env = append(c.env, "GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE="+r.StateDir("no-grafts"),
		"GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=")
	return c.withoutHooks("reference-transaction", "post-index-change").
		Config("core.fsmonitor=false", "core.warnAmbiguousRefs=false")
}

// Porcelain prepares a command that behaves as if the user had typed it.
func (r *Repo) Porcelain(args ...string) *Cmd {
	return &Cmd{dir: r.Root, global: []string{"--git-dir=" + r.CommonDir}, args: args, env: r.environ()}
}

// In aims the command at the worktree in dir.
func (c *Cmd) In(dir string) *Cmd {
	// Naming .git stops git from finding an enclosing repository when it is gone.
	c.dir = dir
	return c.at(".git")
}

// at aims the command at another git folder.
func (c *Cmd) at(gitDir string) *Cmd {
	c.global[0] = "--git-dir=" + gitDir
	return c
}

// Config sets "key=value" settings for this command alone.
func (c *Cmd) Config(pairs ...string) *Cmd {
	for _, setting := range pairs {
		c.global = append(c.global, "-c", setting)
	}
	return c
}

// Env adds "NAME=value" variables.
func (c *Cmd) Env(vars ...string) *Cmd {
	c.env = append(c.env, vars...)
	return c
}

// Stdin sets the command's input.
func (c *Cmd) Stdin(data []byte) *Cmd {
	c.stdin = data
	return c
}

// stdinPaths sets the command's input to paths that each end in a NUL.
func (c *Cmd) stdinPaths(paths []string) *Cmd {
	var input bytes.Buffer
	for _, path := range paths {
		input.WriteString(path + "\x00")
	}
	return c.Stdin(input.Bytes())
}

// StdinLines sets the command's input to one line for each item.
func (c *Cmd) StdinLines(lines []string) *Cmd {
	if len(lines) == 0 {
		return c
	}
	return c.Stdin([]byte(strings.Join(lines, "\n") + "\n"))
}

// programs remembers where each value of PATH has git.
var programs sync.Map

func program() string {
	path := os.Getenv("PATH")
	if found, ok := programs.Load(path); ok {
		return found.(string)
	}
	found, err := exec.LookPath("git")
	if err != nil {
		return "git" // running it says why
	}
	programs.Store(path, found)
	return found
}

func (c *Cmd) build(ctx context.Context, stderr io.Writer) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program(), slices.Concat(c.global, c.args)...)
	cmd.Dir = c.dir
	cmd.Env = c.env
	cmd.Stderr = stderr
	if c.stdin != nil {
		cmd.Stdin = bytes.NewReader(c.stdin)
	}
	// On TERM git removes its lock files; on KILL it would leave them.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	if c.detached {
		detach(cmd)
	}
	return cmd
}

// Output runs the command. What it printed is returned even with an error.
func (c *Cmd) Output(ctx context.Context) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.build(ctx, &stderr)
	cmd.Stdout = &stdout
	err := cmd.Run()
	return stdout.Bytes(), c.failure(ctx, err, &stderr)
}

// Run runs the command for its effect.
func (c *Cmd) Run(ctx context.Context) error {
	_, err := c.Output(ctx)
	return err
}

// Line returns the command's output without the final newline.
func (c *Cmd) Line(ctx context.Context) (string, error) {
	out, err := c.Output(ctx)
	return strings.TrimSuffix(string(out), "\n"), err
}

// errStop ends a stream early without making it a failure.
var errStop = errors.New("stop reading")

// stream hands the command's output to read as it arrives.
func (c *Cmd) stream(ctx context.Context, read func(*bufio.Reader) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr bytes.Buffer
	cmd := c.build(running, &stderr)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return c.failure(ctx, err, &stderr)
	}
	readErr := read(bufio.NewReaderSize(stdout, 1<<16))
	if readErr == nil {
		return c.failure(ctx, cmd.Wait(), &stderr)
	}
	stop()
	stdout.Close()
	waitErr := cmd.Wait()
	switch {
	case errors.Is(readErr, errStop):
		return nil
	case stderr.Len() > 0 && waitErr != nil:
		return c.failure(ctx, waitErr, &stderr)
	}
	return fmt.Errorf("git %s: %w", c.args[0], readErr)
}

// outputUpTo is Output, but reads at most limit bytes, and reports whether there was more.
func (c *Cmd) outputUpTo(ctx context.Context, limit int) (out []byte, cut bool, err error) {
	err = c.stream(ctx, func(stream *bufio.Reader) (err error) {
		out, err = io.ReadAll(io.LimitReader(stream, int64(limit)+1))
		if len(out) <= limit {
			return err
		}
		out = out[:limit]
		cut = true
		return errStop
	})
	return out, cut, err
}

func (c *Cmd) failure(ctx context.Context, err error, stderr *bytes.Buffer) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failed := &Error{Command: c.args[0], ExitCode: -1, Stderr: stderr.String(), cause: err}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failed.ExitCode = exit.ExitCode()
	}
	return failed
}

// splitNUL splits output whose fields each end in a NUL.
func splitNUL(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
