package app

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// mostLines is how many lines herdr keeps of a pane.
const mostLines = 1000

// Attach brings a session's pane into view.
func Attach(ctx context.Context, request SessionRequest) (*report.Attached, error) {
	s, err := request.findByPart(ctx)
	if err != nil {
		return nil, err
	}
	openWith, err := s.Attach(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Label(), err)
	}
	if err := s.MarkSeen(); err != nil {
		request.complain(err)
	}
	return &report.Attached{AgentSession: agentSessionOf(s, "focused"), OpenWith: openWith}, nil
}

// ReadRequest asks for what a session's pane shows.
type ReadRequest struct {
	SessionRequest
	// Lines is how many of the last lines to read. Nil means the screen.
	Lines *int
}

// Read returns the text of a session's pane.
func Read(ctx context.Context, request ReadRequest) (*report.Screen, error) {
	lines := 0
	if request.Lines != nil {
		lines = *request.Lines
		if lines < 1 || lines > mostLines {
			return nil, invalidf("%s is out of range; give a number from 1 to %d", display.Option("lines"), mostLines)
		}
	}
	s, err := request.findByPart(ctx)
	if err != nil {
		return nil, err
	}
	text, err := s.Read(ctx, lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Label(), err)
	}
	if err := s.MarkSeen(); err != nil {
		request.complain(err)
	}
	return &report.Screen{Schema: report.Schema("read"), Named: namedOf(s.Entry), Text: text}, nil
}
