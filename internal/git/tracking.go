package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// TracksEveryBranch is false in a clone of a single branch, where a remote's other branches only look gone.
func (c *Config) TracksEveryBranch(remote string) bool {
	return slices.ContainsFunc(c.All("remote."+remote+".fetch"), func(refspec string) bool {
		return strings.HasPrefix(strings.TrimPrefix(refspec, "+"), Heads+"*:"+Remotes)
	})
}

// fetchesBranch reports that a fetch from the remote would bring a branch, or all that a pattern matches.
func (c *Config) fetchesBranch(remote, branch string) bool {
	return slices.ContainsFunc(c.All("remote."+remote+".fetch"), func(refspec string) bool {
		return MatchBranch(sourceOf(refspec), Heads+branch)
	})
}

func sourceOf(refspec string) string {
	source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	return source
}

// ExplainGoneBranch is for a fetch that failed. If the cause is that the remote no longer has
// a branch that this clone fetches by name, it says so. Otherwise it returns the failure.
func (rm *Remote) ExplainGoneBranch(ctx context.Context, failure error) error {
	var named []string
	for _, refspec := range rm.config.All(rm.setting("fetch")) {
		source := sourceOf(refspec)
		if strings.HasPrefix(source, Heads) && !strings.Contains(source, "*") {
			named = append(named, source)
		}
	}
	// A remote that could not be reached is not tried again.
	if !errors.Is(failure, errNoRemoteRef) {
		return failure
	}
	listing, err := rm.Listing(ctx, append([]string{"HEAD"}, named...)...)
	if err != nil {
		return failure
	}
	var gone, left []string
	for _, name := range named {
		if listing.Refs.Get(name).ID == "" {
			gone = append(gone, ShortName(name))
		} else {
			left = append(left, QuoteWord(ShortName(name)))
		}
	}
	if len(left) == 0 {
		left = []string{QuoteWord(cmp.Or(listing.DefaultBranch, "*"))}
	}
	if len(gone) == 0 {
		return failure
	}
	return fmt.Errorf("%s no longer has %s, which this clone fetches by name; run `git remote set-branches %s %s`",
		rm.Name, strings.Join(gone, " or "), QuoteWord(rm.Name), strings.Join(left, " "))
}

// RemoteBranch is a branch as a remote names it.
type RemoteBranch struct{ Remote, Name string }

// PushedAs lists where a local branch is known to have been pushed, and may still be.
// A long-lived upstream is only where the branch began.
func PushedAs(config *Config, refs Refs, branch string) []RemoteBranch {
	var places []RemoteBranch
	for _, ref := range RemoteCopies(config, refs, branch) {
		base := BaseAt(config, refs, ref.Name)
		places = append(places, RemoteBranch{Remote: base.Remote, Name: base.Branch})
	}
	remote, upstream := config.Upstream(branch)
	if slices.Contains(config.Remotes(), remote) && !config.TracksEveryBranch(remote) {
		places = append(places, RemoteBranch{Remote: remote, Name: upstream})
	}
	return slices.DeleteFunc(places, func(place RemoteBranch) bool { return IsLongLived(place.Name) })
}

// Copies is what remotes say of some local branches.
type Copies struct {
	// Commits has the commits at which the remotes have each branch now.
	Commits map[string][]string
	// Unanswered has the branches that may be on a remote which could not be asked. They have no Commits.
	Unanswered map[string]bool
	// Failures has an error for each such remote.
	Failures []error
}

// AskForCopies asks each remote once, so the answer is right for a branch that this clone
// does not fetch. A remote that fails leaves only its own branches unanswered.
func (r *Repo) AskForCopies(ctx context.Context, config *Config, refs Refs, branches []string) Copies {
	copies := Copies{Commits: map[string][]string{}, Unanswered: map[string]bool{}}
	listings := map[string]Refs{}
	failed := map[string]bool{}
	for _, branch := range branches {
		places := PushedAs(config, refs, branch)
		if usual := config.UsualRemote(); usual != "" && !config.TracksEveryBranch(usual) {
			places = append(places, RemoteBranch{Remote: usual, Name: branch})
		}
		for _, place := range places {
			if _, asked := listings[place.Remote]; !asked {
				listing, err := r.listHeads(ctx, config, place.Remote)
				listings[place.Remote] = listing
				if err != nil {
					failed[place.Remote] = true
					copies.Failures = append(copies.Failures, err)
				}
			}
			if failed[place.Remote] {
				copies.Unanswered[branch] = true
				delete(copies.Commits, branch)
				break
			}
			if id := listings[place.Remote].Get(Heads + place.Name).ID; id != "" {
				copies.Commits[branch] = append(copies.Commits[branch], id)
			}
		}
	}
	return copies
}

func (r *Repo) listHeads(ctx context.Context, config *Config, name string) (Refs, error) {
	remote, err := r.Remote(config, name)
	if err != nil {
		return nil, err
	}
	return remote.List(ctx, Heads+"*")
}
