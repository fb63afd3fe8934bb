package archive

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Relaunch starts request in target, and only then discards the old session, but no
// branch that it did not make. If the start fails, the old session is as it was.
func Relaunch(
	ctx context.Context, old *fleet.Session, target *fleet.Fleet, request launch.Request,
) (*fleet.Session, Result, error) {
	config, err := old.Fleet.Repo.Config(ctx)
	if err != nil {
		return nil, Result{}, err
	}
	stays := func(branch string) bool {
		madeForSession := strings.HasPrefix(branch+"-", git.SessionPrefix(config)+old.ID()+"-")
		return branch == old.Agent.Branch || !madeForSession
	}
	if err := request.Check(target.Repo); err != nil {
		return nil, Result{}, err
	}
	if err := checkDiscard(ctx, old, stays(old.Branch)); err != nil {
		return nil, Result{}, fmt.Errorf("session %s could not be discarded, so nothing was started: %w", old.ID(), err)
	}
	fresh, err := startInstead(ctx, old, target, request)
	if err != nil {
		return nil, Result{}, err
	}
	result, err := discardSparing(ctx, old, stays)
	if err != nil {
		return fresh, result, fmt.Errorf("session %s has started, but %s was not discarded: %w",
			fresh.ID(), old.ID(), err)
	}

	if old.Tip != "" && stays(old.Branch) {
		result.Notes = append(result.Notes, "The branch "+old.Branch+" is kept, with its commits.")
	}
	// The new session's name got a suffix while the old session still had the name.
	if len(result.Reaped) == 1 && request.Name == old.Session.Name && fresh.Session.Name != request.Name {
		if err := inheritName(ctx, fresh, request.Name); err != nil {
			result.Warnings = append(result.Warnings, err)
		}
	}
	return fresh, result, nil
}

// startInstead starts the session that is to replace old, and hands it the branch that it takes.
func startInstead(
	ctx context.Context, old *fleet.Session, target *fleet.Fleet, request launch.Request,
) (*fleet.Session, error) {
	rejoin, err := old.Fleet.LeaveBranches(ctx, old.Entry, func(branch string) bool { return branch == request.Branch })
	if err != nil {
		return nil, err
	}
	fresh, err := launch.Start(ctx, target, request)
	if err == nil {
		return fresh, nil
	}
	if failure := rejoin(ctx); failure != nil {
		return nil, errors.Join(err, failure)
	}
	return nil, fmt.Errorf("%w; session %s is as it was", err, old.ID())
}

// discardSparing discards a session without the branches that stay. A session that is kept keeps those too.
func discardSparing(ctx context.Context, old *fleet.Session, stays func(branch string) bool) (Result, error) {
	rejoin, err := old.Fleet.LeaveBranches(ctx, old.Entry, stays)
	if err != nil {
		return Result{}, err
	}
	result, err := Sessions(ctx, old.Fleet, []*fleet.Session{old}, Options{Discard: true})
	if len(result.Reaped) == 0 {
		err = errors.Join(err, rejoin(ctx))
	}
	return result, err
}

// checkDiscard names what would keep the session even once its pane has closed.
func checkDiscard(ctx context.Context, s *fleet.Session, branchStays bool) error {
	if err := checkPane(ctx, s, false); err != nil || s.InMainCheckout() {
		return err
	}
	entry, err := s.Fleet.Sweeper.Explain(ctx, s.Session.FullID())
	if err != nil {
		return err
	}
	for _, hold := range entry.Holds {
		info := hold.Code.Info()
		// What makes it live ends with its pane, or is for checkWorktree to find.
		passes := info.Discardable || info.State == sweep.Live || (branchStays && info.Topic == sweep.AboutBranch)
		if !passes {
			return inUse{why: hold.Detail, remedy: hold.Remedy}
		}
	}
	return checkWorktree(ctx, s)
}

func inheritName(ctx context.Context, s *fleet.Session, name string) error {
	if err := s.Fleet.InheritName(ctx, s.Entry, name); err != nil {
		return err
	}
	return s.Relabel(ctx)
}
