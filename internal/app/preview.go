package app

import (
	"context"
	"errors"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/fleet/preview"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// StartPreviewRequest asks for a session's dev server.
type StartPreviewRequest struct {
	SessionRequest
	// Command is the line that starts the server. Empty means the dev script of package.json.
	Command string
}

// StartPreview asks a session's agent to run the dev server, and waits for its port.
func StartPreview(ctx context.Context, request StartPreviewRequest) (*report.Preview, error) {
	s, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	request.progress("waiting for the dev server")
	started, err := preview.Start(ctx, s, request.Command)
	if err != nil {
		return nil, err
	}
	return previewOf(s.ID(), started), nil
}

// StopPreviewRequest names the session whose dev server is to stop.
type StopPreviewRequest struct {
	SessionRequest
	// Force sends KILL in place of TERM.
	Force bool
}

// StopPreview signals a session's own processes on its preview's port. A name that is no session's is a result.
func StopPreview(ctx context.Context, request StopPreviewRequest) (*report.Preview, error) {
	s, err := request.find(ctx)
	if errors.Is(err, ledger.ErrNoSession) {
		return &report.Preview{Schema: report.Schema("preview"), Result: preview.NotFound, NotFound: err.Error()}, nil
	}
	if err != nil {
		return nil, err
	}
	signal := syscall.SIGTERM
	if request.Force {
		signal = syscall.SIGKILL
	}
	stopped, err := preview.Stop(ctx, s, signal)
	if err != nil {
		return nil, err
	}
	return previewOf(s.ID(), stopped), nil
}

func previewOf(sessionID string, p preview.Preview) *report.Preview {
	described := &report.Preview{
		Schema:  report.Schema("preview"),
		Result:  p.State,
		Port:    p.Port,
		Killed:  p.Signalled,
		Session: sessionID,
	}
	if p.State == preview.Running {
		described.URL = preview.URL(p.Port)
	}
	return described
}
