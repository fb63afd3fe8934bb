package launch

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/google/uuid"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/images"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// ErrKept is in the error of a start that failed too late to be undone.
var ErrKept = errors.New("is kept, since its agent may have the prompt")

// Start makes a session, starts an agent in a pane of its own, and gives it its task.
// A failure undoes all of that, unless the agent may have the task: then the error is an ErrKept.
func Start(ctx context.Context, f *fleet.Fleet, request Request) (*fleet.Session, error) {
	if err := request.Check(f.Repo); err != nil {
		return nil, err
	}
	request = request.completed()
	profile, err := agent.Find(request.Kind)
	if err != nil {
		return nil, err
	}
	pictures, err := images.Read(request.Images)
	if err != nil {
		return nil, err
	}
	server, err := f.ReadyServer(ctx)
	if err != nil {
		return nil, err
	}
	// This process holds the lease until the agent does.
	request.PID = os.Getpid()
	entry, abandon, err := makeSession(ctx, f, request)
	if err != nil {
		return nil, err
	}

	s := &fleet.Session{Entry: entry, Fleet: f, Agent: newRecord(request, profile, entry)}
	l := &launcher{session: s, server: server, profile: profile}
	err = s.Lock(ctx, func() error {
		if err := prepare(ctx, s, request, pictures); err != nil {
			return err
		}
		return l.beginTask(ctx)
	})
	switch {
	case err == nil:
		return s, nil
	case !l.prompted:
		return nil, errors.Join(err, undoStart(context.WithoutCancel(ctx), s, abandon))
	case ctx.Err() != nil:
		// The usual advice after an interrupt is to run the command again, which would start a second agent.
		err = errors.New("interrupted")
	}
	return nil, fmt.Errorf(
		"%w; session %s %w: see `git shepherd attach %[2]s`, or `git shepherd archive %[2]s --discard`",
		err, s.ID(), ErrKept)
}

// abandonFunc takes back a session that has just been made.
type abandonFunc = func(context.Context) error

func makeSession(ctx context.Context, f *fleet.Fleet, request Request) (sweep.Entry, abandonFunc, error) {
	if request.Here {
		entry, err := f.StartHere(ctx, request.StartRequest)
		return entry, func(ctx context.Context) error { return f.AbandonHere(ctx, entry) }, err
	}
	started, err := f.Start(ctx, request.StartRequest)
	if err != nil {
		return sweep.Entry{}, nil, err
	}
	return started.Entry, started.Abandon, nil
}

func newRecord(request Request, profile *agent.Profile, entry sweep.Entry) *record.Record {
	made := &record.Record{Task: request.Task, Branch: request.Branch}
	if request.From != "" || request.Branch != "" {
		made.From = entry.Tip
	}
	if profile.Conversation == agent.Pinned {
		made.Conversation = uuid.NewString()
	}
	return made
}

// prepare gives a new session its flags, its parent and its images.
func prepare(ctx context.Context, s *fleet.Session, request Request, pictures []images.Image) error {
	flags := request.Flags
	if request.DerivedName {
		flags.NamedAfter = s.Branch
	}
	if request.Stack.Parent != "" {
		if err := s.Fleet.SetStack(s.ID(), request.Stack); err != nil {
			return err
		}
	}
	if err := s.Fleet.SetFirstFlags(ctx, s.Entry, flags); err != nil {
		return err
	}
	s.Agent.Images = nil
	for _, picture := range pictures {
		s.Agent.Images = append(s.Agent.Images, picture.Name)
	}
	_, err := images.Write(s.ImagesDir(), pictures)
	return err
}

// undoStart takes back a start whose agent has no task.
func undoStart(ctx context.Context, s *fleet.Session, abandon abandonFunc) error {
	dropPane(ctx, s)
	if err := errors.Join(s.RemoveUploads(), s.LeaveMainCheckout(), abandon(ctx)); err != nil {
		// The session may still be there, so its temp folder is left to a sweep.
		return err
	}
	return s.Fleet.Scratch().Remove(s.ID())
}
