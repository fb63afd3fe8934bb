package provision

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// script is one of the user's commands. It gets no input.
type script struct {
	line, dir string
	env       []string
	// What it prints goes to output or, if that is nil, to the file log.
	output *os.File
	log    string
	// contained takes the terminal away from it, and ends whatever it leaves running.
	contained bool
	// patience, if set, replaces usualPatience.
	patience time.Duration
}

// usualPatience is how long a process gets to end by itself, and again after it is asked to.
const usualPatience = 2 * time.Second

func (s script) run(ctx context.Context) (err error) {
	output := s.output
	if output == nil {
		// A file, unlike a pipe, does not make us wait for a server that the command starts.
		output, err = os.OpenFile(s.log, os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		defer output.Close()
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", s.line)
	cmd.Dir = s.dir
	cmd.Env = slices.Concat(git.Environ(), s.env, []string{"PWD=" + s.dir})
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.WaitDelay = cmp.Or(s.patience, usualPatience)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if s.contained {
		endGroup := contain(ctx, cmd)
		defer endGroup()
	}
	err = cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("`%s` was stopped: %w", s.line, context.Cause(ctx))
	case s.output == nil:
		return fmt.Errorf("`%s` ended with %w%s", s.line, err, lastLine(output))
	}
	return fmt.Errorf("`%s` ended with %w", s.line, err)
}

// lastLine returns the last line of a log, in brackets.
func lastLine(log *os.File) string {
	const most = 200
	size, _ := log.Seek(0, io.SeekEnd)
	tail, _ := io.ReadAll(io.NewSectionReader(log, max(size-most, 0), most))
	text := strings.TrimSpace(string(tail))
	if text == "" {
		return ""
	}
	return " (" + text[strings.LastIndexAny(text, "\r\n")+1:] + ")"
}
