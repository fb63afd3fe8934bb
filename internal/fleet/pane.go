package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

func (p *Pane) shellRuns() bool { return p.Shell.State() == proc.Running }

// isShell reports that the pane's first process still runs, and is still the shell.
func (p *Pane) isShell() bool { return p.shellRuns() && processName(p.Shell.PID) == p.ShellName }

// vacant reports that closing the pane would end nothing but its shell.
func (p *Pane) vacant() bool {
	if !p.isShell() {
		return false
	}
	children, err := (&process.Process{Pid: int32(p.Shell.PID)}).Children()
	return err == nil && len(children) == 0
}

func processName(pid int) string {
	name, _ := (&process.Process{Pid: int32(pid)}).Name()
	return name
}

// openPane opens a shell in the session's folder, and records it.
func (s *Seat) openPane(ctx context.Context, server Server) (herdr.Pane, error) {
	f := s.fleet
	variables, err := f.Provision.Env(s.Entry)
	env := map[string]string{"TMPDIR": f.tempDir(s.ID()), "GIT_SHEPHERD_ROLE": s.Agent.Role}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	if err := errors.Join(err, os.MkdirAll(env["TMPDIR"], 0o700), f.register()); err != nil {
		return herdr.Pane{}, err
	}
	// An interrupt between herdr's act and its answer would leave a pane that nobody knows.
	ctx = context.WithoutCancel(ctx)
	created, err := f.client(server).CreateWorkspace(ctx, herdr.CreateOptions{Label: s.Label(), Dir: s.Worktree, Env: env})
	if err != nil {
		return herdr.Pane{}, err
	}
	s.Agent.Pane = &Pane{Server: server, TerminalID: created.Pane.TerminalID}
	_, err = s.noteProcesses(ctx, created.Pane)
	return created.Pane, err
}

// noteProcesses records the pane's shell, and returns the pid of what it runs.
func (s *Seat) noteProcesses(ctx context.Context, pane herdr.Pane) (int, error) {
	running, err := s.client().PaneProcesses(ctx, pane.ID)
	if err == nil {
		s.Agent.Pane.Shell, _ = proc.Identify(running.ShellPID) // without it, the shell keeps the session live
		s.Agent.Pane.ShellName = processName(running.ShellPID)
	}
	return running.ForegroundGroup, errors.Join(err, s.save())
}

// launch starts the agent in a new pane, and returns once it takes a message.
// The agent then holds the lease.
func (s *Seat) launch(ctx context.Context, server Server, launch agent.Launch) (herdr.Pane, error) {
	profile, err := s.profile()
	if err != nil {
		return herdr.Pane{}, err
	}
	pane, err := s.openPane(ctx, server)
	if err != nil {
		return pane, err
	}
	launch.Conversation, launch.Model, launch.Extra = s.Agent.Conversation, s.Agent.Model, s.Agent.Args
	s.prompted = launch.Prompt != ""
	if err = s.startAgent(ctx, pane, profile, launch); err == nil && profile.ReadsBox() {
		err = s.awaitBox(ctx, pane)
	}
	if err != nil {
		return pane, s.explainLaunch(ctx, pane, err)
	}
	pid, err := s.noteProcesses(ctx, pane)
	if err != nil {
		return pane, err
	}
	return pane, s.takeLease(ctx, pid)
}

func (s *Seat) startAgent(ctx context.Context, pane herdr.Pane, profile *agent.Profile, launch agent.Launch) error {
	const shortest, longest = 3100 * time.Millisecond, 5 * time.Minute // that herdr accepts
	opts := herdr.AgentOptions{
		Name: s.ID() + "-" + s.fleet.repoKey()[:4], Kind: profile.Kind, PaneID: pane.ID, Args: profile.Args(launch),
		Timeout: min(max(s.fleet.agentTimeout, shortest), longest),
	}
	// herdr waits for an idle agent, and so waits in vain for one that has failed or gone straight to work.
	starting, stop := context.WithCancel(ctx)
	defer stop()
	client, verdict := s.client(), make(chan error, 2)
	go func() {
		_, err := client.StartAgent(starting, opts)
		verdict <- err
	}()
	go func() {
		if known, err := watchStart(starting, client, pane, opts.Timeout/5, launch.Prompt != ""); known {
			verdict <- err
		}
	}()
	switch err := <-verdict; {
	case !errors.Is(err, herdr.ErrAgentNotReady):
		return err
	case profile.ReadsBox():
		return errDialog
	}
	return nil // its prompt is in its arguments, and runs once the question is answered
}

