package pull

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Obstacle says why an open request cannot be merged now, or returns "". Only a source can tell.
func Obstacle(request ledger.PullRequest) string {
	switch {
	case request.Draft:
		return "it is a draft"
	case request.Checks == ledger.ChecksFailing:
		return "its checks are failing"
	}
	return ""
}

// Record puts the requests that Sessions found in the leases, and in the entries.
func Record(ctx context.Context, book *ledger.Ledger, sessions []sweep.Entry, requests []ledger.PullRequest) error {
	var errs []error
	for i, e := range sessions {
		known := e.Session.Flags.Pull
		if requests[i] == known {
			continue
		}
		err := recorder{book: book, session: e.Session, known: known}.record(ctx, requests[i])
		if !errors.Is(err, ledger.ErrNoSession) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// recorder writes what follows from one session's request having changed.
type recorder struct {
	book    *ledger.Ledger
	session *ledger.Session
	// known is the request that the lease had.
	known ledger.PullRequest
}

// record writes the request last, so that after a crash it appears again.
func (r recorder) record(ctx context.Context, request ledger.PullRequest) error {
	appeared := request.Number != r.known.Number
	if appeared {
		if err := r.recordAppearance(ctx, request); err != nil {
			return err
		}
	}

	// A push that only moves the head is recorded without an event.
	event := ""
	obstacle := Obstacle(request)
	if appeared || request.State != r.known.State || obstacle != Obstacle(r.known) {
		event = "pull-request"
	}
	detail := fmt.Sprintf("#%d %s", request.Number, request.State)
	if obstacle != "" {
		detail += "; " + obstacle
	}
	return r.write(ctx, event, detail, func(flags *ledger.Flags) { flags.Pull = request })
}

// recordAppearance ends a session's planning, and makes it ready if it was started to merge by itself.
func (r recorder) recordAppearance(ctx context.Context, request ledger.PullRequest) error {
	news := fmt.Sprintf("#%d has appeared", request.Number)
	if r.session.Flags.Plan.Phase == ledger.Planning {
		err := r.write(ctx, "plan-gate", "executing: "+news, func(flags *ledger.Flags) {
			if flags.Plan.Phase == ledger.Planning {
				flags.Plan.Phase = ledger.Executing
			}
		})
		if err != nil {
			return err
		}
	}
	if !r.session.Flags.AutoMerge || request.State != ledger.PullOpen {
		return nil
	}
	return r.write(ctx, "ready", news, func(flags *ledger.Flags) { flags.Ready = flags.Ready || flags.AutoMerge })
}

// write changes the lease's flags, with an event unless that is "".
func (r recorder) write(ctx context.Context, event, detail string, change func(*ledger.Flags)) error {
	edit := func(lease *ledger.Lease) bool {
		before := lease.Flags
		// Otherwise another command has looked since.
		if before.Pull == r.known {
			change(&lease.Flags)
		}
		return lease.Flags != before
	}
	var written ledger.Session
	var err error
	if event == "" {
		written, err = r.book.Update(ctx, r.session.ID, "follow", edit)
	} else {
		written, _, err = r.book.Announce(ctx, r.session.ID, event, detail, edit)
	}
	if err == nil {
		*r.session = written
	}
	return err
}
