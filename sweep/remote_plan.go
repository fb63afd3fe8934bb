package sweep

import (
	"context"
)

// A sweep of a remote has the same three steps as a sweep of a clone:
//
//	remote_facts.go    fetches, and judges each branch
//	remote_decide.go   is the pure function from those facts to holds
//	remote_reap.go     writes the trash record, and then deletes
//
// It has one more thing to fear. Deleting a branch closes the open requests from
// it and re-targets those into it, and no undo repairs that. remote_requests.go
// finds them: exactly if there is a RequestSource, and otherwise from the heads
// that the forge keeps in refs, keeping whatever is in doubt.

// RemoteOptions shapes a sweep of a remote, beside the Sweeper's Policy.
type RemoteOptions struct {
	// Names limits the sweep to these branches.
	Names []string
	// DryRun changes nothing on the remote.
	DryRun bool
	// Only holds each branch that matches none of these patterns. The patterns
	// of shepherd.only, in git config and in .shepherdconfig, apply as well.
	Only []string
	// Max, unless it is nil, is the most branches to delete. A lower shepherd.max wins.
	Max *int
	// Requests says which requests are open. If it is nil, the sweep goes by git
	// alone, and refuses to run where shepherd.forge asks for more.
	Requests RequestSource
}

// RequestSource asks a forge about its pull or merge requests. Its error stops the sweep.
//
// It may also have a method Merged, of the same type as Open, which returns the requests
// that were merged lately. The sweep then keeps a branch that several of them were from.
type RequestSource interface {
	// Open returns every open request.
	Open(ctx context.Context) ([]Request, error)
	// Numbered returns those of the numbered requests that it knows, open or not.
	Numbered(ctx context.Context, numbers []int) ([]Request, error)
}

// Request is a pull or merge request.
type Request struct {
	Number int
	// Head is the branch that it is from, and Base the branch that it is aimed at.
	Head string
	Base string
	// Fork reports that Head is a branch of another repository.
	Fork   bool
	Draft  bool
	Author string
}

// RemoteOutcome is what a sweep of a remote did or, in a dry run, would do.
type RemoteOutcome struct {
	Outcome
	// Branches says more of each branch, by its name.
	Branches map[string]RemoteBranch
}

// RemoteBranch says whose a remote's branch is, and what requests it has had.
type RemoteBranch struct {
	// Author is the name of its tip's author.
	Author string
	// Requests are the numbers of the requests whose head is its tip, and of those open from it, in order.
	Requests []int
}

// SweepRemote deletes the branches of a remote that are proved landed, each only
// at the commit that was judged. The trash record reaches the remote first.
func (s *Sweeper) SweepRemote(ctx context.Context, remote string, options RemoteOptions) (RemoteOutcome, error) {
	var outcome RemoteOutcome
	sweep := func() error {
		f, err := s.gatherRemote(ctx, remote, options)
		if err != nil {
			return err
		}
		outcome = RemoteOutcome{Outcome: s.describeRemote(f).Outcome(), Branches: f.details()}
		if options.DryRun {
			return nil
		}
		if err := f.remote.RefuseSeveralURLs(); err != nil {
			return err
		}
		if err := s.deleteOnRemote(ctx, f, &outcome.Outcome); err != nil {
			return err
		}
		outcome.warn("tidy the remote's trash", s.tidyRemoteTrash(ctx, f))
		return nil
	}

	var err error
	if options.DryRun {
		err = sweep()
	} else {
		err = s.Exclusively(ctx, sweep)
	}
	return outcome, err
}

// ReapRemote is SweepRemote with no option but the names of branches.
func (s *Sweeper) ReapRemote(ctx context.Context, remote string, names ...string) (Outcome, error) {
	outcome, err := s.SweepRemote(ctx, remote, RemoteOptions{Names: names})
	return outcome.Outcome, err
}

// PlanRemote fetches, and returns what ReapRemote would do. It changes nothing on the remote.
func (s *Sweeper) PlanRemote(ctx context.Context, remote string, names ...string) (Plan, error) {
	f, err := s.gatherRemote(ctx, remote, RemoteOptions{Names: names})
	if err != nil {
		return Plan{}, err
	}
	return s.describeRemote(f), nil
}

func (s *Sweeper) describeRemote(f *remoteFacts) Plan {
	holds := f.decide(s.Policy)
	withHistory := f.decide(s.withHistory())
	return Plan{
		Base:            f.base.Name(),
		Entries:         f.entries(holds),
		MoreWithHistory: len(f.going(withHistory)) - len(f.going(holds)),
		Warnings:        f.protected.faults,
	}
}

func (f *remoteFacts) details() map[string]RemoteBranch {
	details := map[string]RemoteBranch{}
	for _, branch := range f.branches {
		details[branch.Branch] = RemoteBranch{Author: branch.author, Requests: branch.requestNumbers()}
	}
	return details
}
