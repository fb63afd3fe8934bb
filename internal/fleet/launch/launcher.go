package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
)

var errExitedAtOnce = errors.New("it is not installed for the pane's shell, or it exited at once")

// launcher starts one session's agent. Its caller holds the session's lock.
type launcher struct {
	session *fleet.Session
	server  pane.Server
	profile *agent.Profile
	// prompted reports that the task may have reached the agent.
	prompted bool
}

// randomWord returns lower-case letters and digits, of five random bits each.
func randomWord(length int) string { return strings.ToLower(rand.Text()[:length]) }

// paneEnv returns the variables of the session's pane, and makes its temp folder.
func paneEnv(s *fleet.Session) ([]string, error) {
	temp := s.Fleet.Scratch()
	if err := temp.Make(s.ID()); err != nil {
		return nil, err
	}
	variables, err := s.Fleet.Provision.Env(s.Entry)
	return append([]string{"TMPDIR=" + temp.Dir(s.ID()), "GIT_SHEPHERD_ROLE=" + s.Agent.Role}, variables...), err
}

// openPane opens a shell in the session's folder, and records it.
func (l *launcher) openPane(ctx context.Context) (pane.Pane, error) {
	s := l.session
	env, err := paneEnv(s)
	if err != nil {
		return pane.Pane{}, err
	}
	if err := s.Fleet.Register(); err != nil {
		return pane.Pane{}, err
	}
	// An interrupt between the server's act and its answer would leave a pane that nobody knows.
	ctx = context.WithoutCancel(ctx)
	request := pane.OpenRequest{Label: s.Label(), Dir: s.Worktree, Env: env, Mark: s.ID() + " " + randomWord(12)}
	opened, openErr := l.server.Open(ctx, request)
	if opened.Terminal == "" {
		return pane.Pane{}, openErr
	}
	s.Agent.Pane = &record.Pane{
		Server:     l.server.Address(),
		TerminalID: opened.Terminal,
		ID:         opened.ID,
		Mark:       opened.Mark,
	}
	foreground, err := l.server.Foreground(ctx, opened)
	if err == nil {
		s.Agent.Pane.SetShell(foreground.ShellPID)
	}
	return opened, errors.Join(openErr, err, s.Save())
}

// runAgent starts the agent in a pane that holds only its shell, and returns once
// the agent takes a message. The agent then holds the lease.
func (l *launcher) runAgent(ctx context.Context, p pane.Pane, launch agent.Launch) (*console.Console, error) {
	s := l.session
	launch.Conversation = s.Agent.Conversation
	launch.Model = s.Agent.Model
	launch.Extra = s.Agent.Args
	terminal := &console.Console{Server: l.server, Pane: p, Profile: l.profile, Timeout: s.Fleet.Settings.AgentTimeout}

	err := l.startAgent(ctx, p, launch)
	if err == nil && l.awaitsBox(launch) {
		err = terminal.AwaitBox(ctx)
	}
	if err == nil && launch.Resume {
		err = terminal.AwaitConversation(ctx)
	}
	if err != nil {
		return nil, l.explainFailure(ctx, p, err)
	}
	return terminal, holdByAgent(ctx, s, p)
}

// awaitsBox reports that the agent has started once it shows an empty input box.
func (l *launcher) awaitsBox(launch agent.Launch) bool {
	return l.profile.ReadsBox() && launch.Prompt == ""
}

func (l *launcher) startAgent(ctx context.Context, p pane.Pane, launch agent.Launch) error {
	timeout := l.session.Fleet.Settings.AgentTimeout
	request := pane.Agent{
		// herdr may keep the name of an agent that it failed to resume.
		Name:       l.session.ID() + "-" + randomWord(6),
		Kind:       l.profile.Kind,
		Executable: l.profile.Command,
		Args:       l.profile.Args(launch),
		Timeout:    timeout,
		MinRun:     100 * time.Millisecond,
	}
	if !l.awaitsBox(launch) {
		// No input box will show that it is up.
		request.MinRun = timeout / 10
	}

	// The server waits in vain for an agent that has failed, or gone straight to work, so watch for both beside it.
	starting, stop := context.WithCancel(ctx)
	defer stop()
	verdict := make(chan error, 2)
	go func() { verdict <- l.server.StartAgent(starting, p, request) }()
	go func() { verdict <- l.watchStart(starting, p, launch.Prompt != "") }()

	err := <-verdict
	if !errors.Is(err, pane.ErrBlocked) {
		return err
	}
	if l.awaitsBox(launch) {
		return console.ErrDialog
	}
	// Its prompt is in its arguments, and runs once the question is answered.
	return nil
}

// watchStart fails once the shell has been alone for long, and succeeds once a prompted agent is at work.
func (l *launcher) watchStart(ctx context.Context, p pane.Pane, prompted bool) error {
	patience := max(l.session.Fleet.Settings.AgentTimeout/5, time.Second)
	lastBusy := time.Now()
	_, err := pane.Poll(ctx, 500*time.Millisecond, pane.Forever, func() (bool, error) {
		if foreground, err := l.server.Foreground(ctx, p); err != nil || !foreground.ShellAlone {
			lastBusy = time.Now()
		}
		if time.Since(lastBusy) > patience {
			return false, errExitedAtOnce
		}
		return prompted && l.isWorking(ctx, p), nil
	})
	return err
}

func (l *launcher) isWorking(ctx context.Context, p pane.Pane) bool {
	// A listing that fails shows no work, and the start's own timeout reports the fault.
	panes, _ := l.server.Panes(ctx)
	for _, listed := range panes {
		if listed.Terminal == p.Terminal {
			return listed.Status == pane.Working
		}
	}
	return false
}

// explainFailure adds what the pane shows, since it is about to be closed.
func (l *launcher) explainFailure(ctx context.Context, p pane.Pane, err error) error {
	const mostShown = 300
	kind := l.profile.Kind
	switch {
	case errors.Is(err, console.ErrDialog):
		err = fmt.Errorf("it asks a question first; run %s once in %s, answer it there, and try again",
			kind, l.session.Fleet.Repo.Root)
	case errors.Is(err, console.ErrExited):
		err = errExitedAtOnce
	}
	if !errors.Is(err, pane.ErrNoAnswer) {
		styled, _ := l.server.History(ctx, p, 0)
		if shown := []rune(strings.Join(strings.Fields(fleet.PlainScreen(styled)), " ")); len(shown) > 0 {
			err = fmt.Errorf("%w; its pane showed: %s", err, string(shown[max(0, len(shown)-mostShown):]))
		}
	}
	return fmt.Errorf("%s did not start: %w", kind, err)
}

// dropPane closes the pane of a launch that failed, even if its server no longer answers.
func dropPane(ctx context.Context, s *fleet.Session) {
	if !s.HasPane() {
		return
	}
	shell := s.Agent.Pane.Shell
	if err := s.ClosePane(ctx); err != nil {
		// A pane closes when its shell ends. The launch's own error is the one to report.
		_ = leftover.Signal(shell, syscall.SIGHUP)
	}
}
