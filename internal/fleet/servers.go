package fleet

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane/herdrpanes"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane/tmuxpanes"
	"github.com/gitshepherd/git-shepherd/internal/fleet/scratch"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

var errNoMultiplexer = fmt.Errorf("%w: herdr was not found, nor was tmux. Get herdr from https://herdr.dev, "+
	"or tmux from your package manager (`brew install tmux`, `apt install tmux`). "+
	"`git shepherd start -- claude` needs neither, and runs the agent in this terminal", pane.ErrNotInstalled)

// ServerAt returns the server at an address.
func (f *Fleet) ServerAt(address pane.Address) pane.Server {
	if address.Program == pane.Tmux {
		return tmuxpanes.New(address, f.Settings.CallTimeout)
	}
	return herdrpanes.New(address, f.Settings.CallTimeout)
}

// Server returns the server of the session's pane, which must be on record.
func (s *Session) Server() pane.Server { return s.Fleet.ServerAt(s.Agent.Pane.Server) }

// ChooseProgram returns the multiplexer for new panes: the one that the settings name,
// else the one that the user is in, else the first of herdr and tmux that is installed.
func (f *Fleet) ChooseProgram() (pane.Program, error) {
	if chosen := pane.Program(f.Settings.Panes); chosen == pane.Herdr || chosen == pane.Tmux {
		return chosen, nil
	}
	if surrounding := surroundingProgram(); surrounding != "" {
		return surrounding, nil
	}
	for _, program := range []pane.Program{pane.Herdr, pane.Tmux} {
		if _, err := exec.LookPath(string(program)); err == nil {
			return program, nil
		}
	}
	return "", errNoMultiplexer
}

// surroundingProgram returns the multiplexer whose pane this command runs in, or "".
func surroundingProgram() pane.Program {
	inHerdr := os.Getenv("HERDR_ENV") != ""
	inTmux := tmuxpanes.CallersSocket() != ""
	switch {
	case inHerdr && inTmux:
		return nearestProgram()
	case inHerdr:
		return pane.Herdr
	case inTmux:
		return pane.Tmux
	}
	return ""
}

// nearestProgram decides by ancestry, since one multiplexer inside the other inherits its variables.
func nearestProgram() pane.Program {
	for _, pid := range proc.Lineage(os.Getpid()) {
		if name := proc.Name(pid); strings.HasPrefix(name, string(pane.Tmux)) {
			return pane.Tmux
		} else if name == string(pane.Herdr) {
			break
		}
	}
	return pane.Herdr
}

// ServerForNewPanes finds the server that new panes go to. Only a pane.Daemon may be unready.
func (f *Fleet) ServerForNewPanes(ctx context.Context) (server pane.Server, ready bool, err error) {
	program, err := f.ChooseProgram()
	if err != nil {
		return nil, false, err
	}
	if program == pane.Tmux {
		server, err = tmuxpanes.Find(ctx, f.Settings.TmuxSession, f.Settings.CallTimeout, ServerEnv())
		return server, err == nil, err
	}
	return herdrpanes.Find(ctx, f.Settings.HerdrSession, f.Settings.CallTimeout)
}

// ReadyServer is ServerForNewPanes for a caller that is about to open a pane.
func (f *Fleet) ReadyServer(ctx context.Context) (pane.Server, error) {
	server, ready, err := f.ServerForNewPanes(ctx)
	if err != nil {
		return nil, err
	}
	if !ready {
		return nil, fmt.Errorf("herdr's session %s is not running; start it with `git shepherd up`",
			server.Address())
	}
	return server, nil
}

// callersOwn begins each variable that we, git or Claude Code set for one command or one conversation.
var callersOwn = []string{
	"GIT_SHEPHERD_", "GIT_EXEC_PATH=", "GIT_CONFIG_PARAMETERS=",
	"CLAUDECODE=", "CLAUDE_PID=", "CLAUDE_PROJECT_DIR=", "CLAUDE_EFFORT=", "AI_AGENT=", "CLAUDE_CODE_ENTRYPOINT=",
	"CLAUDE_CODE_SESSION_ID=", "CLAUDE_CODE_SESSION_ATTENDED=", "CLAUDE_CODE_CHILD_", "CLAUDE_CODE_MESSAGING_",
}

// ServerEnv returns the environment for a new server. Every pane inherits it, so it
// leaves out what belongs to the caller's own session, agent and git.
func ServerEnv() []string {
	// Claude Code sets this for its commands. In the user's own windows, git would never open an editor.
	const noEditor = "GIT_EDITOR=true"
	ownTempDir := "TMPDIR=" + os.Getenv(scratch.Var)
	return slices.DeleteFunc(git.Environ(), func(entry string) bool {
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(entry, prefix) }
		return entry == ownTempDir || entry == noEditor || slices.ContainsFunc(callersOwn, hasPrefix)
	})
}
