package tmuxpanes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// command is one of tmux's commands, with its arguments.
type command = []string

// run runs commands as one call. tmux runs them in order, and stops at the first that fails.
func (s *Server) run(ctx context.Context, stdin string, commands ...command) (string, error) {
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	call := exec.CommandContext(limited, "tmux", s.arguments(commands)...)
	// A server that this call starts keeps its folder and environment.
	call.Dir = string(os.PathSeparator)
	call.Env = s.env
	call.Stdin = strings.NewReader(stdin)
	call.Stdout = &stdout
	call.Stderr = &stderr
	// The client hands its pipes to the server, which keeps them open if it hangs.
	call.WaitDelay = time.Second

	err := call.Run()
	switch {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", failure{text: fmt.Sprintf("tmux did not answer within %s", s.timeout), meaning: pane.ErrNoAnswer}
	case errors.Is(err, exec.ErrNotFound):
		return "", errNotInstalled
	}
	return "", explain(strings.TrimSpace(stderr.String()), err)
}

func (s *Server) arguments(commands []command) []string {
	// Without -u, a caller whose locale is not UTF-8 gets "_" for each other character.
	arguments := []string{"-u", "-S", s.address.Socket}
	for i, words := range commands {
		if i > 0 {
			arguments = append(arguments, ";")
		}
		for _, word := range words {
			// A final semicolon would end the command.
			if rest, ends := strings.CutSuffix(word, ";"); ends {
				word = rest + `\;`
			}
			arguments = append(arguments, word)
		}
	}
	return arguments
}

// failure is an error in tmux's own words, which matches one of package pane.
type failure struct {
	text    string
	meaning error
}

func (f failure) Error() string { return f.text }
func (f failure) Unwrap() error { return f.meaning }

var errNotInstalled = failure{
	text:    "tmux was not found; install tmux " + minVersion + " or later and put it on PATH",
	meaning: pane.ErrNotInstalled,
}

// The failures that opening a pane rides out.
var (
	errNoSession        = errors.New("no such session")
	errDuplicateSession = errors.New("the session exists")
)

// complaints are the phrases of tmux that a caller acts on. tmux has no error codes.
var complaints = []struct {
	phrase  string
	meaning error
}{
	{phrase: "no server running on", meaning: pane.ErrNotRunning},
	{phrase: "(No such file or directory)", meaning: pane.ErrNotRunning},
	{phrase: "server exited", meaning: pane.ErrNotRunning},
	{phrase: "can't find pane", meaning: pane.ErrGone},
	{phrase: "can't find session", meaning: errNoSession},
	{phrase: "no current target", meaning: errNoSession},
	{phrase: "duplicate session", meaning: errDuplicateSession},
}

func explain(said string, exit error) error {
	for _, complaint := range complaints {
		if strings.Contains(said, complaint.phrase) {
			return failure{text: "tmux: " + said, meaning: complaint.meaning}
		}
	}
	return fmt.Errorf("tmux failed (%w): %q", exit, said)
}
