// Package pull finds pull and merge requests, and what has become of them, in
// the refs that a forge keeps. That needs no token. Where shepherd.forge names a
// source, the source's word on a request replaces what the refs only suggest.
package pull

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/forge"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const (
	listTimeout  = time.Minute
	fetchTimeout = 10 * time.Minute
)

var errFetchTimeout = errors.New("no end within ten minutes")

// ErrNoRemote is returned where there is no remote that could have pull requests.
var ErrNoRemote = errors.New("pull requests need a remote that has the base; " +
	"add one with `git remote add`, or set shepherd.base to its branch")

// View is one listing of the base's remote, with a base that is at least as fresh as the listing.
type View struct {
	// Base is the remote's side of the repository's base.
	Base git.Base

	manager *session.Manager
	remote  *git.Remote
	config  *git.Config
	// source is nil where only git is asked.
	source *forge.Source
	// refsBefore and refs are this clone's refs on either side of the fetch.
	refsBefore git.Refs
	refs       git.Refs
	// listed is the remote's refs, and heads those of its requests, by number.
	listed git.Refs
	heads  map[int]git.Ref
}

// newView finds the base's remote and its source of requests. It does not use the network.
func newView(ctx context.Context, m *session.Manager) (*View, error) {
	config, refs, base, err := m.Repo.Survey(ctx, "")
	if err != nil {
		return nil, err
	}
	v := &View{manager: m, config: config, refsBefore: refs, refs: refs}
	v.Base = v.onRemote(base)
	if v.Base.Remote == "" {
		return nil, ErrNoRemote
	}
	v.remote, err = m.Repo.Remote(config, v.Base.Remote)
	if err != nil {
		return nil, err
	}
	v.remote.Unattended = m.Sweeper.Policy.Unattended
	v.source, err = forge.Configured(ctx, m.Repo, config, v.remote)
	return v, err
}

// Look lists the remote, and fetches if that shows news for the base or for one of the sessions.
func Look(ctx context.Context, m *session.Manager, sessions []sweep.Entry) (*View, error) {
	v, err := newView(ctx, m)
	if err != nil {
		return nil, err
	}
	if err := v.list(ctx); err != nil {
		return nil, err
	}
	// A forge merges before it deletes a branch, so the fetch must come second.
	if v.stale(v.Base.Branch) || slices.ContainsFunc(sessions, v.hasNews) {
		if err := v.fetch(ctx); err != nil {
			return nil, err
		}
	}
	if v.stale(v.Base.Branch) && v.Base.ID == v.tracked(v.Base.Branch) {
		return nil, fmt.Errorf("a fetch does not update %s; add it with `git remote set-branches --add %s %s`",
			v.Base.Name(), v.Base.Remote, v.Base.Branch)
	}
	return v, nil
}

func (v *View) list(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, listTimeout, errors.New("no answer within a minute"))
	defer cancel()
	listed, err := v.remote.List(ctx, append(git.RequestPatterns(), git.Heads+"*")...)
	if err != nil {
		return err
	}
	v.listed = listed
	v.heads = listed.RequestHeads()
	// A remote that shows nothing would otherwise close every request.
	if v.tipOf(v.Base.Branch) == "" {
		return fmt.Errorf("%s no longer has the base, %s; run `git remote set-head %[1]s --auto`, or set shepherd.base",
			v.Base.Remote, v.Base.Branch)
	}
	return nil
}

// fetch gets the refspecs or, without any, the remote-tracking branches.
func (v *View) fetch(ctx context.Context, refspecs ...string) error {
	const retries = 3
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, errFetchTimeout)
	defer cancel()
	err := v.remote.Fetch(ctx, false, refspecs...)
	// A watch and a command may fetch at once.
	for try := 0; try < retries && errors.Is(err, git.ErrFetchRace); try++ {
		err = v.remote.Fetch(ctx, false, refspecs...)
	}
	if err != nil || len(refspecs) > 0 {
		return err
	}
	v.refs, err = v.manager.Repo.Refs(ctx, git.Heads, git.Remotes)
	v.Base = git.BaseAt(v.config, v.refs, v.Base.Ref)
	return err
}

// onRemote returns the remote-tracking branch that a local base stands for. Requests are merged there.
func (v *View) onRemote(base git.Base) git.Base {
	if base.Remote != "" || base.Branch == "" {
		return base
	}
	remote, branch := v.config.Upstream(base.Branch)
	return git.BaseAt(v.config, v.refs, git.Remotes+cmp.Or(remote, "origin")+"/"+cmp.Or(branch, base.Branch))
}

// baseOf returns where a session's request is merged.
func (v *View) baseOf(s *ledger.Session) git.Base {
	base := v.onRemote(git.BaseAt(v.config, v.refs, s.Base))
	if s.BasePinned && base.Remote == v.Base.Remote {
		return base
	}
	return v.Base
}

// tipOf returns where the remote has a branch, or "".
func (v *View) tipOf(branch string) string { return v.listed.Get(git.Heads + branch).ID }

// tracked returns where this clone had the remote's branch before the fetch, or "".
func (v *View) tracked(branch string) string {
	return v.refsBefore.Get(git.Remotes + v.Base.Remote + "/" + branch).ID
}

func (v *View) stale(branch string) bool { return v.tracked(branch) != v.tipOf(branch) }

// hasNews reports that a session's base has moved on the remote, or its branch has gone from there.
func (v *View) hasNews(e sweep.Entry) bool {
	branch := cmp.Or(e.Session.Flags.Pull.Branch, e.Branch)
	deleted := v.tracked(branch) != "" && v.tipOf(branch) == ""
	return deleted || v.stale(v.baseOf(e.Session).Branch)
}

// branchAt returns a branch that the remote has at a commit, a preferred one if it can.
func (v *View) branchAt(commit string, preferred ...string) string {
	for _, branch := range preferred {
		if branch != "" && v.tipOf(branch) == commit {
			return branch
		}
	}
	for _, ref := range v.listed.Under(git.Heads) {
		branch := git.ShortName(ref.Name)
		if ref.ID == commit && branch != v.Base.Branch {
			return branch
		}
	}
	return ""
}

// Number returns the request with a number, as it stands now.
func (v *View) Number(ctx context.Context, number int) (ledger.PullRequest, error) {
	request := ledger.PullRequest{Number: number, State: ledger.PullOpen}
	// A source also knows the requests of a forge that keeps no refs for them.
	if v.heads[number].ID != "" || (v.source != nil && len(v.heads) == 0) {
		if err := v.Follow(ctx, &request); err != nil {
			return ledger.PullRequest{}, err
		}
	}
	if request.Head == "" {
		return ledger.PullRequest{}, fmt.Errorf("%s has no pull request #%d; see `git ls-remote %[1]s '*/%[2]d/head'`",
			v.Base.Remote, number)
	}
	return request, nil
}

// ParseNumber reads "12" or "#12". It returns 0 for anything else.
func ParseNumber(text string) int {
	number, err := strconv.ParseUint(strings.TrimPrefix(text, "#"), 10, 31)
	if err != nil {
		return 0
	}
	return int(number)
}
