package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

const defaultSession = "default"

// Server is a herdr server. The socket finds it whatever the caller's environment.
type Server struct {
	// Name is its herdr session, or empty if the socket is no session's.
	Name   string `json:"name"`
	Socket string `json:"socket"`
}

func (s Server) String() string { return cmp.Or(s.Name, s.Socket) }

func (f *Fleet) client(server Server) *herdr.Client {
	return &herdr.Client{Runner: herdr.Local{Socket: server.Socket}, Timeout: f.herdrTimeout}
}

// server finds the server that new panes go to, and says whether it runs.
func (f *Fleet) server(ctx context.Context) (server Server, running bool, err error) {
	client := &herdr.Client{Session: f.herdrSession, Timeout: f.herdrTimeout}
	if _, err := client.Version(ctx); err != nil {
		return server, false, err
	}
	status, err := client.Server(ctx)
	if err != nil {
		return server, false, err
	}
	if status.Running && !status.Compatible {
		return server, false, fmt.Errorf("herdr's server is version %s, which the herdr on PATH cannot talk to; restart that server", status.Version)
	}
	server = Server{Name: f.herdrSession, Socket: status.Socket}
	if server.Name == "" {
		listed, err := f.listedSession(ctx, server)
		if server.Name = listed.Name; err != nil {
			return server, false, err
		}
	}
	if _, bySocket := os.LookupEnv("HERDR_SOCKET_PATH"); server.Name == "" && !bySocket {
		server.Name = os.Getenv("HERDR_SESSION") // one that has never run is not listed
	}
	return server, status.Running, nil
}

// listedSession returns the herdr session that has the server's socket, or none.
func (f *Fleet) listedSession(ctx context.Context, server Server) (herdr.Session, error) {
	sessions, err := f.client(server).Sessions(ctx)
	if i := slices.IndexFunc(sessions, func(s herdr.Session) bool { return s.Socket == server.Socket }); i >= 0 {
		return sessions[i], nil
	}
	return herdr.Session{}, err
}

func (f *Fleet) runningServer(ctx context.Context) (Server, error) {
	server, running, err := f.server(ctx)
	if err == nil && !running {
		err = fmt.Errorf("herdr's session %s is not running; start it with `git shepherd up`", server)
	}
	return server, err
}

func (f *Fleet) startServer(ctx context.Context, server Server) error {
	// Every pane inherits this, so leave out what belongs to the caller's own session, pane and git.
	env := slices.DeleteFunc(git.Environ(), func(entry string) bool {
		return entry == "TMPDIR="+os.Getenv(tempVar) || slices.ContainsFunc(
			[]string{"GIT_SHEPHERD_", "GIT_EXEC_PATH=", "GIT_CONFIG_PARAMETERS=", "CLAUDECODE="},
			func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	client := &herdr.Client{Session: server.Name, Runner: herdr.Local{Socket: server.Socket, Env: env}, Timeout: f.herdrTimeout}
	return client.StartServer(ctx)
}

// Why a session has no agent to talk to.
var (
	errNoPane = errors.New("its pane is gone")
	errExited = errors.New("its agent has exited")
)

// dead reports that err says that the agent certainly does not run.
func dead(err error) bool { return errors.Is(err, errNoPane) || errors.Is(err, errExited) }

// listing is the panes of the servers that some seats are on.
type listing map[Server]serverPanes

type serverPanes struct {
	panes []herdr.Pane
	err   error
}

// listPanes calls herdr once for each server, and not at all if no seat has a pane.
func listPanes(ctx context.Context, seats ...*Seat) listing {
	l := listing{}
	for _, s := range seats {
		if !s.HasPane() {
			continue
		}
		if _, listed := l[s.Agent.Pane.Server]; !listed {
			panes, err := s.client().Panes(ctx, "")
			l[s.Agent.Pane.Server] = serverPanes{panes, err}
		}
	}
	return l
}

// pane returns a seat's pane, whatever runs in it.
func (l listing) pane(s *Seat) (herdr.Pane, error) {
	if err := s.needAgent(); err != nil {
		return herdr.Pane{}, err
	}
	if !s.HasPane() {
		return herdr.Pane{}, errNoPane
	}
	server := l[s.Agent.Pane.Server]
	// A socket can vanish under a server whose panes still run.
	if server.err != nil && (!errors.Is(server.err, herdr.ErrNotRunning) || s.Agent.Pane.shellRuns()) {
		return herdr.Pane{}, fmt.Errorf("herdr's panes cannot be listed: %w", server.err)
	}
	pane, ours := herdr.FindTerminal(server.panes, s.Agent.Pane.TerminalID)
	if !ours {
		return pane, errNoPane
	}
	return pane, nil
}

// agent returns a seat's pane if its agent runs there.
func (l listing) agent(s *Seat) (herdr.Pane, error) {
	pane, err := l.pane(s)
	if err == nil && (pane.Kind == "" || s.Agent.Kind != "" && pane.Kind != s.Agent.Kind) {
		err = errExited
	}
	return pane, err
}

func (s *Seat) client() *herdr.Client { return s.fleet.client(s.Agent.Pane.Server) }

// Statuses of ours, beside herdr's idle, done, working, blocked and unknown.
const (
	StatusExited  = "exited"  // the pane holds only its shell
	StatusGone    = "gone"    // the pane was closed, or herdr has restarted
	StatusStopped = "stopped" // by down
)

// Statuses returns the status of each seat that has an agent. With an error,
// those that could not be told are "unknown".
func Statuses(ctx context.Context, seats []*Seat) (statuses map[*Seat]string, err error) {
	l, statuses := listPanes(ctx, seats...), map[*Seat]string{}
	for _, s := range seats {
		switch pane, problem := l.agent(s); {
		case s.Agent == nil && s.Err == nil:
		case problem == nil:
			statuses[s] = string(pane.Status)
		case !dead(problem):
			statuses[s], err = string(herdr.Unknown), problem
		case s.Session.Flags.Stopped:
			statuses[s] = StatusStopped
		case errors.Is(problem, errExited):
			statuses[s] = StatusExited
		default:
			statuses[s] = StatusGone
		}
	}
	return statuses, err
}

// Attach brings a session's pane into view, and returns the server that has it.
func (s *Seat) Attach(ctx context.Context) (Server, error) {
	pane, err := listPanes(ctx, s).pane(s)
	switch {
	case err != nil:
		return Server{}, s.withRemedy(err)
	case pane.Kind != "":
		_, err = s.client().FocusAgent(ctx, pane.ID)
	default:
		_, err = s.client().FocusTab(ctx, pane.TabID)
	}
	return s.Agent.Pane.Server, err
}

// Read returns the text of a session's screen or, if lines is above zero, of its last lines.
func (s *Seat) Read(ctx context.Context, lines int) (string, error) {
	pane, err := listPanes(ctx, s).pane(s)
	if err != nil {
		return "", s.withRemedy(err)
	}
	// A plain read of the history would scroll the agent.
	styled, err := s.client().ReadPane(ctx, pane.ID, herdr.ReadOptions{Lines: lines, ANSI: true})
	return plainScreen(styled), err
}

func (s *Seat) withRemedy(err error) error {
	if dead(err) {
		return fmt.Errorf("%w; bring it back with `git shepherd resume %s`", err, s.ID())
	}
	return err
}
