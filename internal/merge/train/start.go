package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const maxMembers = 100

// Driver starts the session that merges a train, with this prompt.
type Driver func(ctx context.Context, name, prompt string) (*fleet.Seat, error)

// Start makes a train of the named sessions and pull requests, in that order, or
// else of the sessions that are ready. With no driver, a person merges them.
func (y Trains) Start(ctx context.Context, names []string, driver Driver) (ledger.Train, error) {
	sessions, err := y.sessions(ctx)
	if err != nil {
		return ledger.Train{}, err
	}
	if len(names) > maxMembers {
		return ledger.Train{}, errTooMany(len(names))
	}
	for _, name := range names { // before the network
		if _, unknown := sweep.Find(sessions, name); unknown != nil && pull.ParseNumber(name) == 0 {
			_, err := y.Find(ctx, name)
			return ledger.Train{}, cmp.Or(err, fmt.Errorf("session %q is another clone's, or cannot be read; give the number of its pull request", name))
		}
	}
	view, requests, err := y.look(ctx, sessions)
	if err != nil {
		return ledger.Train{}, err
	}
	members := y.ready(sessions, requests)
	if len(names) > 0 {
		if members, err = y.named(ctx, view, names, sessions, requests); err != nil {
			return ledger.Train{}, err
		}
	}
	t, err := y.reserve(ctx, members, len(names) == 0)
	if err != nil {
		return t, err
	}
	if err = pull.Record(ctx, y.Ledger, sessions, requests); err == nil && driver != nil {
		err = y.drive(ctx, &t, driver)
	}
	if err != nil {
		err = errors.Join(err, y.cancel(context.WithoutCancel(ctx), t.ID))
	}
	return t, err
}

func errTooMany(n int) error {
	return fmt.Errorf("the train would have %d members, and the limit is %d; name some of them", n, maxMembers)
}

func (y Trains) ready(sessions []sweep.Entry, requests []ledger.PullRequest) (members []ledger.TrainMember) {
	for i, e := range sessions {
		flags := e.Session.Flags
		appears := flags.AutoMerge && requests[i].Number != flags.Pull.Number && requests[i].State == ledger.PullOpen
		if (flags.Ready || appears) && requests[i].State != ledger.PullMerged {
			members = append(members, y.member(e, requests[i]))
		}
	}
	return members
}

func (y Trains) named(ctx context.Context, view *pull.View, names []string, sessions []sweep.Entry, requests []ledger.PullRequest) (members []ledger.TrainMember, err error) {
	for _, name := range names {
		number := pull.ParseNumber(name)
		i := slices.IndexFunc(requests, func(r ledger.PullRequest) bool { return r.Number == number })
		if number == 0 {
			e, _ := sweep.Find(sessions, name) // Start has checked it
			i = slices.IndexFunc(sessions, func(other sweep.Entry) bool { return other.Session == e.Session })
		}
		var m ledger.TrainMember
		if i >= 0 {
			m = y.member(sessions[i], requests[i])
		} else if m.Pull, err = view.Number(ctx, number); err != nil {
			return nil, err
		}
		if m.Pull.State == ledger.PullMerged {
			return nil, fmt.Errorf("%s is already merged; leave it out", Label(m))
		}
		if !slices.ContainsFunc(members, same(m)) {
			members = append(members, m)
		}
	}
	return members, nil
}

// Label is what a person calls a member.
func Label(m ledger.TrainMember) string {
	return cmp.Or(m.Name, m.Session, fmt.Sprint("#", m.Pull.Number))
}

func same(a ledger.TrainMember) func(ledger.TrainMember) bool {
	return func(b ledger.TrainMember) bool {
		return a.Session != "" && a.Session == b.Session && b.Pull.State != ledger.PullMerged || a.Pull.Number != 0 && a.Pull.Number == b.Pull.Number
	}
}

// reserve checks and claims the members in one write. With skipTaken it leaves out those of other trains.
func (y Trains) reserve(ctx context.Context, members []ledger.TrainMember, skipTaken bool) (ledger.Train, error) {
	trains, err := y.update(ctx, func(j *ledger.Journal) error {
		t := ledger.Train{ID: fmt.Sprint("t", j.TrainsMade+1)}
		refusal := errors.New("no session is ready; mark some with `git shepherd ready`, or name sessions or pull requests")
		for _, m := range members {
			if taken := takenBy(j.Trains, m); taken == nil {
				t.Members = append(t.Members, m)
			} else if refusal = taken; !skipTaken {
				return refusal
			}
		}
		switch {
		case len(t.Members) == 0:
			return refusal
		case len(t.Members) > maxMembers:
			return errTooMany(len(t.Members))
		}
		j.Trains, j.TrainsMade = append(j.Trains, t), j.TrainsMade+1
		return nil
	})
	if err != nil {
		return ledger.Train{}, err
	}
	return trains[len(trains)-1], nil
}

func takenBy(trains []ledger.Train, m ledger.TrainMember) error {
	for _, t := range trains {
		switch {
		case !t.Ended.IsZero():
		case m.Session != "" && m.Session == t.Session:
			return fmt.Errorf("%s runs train %s, so it cannot be a member; leave it out", Label(m), t.ID)
		case slices.ContainsFunc(t.Members, same(m)):
			return fmt.Errorf("%s is already in train %s; leave it out, or run `git shepherd train end %[2]s`", Label(m), t.ID)
		}
	}
	return nil
}

func (y Trains) drive(ctx context.Context, t *ledger.Train, driver Driver) error {
	seat, err := driver(ctx, "train-"+t.ID, prompt(*t))
	if err != nil {
		return err
	}
	t.Session = seat.ID()
	_, err = y.update(context.WithoutCancel(ctx), func(j *ledger.Journal) error {
		if i := slices.IndexFunc(j.Trains, func(other ledger.Train) bool { return other.ID == t.ID }); i >= 0 {
			j.Trains[i].Session = t.Session
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w; its agent has started, so stop that with `git shepherd archive %s`", err, t.Session)
	}
	return nil
}

// cancel takes back a train that never ran, with its events.
func (y Trains) cancel(ctx context.Context, id string) error {
	_, err := y.update(ctx, func(j *ledger.Journal) error {
		j.Trains = slices.DeleteFunc(j.Trains, func(t ledger.Train) bool { return t.ID == id })
		j.Events = slices.DeleteFunc(j.Events, func(e ledger.Event) bool { return e.Train == id })
		if id == fmt.Sprint("t", j.TrainsMade) {
			j.TrainsMade--
		}
		return nil
	})
	return err
}

// prompt names members by number and ID alone: a branch's name is somebody else's text.
func prompt(t ledger.Train) string {
	var queue strings.Builder
	for i, m := range t.Members {
		if m.Pull.Number != 0 {
			fmt.Fprintf(&queue, "%d. #%d\n", i+1, m.Pull.Number)
		} else {
			fmt.Fprintf(&queue, "%d. that of session %s, once it is open\n", i+1, m.Session)
		}
	}
	return fmt.Sprintf("Merge these pull requests, one at a time and in this order, with the forge's command-line tool (such as gh or glab):\n\n%s\n"+
		"For each one: bring it up to date with its base if it needs that, wait for its checks, and merge it in the way that this repository usually does. "+
		"Never bypass a check or a review. If one cannot be merged, leave it open, say why, and go on to the next. Merge nothing else.\n\n"+
		"Run `git shepherd train status %s` after each merge; it also shows the numbers that are not known yet. "+
		"When you have been through them all, run `git shepherd train end %[2]s`.", &queue, t.ID)
}
