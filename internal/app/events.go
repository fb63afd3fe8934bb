package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session/events"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Events lists every change to sessions, plans and trains, in order.
func Events(ctx context.Context, caller Caller) (*report.Events, error) {
	manager, err := caller.open(ctx)
	if err != nil {
		return nil, err
	}
	return nextEvents(ctx, events.NewFeed(manager))
}

// FollowEvents passes every event to tell, the past ones first, until tell fails or ctx ends.
func FollowEvents(ctx context.Context, caller Caller, tell func([]report.Event) error) error {
	manager, err := caller.open(ctx)
	if err != nil {
		return err
	}
	return events.NewFeed(manager).Follow(ctx, func(fresh []ledger.Event) error {
		return tell(convert(fresh, streamedEventOf))
	})
}

func nextEvents(ctx context.Context, feed *events.Feed) (*report.Events, error) {
	fresh, err := feed.Next(ctx)
	if err != nil {
		return nil, err
	}
	return &report.Events{Schema: report.Schema("events"), Events: convert(fresh, eventOf)}, nil
}

func eventOf(event ledger.Event) report.Event {
	return report.Event{
		Time:    timestamp(event.Time),
		Type:    event.Type,
		Session: event.Session,
		Train:   event.Train,
		Detail:  event.Detail,
	}
}

// streamedEventOf is an event that stands alone, as a line of a stream.
func streamedEventOf(event ledger.Event) report.Event {
	line := eventOf(event)
	line.Schema = report.Schema("event")
	return line
}
