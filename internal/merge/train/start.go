package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const maxMembers = 100

// Driver starts the session that merges a train, with this name and prompt. It returns the session's ID.
type Driver func(ctx context.Context, name, prompt string) (id string, err error)

// Start makes a train of the named sessions and pull requests, in that order, or
// else of the sessions that are ready. With no driver, a person merges them.
func (ts Trains) Start(ctx context.Context, names []string, driver Driver) (ledger.Train, error) {
	sessions, err := ts.ownSessions(ctx)
	if err != nil {
		return ledger.Train{}, err
	}
	if err := ts.checkNames(ctx, names, sessions); err != nil {
		return ledger.Train{}, err
	}
	seen, err := ts.askRemote(ctx, sessions)
	if err != nil {
		return ledger.Train{}, err
	}
	var members []ledger.TrainMember
	if len(names) == 0 {
		members, err = withoutObstacles(ts.readyMembers(seen))
	} else {
		members, err = ts.namedMembers(ctx, seen, names)
	}
	if err != nil {
		return ledger.Train{}, err
	}
	t, err := ts.reserve(ctx, members, len(names) == 0)
	if err != nil {
		return ledger.Train{}, err
	}
	err = pull.Record(ctx, ts.Ledger, sessions, seen.requests)
	if err == nil && driver != nil {
		t.Session, err = ts.startDriver(ctx, t, driver)
	}
	if err != nil {
		return ledger.Train{}, errors.Join(err, ts.cancel(context.WithoutCancel(ctx), t.ID))
	}
	return t, nil
}

// checkNames refuses what can be refused before the network is used.
func (ts Trains) checkNames(ctx context.Context, names []string, sessions []sweep.Entry) error {
	if len(names) > maxMembers {
		return errTooMany(len(names))
	}
	for _, name := range names {
		if _, err := sweep.Find(sessions, name); err == nil || pull.ParseNumber(name) != 0 {
			continue
		}
		if _, err := ts.Find(ctx, name); err != nil {
			return err
		}
		return fmt.Errorf("session %q is another clone's, or cannot be read; give the number of its pull request", name)
	}
	return nil
}

func errTooMany(members int) error {
	return fmt.Errorf("the train would have %d members, and the limit is %d; name some of them", members, maxMembers)
}

func (ts Trains) readyMembers(seen remoteState) []ledger.TrainMember {
	var members []ledger.TrainMember
	for i, entry := range seen.sessions {
		flags := entry.Session.Flags
		request := seen.requests[i]
		justOpened := request.Number != flags.Pull.Number && request.State == ledger.PullOpen
		ready := flags.Ready || (flags.AutoMerge && justOpened)
		if ready && request.State != ledger.PullMerged {
			members = append(members, ts.memberFor(entry, request))
		}
	}
	return members
}

// withoutObstacles leaves out drafts, and requests whose checks are failing. It fails if that leaves none.
func withoutObstacles(ready []ledger.TrainMember) ([]ledger.TrainMember, error) {
	members := slices.DeleteFunc(slices.Clone(ready), func(member ledger.TrainMember) bool {
		return pull.Obstacle(member.Pull) != ""
	})
	if len(members) == 0 && len(ready) > 0 {
		first := ready[0]
		return nil, fmt.Errorf("%s is ready, but #%d cannot be merged: %s; mend that, or name it to queue it anyway",
			labelOf(first), first.Pull.Number, pull.Obstacle(first.Pull))
	}
	return members, nil
}

func (ts Trains) namedMembers(ctx context.Context, seen remoteState, names []string) ([]ledger.TrainMember, error) {
	var members []ledger.TrainMember
	for _, name := range names {
		member, err := ts.namedMember(ctx, seen, name)
		if err != nil {
			return nil, err
		}
		if member.Pull.State == ledger.PullMerged {
			return nil, fmt.Errorf("%s is already merged; leave it out", labelOf(member))
		}
		if !includes(members, member) {
			members = append(members, member)
		}
	}
	return members, nil
}