// watchStart notices a shell that stays alone for the whole of patience, or an agent at work.
func watchStart(ctx context.Context, client *herdr.Client, pane herdr.Pane, patience time.Duration, prompted bool) (known bool, err error) {
	busy := time.Now()
	known, _ = poll(ctx, 500*time.Millisecond, time.Hour, func() (bool, error) {
		if running, failed := client.PaneProcesses(ctx, pane.ID); failed != nil || !running.AtShell() {
			busy = time.Now()
		} else if time.Since(busy) > patience {
			err = errors.New("it is not installed for herdr's shell, or it exited at once")
		}
		if prompted && err == nil {
			now, _ := client.Pane(ctx, pane.ID)
			return now.Status == herdr.Working, nil
		}
		return err != nil, nil
	})
	return known, err
}

// awaitBox waits for an input box: herdr calls an agent idle while it is still drawing one.
func (s *Seat) awaitBox(ctx context.Context, pane herdr.Pane) error {
	var screen agent.Screen
	look := func() (ready bool, err error) {
		screen, err = s.look(ctx, pane)
		return screen.Class != agent.Unrecognised, err
	}
	ready, err := look()
	if err == nil && !ready {
		_, err = poll(ctx, 200*time.Millisecond, s.fleet.agentTimeout, look)
	}
	if err != nil {
		return err
	}
	return obstacle(screen)
}

// explainLaunch adds what the pane shows, since it is about to be closed.
func (s *Seat) explainLaunch(ctx context.Context, pane herdr.Pane, err error) error {
	kind := s.Agent.Kind
	if errors.Is(err, errDialog) {
		err = fmt.Errorf("it asks a question first; run %s once in %s, answer it there, and try again", kind, s.fleet.Repo.Root)
	}
	if !errors.Is(err, herdr.ErrNoAnswer) {
		screen, _ := s.client().ReadPane(ctx, pane.ID, herdr.ReadOptions{})
		if shown := []rune(strings.Join(strings.Fields(screen), " ")); len(shown) > 0 {
			err = fmt.Errorf("%w; its pane showed: %s", err, string(shown[max(0, len(shown)-300):]))
		}
	}
	return fmt.Errorf("%s did not start: %w", kind, err)
}

// closePane closes the pane if it is still ours, and forgets it. Hold the seat's lock.
func (s *Seat) closePane(ctx context.Context) error {
	pane, err := listPanes(ctx, s).pane(s)
	if err == nil {
		s.learnConversation(pane)
		err = s.client().ClosePane(ctx, pane.ID)
	}
	if err != nil && !dead(err) && !errors.Is(err, herdr.ErrPaneNotFound) {
		return fmt.Errorf("its pane cannot be closed: %w", err)
	}
	if s.HasPane() {
		_, _ = poll(ctx, 5*time.Millisecond, 2*time.Second, func() (bool, error) { return !s.Agent.Pane.shellRuns(), nil })
	}
	s.Agent.Pane = nil
	return s.save()
}

// learnConversation takes herdr's word for the conversation, which follows a /clear.
func (s *Seat) learnConversation(pane herdr.Pane) {
	if c := pane.Conversation; c != nil && c.Kind == "id" && c.Agent == s.Agent.Kind && !strings.HasPrefix(c.Value, "-") {
		s.Agent.Conversation = c.Value
	}
}
