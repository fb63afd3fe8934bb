package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Sessions returns the request of each session, or a zero one. It writes nothing to the ledger.
func (v *View) Sessions(ctx context.Context, sessions []sweep.Entry) ([]ledger.PullRequest, error) {
	requests := make([]ledger.PullRequest, len(sessions))
	for i, e := range sessions {
		requests[i] = e.Session.Flags.Pull
	}
	if err := v.followSessions(ctx, sessions, requests); err != nil || len(v.heads) == 0 {
		return requests, err
	}
	made, err := v.commitsMade(ctx, sessions)
	if err != nil {
		return nil, err
	}
	numbers := map[string]int{}
	for number, head := range v.heads {
		numbers[head.ID] = max(numbers[head.ID], number)
	}
	fresh := make([]ledger.PullRequest, len(sessions))
	for i, e := range sessions {
		fresh[i] = v.newRequest(ctx, e, requests[i], made[i], numbers)
	}
	err = v.followSessions(ctx, sessions, fresh)
	for i, request := range fresh {
		if request.Number != 0 {
			requests[i] = request
		}
	}
	return requests, err
}

func (v *View) followSessions(ctx context.Context, sessions []sweep.Entry, requests []ledger.PullRequest) error {
	byBase := map[string][]followed{}
	for i, e := range sessions {
		base := v.baseOf(e.Session).ID
		byBase[base] = append(byBase[base], followed{&requests[i], e.Tip})
	}
	for base, group := range byBase {
		if err := v.follow(ctx, base, group); err != nil {
			return err
		}
	}
	return nil
}

// newRequest returns the newest request at one of a session's commits, if it supersedes the known one.
func (v *View) newRequest(ctx context.Context, e sweep.Entry, known ledger.PullRequest, made []string, numbers map[string]int) (found ledger.PullRequest) {
	for _, commit := range made {
		// An open request gives way only to a later one from the same branch.
		if numbers[commit] <= max(known.Number, found.Number) || known.State == ledger.PullOpen && commit != v.tipOf(known.Branch) && commit != e.Tip {
			continue
		}
		// A start that has been pruned has no history left to inherit from.
		if inherited, _ := v.manager.Repo.IsAncestor(ctx, commit, e.Session.Start); !inherited {
			found = ledger.PullRequest{Number: numbers[commit], State: ledger.PullOpen, Head: commit, Branch: v.branchOf(e, commit)}
		}
	}
	return found
}

// branchOf names the remote branch of a session's request, even if it has already gone.
func (v *View) branchOf(e sweep.Entry, head string) string {
	remote, upstream := v.config.Upstream(e.Branch)
	if remote != v.Base.Remote || upstream == v.baseOf(e.Session).Branch {
		upstream = ""
	}
	switch branch := v.branchAt(head, upstream, e.Branch); {
	case branch != "":
		return branch
	case upstream == "" && v.tracked(e.Branch) != "":
		return e.Branch
	}
	return upstream
}

// Own returns the entries that are this clone's readable sessions, oldest first.
func Own(entries []sweep.Entry) []sweep.Entry {
	own := slices.DeleteFunc(slices.Clone(entries), func(e sweep.Entry) bool { return e.Session == nil || e.Session.Foreign || e.Session.Err != nil })
	slices.SortStableFunc(own, func(a, b sweep.Entry) int { return a.Session.Created.Compare(b.Session.Created) })
	return own
}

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
	known := s.Flags.Pull
	write := func(event, detail string, change func(*ledger.Flags)) error {
		edit := func(lease *ledger.Lease) bool {
			before := lease.Flags
			if before.Pull == known { // else another command has looked since
				change(&lease.Flags)
			}
			return lease.Flags != before
		}
		var now ledger.Session
		var err error
		if event == "" {
			now, err = book.Update(ctx, s.ID, "follow", edit)
		} else {
			now, _, err = book.Announce(ctx, s.ID, event, detail, edit)
		}
		if err == nil {
			*s = now
		}
		return err
	}
	appeared := request.Number != known.Number
	if appeared && s.Flags.Plan.Phase == ledger.Planning {
		err := write("plan-gate", fmt.Sprintf("executing: #%d has appeared", request.Number), func(f *ledger.Flags) {
			if f.Plan.Phase == ledger.Planning {
				f.Plan.Phase = ledger.Executing
			}
		})
		if err != nil {
			return err
		}
	}
	if appeared && s.Flags.AutoMerge && request.State == ledger.PullOpen {
		if err := write("ready", fmt.Sprintf("#%d has appeared", request.Number), func(f *ledger.Flags) { f.Ready = f.Ready || f.AutoMerge }); err != nil {
			return err
		}
	}
	event := "" // a push moves the head, and is no event
	if appeared || request.State != known.State {
		event = "pull-request"
	}
	return write(event, fmt.Sprintf("#%d %s", request.Number, request.State), func(f *ledger.Flags) { f.Pull = request })
}