// namedMember takes a session's name or a pull request's number. The request need not be any session's.
func (ts Trains) namedMember(ctx context.Context, seen remoteState, name string) (ledger.TrainMember, error) {
	number := pull.ParseNumber(name)
	if number == 0 {
		entry, err := sweep.Find(seen.sessions, name)
		if err != nil {
			return ledger.TrainMember{}, err
		}
		i := slices.IndexFunc(seen.sessions, func(other sweep.Entry) bool { return other.Session == entry.Session })
		return ts.memberFor(entry, seen.requests[i]), nil
	}
	for i, request := range seen.requests {
		if request.Number == number {
			return ts.memberFor(seen.sessions[i], request), nil
		}
	}
	request, err := seen.view.Number(ctx, number)
	return ledger.TrainMember{Pull: request}, err
}

// labelOf is what a person calls a member.
func labelOf(member ledger.TrainMember) string {
	return cmp.Or(member.Name, member.Session, fmt.Sprint("#", member.Pull.Number))
}

// includes reports that the member's pull request is among members, or its session with work still to merge.
func includes(members []ledger.TrainMember, member ledger.TrainMember) bool {
	return slices.ContainsFunc(members, func(other ledger.TrainMember) bool {
		sameSession := member.Session != "" && member.Session == other.Session
		sameRequest := member.Pull.Number != 0 && member.Pull.Number == other.Pull.Number
		return sameRequest || (sameSession && other.Pull.State != ledger.PullMerged)
	})
}

// reserve checks and claims the members in one write. With skipTaken it leaves out those of other trains.
func (ts Trains) reserve(ctx context.Context, members []ledger.TrainMember, skipTaken bool) (ledger.Train, error) {
	trains, err := ts.update(ctx, func(journal *ledger.Journal) error {
		free, err := freeMembers(journal.Trains, members, skipTaken)
		if err != nil {
			return err
		}
		journal.TrainsMade++
		journal.Trains = append(journal.Trains, ledger.Train{ID: idOf(journal.TrainsMade), Members: free})
		return nil
	})
	if err != nil {
		return ledger.Train{}, err
	}
	return trains[len(trains)-1], nil
}

func idOf(number int) string { return fmt.Sprint("t", number) }

// freeMembers returns the members that no running train has. It fails if there are none.
func freeMembers(trains []ledger.Train, members []ledger.TrainMember, skipTaken bool) ([]ledger.TrainMember, error) {
	var free []ledger.TrainMember
	whyNone := errors.New("no session is ready; mark some with `git shepherd ready`, or name sessions or pull requests")
	for _, member := range members {
		err := refuseIfTaken(trains, member)
		switch {
		case err == nil:
			free = append(free, member)
		case skipTaken:
			whyNone = err
		default:
			return nil, err
		}
	}
	if len(free) == 0 {
		return nil, whyNone
	}
	if len(free) > maxMembers {
		return nil, errTooMany(len(free))
	}
	return free, nil
}

func refuseIfTaken(trains []ledger.Train, member ledger.TrainMember) error {
	for _, t := range trains {
		if !t.Ended.IsZero() {
			continue
		}
		if member.Session != "" && member.Session == t.Session {
			return fmt.Errorf("%s runs train %s, so it cannot be a member; leave it out", labelOf(member), t.ID)
		}
		if includes(t.Members, member) {
			return fmt.Errorf("%s is already in train %s; leave it out, or run `git shepherd train end %[2]s`",
				labelOf(member), t.ID)
		}
	}
	return nil
}

// startDriver starts the train's agent, and records its session in the train.
func (ts Trains) startDriver(ctx context.Context, t ledger.Train, driver Driver) (id string, err error) {
	id, err = driver(ctx, "train-"+t.ID, promptFor(t))
	if err != nil {
		return "", err
	}
	_, err = ts.update(context.WithoutCancel(ctx), func(journal *ledger.Journal) error {
		for i := range journal.Trains {
			if journal.Trains[i].ID == t.ID {
				journal.Trains[i].Session = id
			}
		}
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("%w; its agent has started, so stop that with `git shepherd archive %s`", err, id)
	}
	return id, nil
}

// cancel takes back a train that never ran, with its events.
func (ts Trains) cancel(ctx context.Context, id string) error {
	_, err := ts.update(ctx, func(journal *ledger.Journal) error {
		journal.Trains = slices.DeleteFunc(journal.Trains, func(t ledger.Train) bool { return t.ID == id })
		journal.Events = slices.DeleteFunc(journal.Events, func(event ledger.Event) bool { return event.Train == id })
		if id == idOf(journal.TrainsMade) {
			journal.TrainsMade--
		}
		return nil
	})
	return err
}
