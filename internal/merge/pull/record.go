package pull

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Record puts the requests that Sessions found in the leases, and in the entries.
func Record(ctx context.Context, book *ledger.Ledger, sessions []sweep.Entry, requests []ledger.PullRequest) error {
	var errs []error
	for i, e := range sessions {
		if requests[i] == e.Session.Flags.Pull {
			continue
		}
		if err := record(ctx, book, e.Session, requests[i]); !errors.Is(err, ledger.ErrNoSession) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// record writes the request last, so that after a crash it appears again.
func record(ctx context.Context, book *ledger.Ledger, s *ledger.Session, request ledger.PullRequest) error {
	lease := leaseWriter{ledger: book, session: s, known: s.Flags.Pull}
	appeared := request.Number != lease.known.Number
	if appeared && s.Flags.Plan.Phase == ledger.Planning {
		detail := fmt.Sprintf("executing: #%d has appeared", request.Number)
		if err := lease.write(ctx, "plan-gate", detail, stopPlanning); err != nil {
			return err
		}
	}
	if appeared && s.Flags.AutoMerge && request.State == ledger.PullOpen {
		detail := fmt.Sprintf("#%d has appeared", request.Number)
		if err := lease.write(ctx, "ready", detail, markReadyIfAutomatic); err != nil {
			return err
		}
	}
	event := "" // a push moves the head, and is no event
	if appeared || request.State != lease.known.State {
		event = "pull-request"
	}
	detail := fmt.Sprintf("#%d %s", request.Number, request.State)
	return lease.write(ctx, event, detail, func(flags *ledger.Flags) { flags.Pull = request })
}

func stopPlanning(flags *ledger.Flags) {
	if flags.Plan.Phase == ledger.Planning {
		flags.Plan.Phase = ledger.Executing
	}
}

func markReadyIfAutomatic(flags *ledger.Flags) { flags.Ready = flags.Ready || flags.AutoMerge }

// leaseWriter changes a session's flags, unless another command has recorded a newer request than known.
type leaseWriter struct {
	ledger  *ledger.Ledger
	session *ledger.Session
	known   ledger.PullRequest
}

// write also records an event, unless that is empty.
func (w leaseWriter) write(ctx context.Context, event, detail string, change func(*ledger.Flags)) error {
	edit := func(lease *ledger.Lease) bool {
		before := lease.Flags
		if before.Pull == w.known {
			change(&lease.Flags)
		}
		return lease.Flags != before
	}
	var latest ledger.Session
	var err error
	if event == "" {
		latest, err = w.ledger.Update(ctx, w.session.ID, "follow", edit)
	} else {
		latest, _, err = w.ledger.Announce(ctx, w.session.ID, event, detail, edit)
	}
	if err != nil {
		return err
	}
	*w.session = latest
	return nil
}
