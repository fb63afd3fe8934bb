// Package herdrpanes implements pane.Daemon with herdr.
package herdrpanes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// Server is one of herdr's sessions.
type Server struct {
	address pane.Address
	timeout time.Duration
	client  *herdr.Client
}

var _ pane.Daemon = (*Server)(nil)

// New returns the server at an address. The timeout limits each call of herdr.
func New(address pane.Address, timeout time.Duration) *Server {
	return Through(&herdr.Client{Runner: herdr.Local{Socket: address.Socket}, Timeout: timeout}, address)
}

// Through is New with a client that reaches the address.
func Through(client *herdr.Client, address pane.Address) *Server {
	address.Program = pane.Herdr
	return &Server{address: address, timeout: client.Timeout, client: client}
}

// Find returns the server of a session, or of the caller's environment if session is empty.
func Find(ctx context.Context, session string, timeout time.Duration) (server *Server, running bool, err error) {
	client := &herdr.Client{Session: session, Timeout: timeout}
	if _, err := client.Version(ctx); err != nil {
		return nil, false, translate(err)
	}
	status, err := client.Server(ctx)
	if err != nil {
		return nil, false, translate(err)
	}
	if status.Running && !status.Compatible {
		return nil, false, fmt.Errorf(
			"herdr's server is version %s, which the herdr on PATH cannot talk to; restart that server", status.Version)
	}
	server = New(pane.Address{Name: session, Socket: status.Socket}, timeout)
	if session == "" {
		server.address.Name, err = server.findName(ctx)
	}
	return server, status.Running, err
}

func (s *Server) findName(ctx context.Context) (string, error) {
	listed, err := s.listed(ctx)
	if err != nil || listed.Name != "" {
		return listed.Name, err
	}
	if _, bySocket := os.LookupEnv("HERDR_SOCKET_PATH"); bySocket {
		return "", nil
	}
	// A session that has never run is not listed.
	return os.Getenv("HERDR_SESSION"), nil
}

// listed returns the session that has this server's socket, or the zero session.
func (s *Server) listed(ctx context.Context) (herdr.Session, error) {
	sessions, err := s.client.Sessions(ctx)
	for _, session := range sessions {
		if session.Socket == s.address.Socket {
			return session, nil
		}
	}
	return herdr.Session{}, translate(err)
}

// Address implements pane.Server.
func (s *Server) Address() pane.Address { return s.address }

// Start implements pane.Daemon.
func (s *Server) Start(ctx context.Context, env []string) error {
	client := &herdr.Client{
		Session: s.address.Name,
		Runner:  herdr.Local{Socket: s.address.Socket, Env: env},
		Timeout: s.timeout,
	}
	return translate(client.StartServer(ctx))
}

// Standing implements pane.Daemon.
func (s *Server) Standing(ctx context.Context) (pane.Standing, error) {
	listed, err := s.listed(ctx)
	switch {
	case listed.Default:
		return pane.Default, nil
	case listed.Name != "":
		return pane.Named, nil
	}
	return pane.Unlisted, err
}

// Stop implements pane.Daemon.
func (s *Server) Stop(ctx context.Context) error {
	return translate(s.client.StopSession(ctx, s.address.Name))
}

// Forget implements pane.Daemon. herdr refuses while the session is still ending, so it tries until the timeout.
func (s *Server) Forget(ctx context.Context) error {
	const pause = 50 * time.Millisecond
	deadline := time.Now().Add(s.timeout)
	for {
		// The state is read first: a refusal counts only if the session had stopped before it.
		listed, listErr := s.listed(ctx)
		err := s.client.DeleteSession(ctx, s.address.Name)
		stillEnding := listErr == nil && listed.Running
		if err == nil || !stillEnding || time.Now().After(deadline) {
			return translate(err)
		}
		time.Sleep(pause)
	}
}

// failure is herdr's error, which also matches the error of package pane that means the same.
type failure struct {
	error
	meaning error
}

func (f failure) Unwrap() error        { return f.error }
func (f failure) Is(target error) bool { return target == f.meaning }

var meanings = map[herdr.Code]error{
	herdr.ErrNotInstalled: pane.ErrNotInstalled,
	herdr.ErrNotRunning:   pane.ErrNotRunning,
	herdr.ErrNoAnswer:     pane.ErrNoAnswer,
}

func translate(err error) error {
	code, _ := errors.AsType[herdr.Code](err)
	if code == herdr.ErrPaneNotFound {
		return pane.ErrGone
	}
	if meaning, known := meanings[code]; known {
		return failure{error: err, meaning: meaning}
	}
	return err
}
