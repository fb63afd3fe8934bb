package herdr

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"time"
)

// Runner runs herdr's command line somewhere.
type Runner interface {
	// Run runs herdr with exactly these arguments, and stops it when ctx
	// ends. An exit status other than zero is an Output, not an error.
	Run(ctx context.Context, args []string) (Output, error)
}

// Output is what one run of herdr left.
type Output struct {
	Stdout, Stderr []byte
	ExitCode       int
}

// dirChecker is a Runner that can look at the folders where herdr runs.
type dirChecker interface {
	checkDir(ctx context.Context, path string) error
}

// Local runs herdr on this machine.
type Local struct {
	// Path is the executable. Empty means the herdr on PATH.
	Path string
	// Socket, if set, picks the server in place of the environment.
	Socket string
	// Env is herdr's environment. Nil means this process's.
	Env []string
}

// Run implements [Runner].
func (l Local) Run(ctx context.Context, args []string) (Output, error) {
	var stdout, stderr cappedBuffer
	cmd := l.command(ctx, args)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // a child of a killed herdr may keep the pipes open
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return Output{}, ctx.Err()
	case stdout.full || stderr.full:
		return Output{}, errorf(ErrBadReply, "herdr printed more than %d MiB", maxOutput>>20)
	case err != nil && !errors.As(err, &exit):
		return Output{}, launchError(err)
	}
	return Output{Stdout: stdout.kept.Bytes(), Stderr: stderr.kept.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}, nil
}

func (l Local) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(l.Path, "herdr"), args...)
	cmd.Env = l.Env
	if l.Socket != "" {
		cmd.Env = append(cmd.Environ(), "HERDR_SOCKET_PATH="+l.Socket)
	}
	return cmd
}

func (Local) checkDir(_ context.Context, path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return errorf(ErrInvalid, "%q is not a folder", path)
	}
	return nil
}

func launchError(err error) error {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return errorf(ErrNotInstalled, "herdr was not found; install herdr %s or later and put it on PATH", minVersion)
	}
	return errorf(ErrFailed, "run herdr: %v", err)
}

const maxOutput = 32 << 20

// cappedBuffer keeps a runaway program from filling memory.
type cappedBuffer struct {
	kept bytes.Buffer
	full bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.kept.Len()+len(p) > maxOutput {
		b.full = true
		return 0, bytes.ErrTooLarge
	}
	return b.kept.Write(p)
}
