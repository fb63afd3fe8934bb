package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// remoteFacts is all that the plan for a remote depends on. Its refs are the
// remote's branches, under the names that remote-tracking branches would have.
type remoteFacts struct {
	facts
	remote *git.Remote
	// bases are the branches on which work may land. The first is facts.base.
	bases []git.Base
	// branches has the facts' subjects, in their order.
	branches []*remoteBranch
	// requestHeads has the head of each request that the forge keeps a ref for, by number.
	requestHeads map[int]git.Ref
	// running has the refs of the leases whose holder runs on this machine.
	running map[string]bool
	limits  remoteLimits
}

// remoteBranch is the facts about one branch of a remote.
type remoteBranch struct {
	*subject
	author    string
	protected bool
	// permanent marks a base, the default branch, and a name such as develop or release/1.0. Only a
	// landing in such a branch settles a request: a user's pattern may cover a mere experiment.
	permanent bool
	// requestsAtTip are the numbers of the requests whose head is the tip.
	requestsAtTip []int

	// openFrom and openInto are the open requests that it is the head and the base of. Only a source gives them.
	openFrom []Request
	openInto []Request

	// The rest is set only for a branch that is proved and not protected.

	// doubt says why, going by git alone, it may be the head of an open request.
	doubt string
	// builtOnBy names an unlanded branch or request that is built on it.
	builtOnBy string
	// fastForwarded marks a tip on the base's first-parent line that got there by this branch's request.
	fastForwarded bool
	// timesMerged is set if it has been merged so often that it must be meant to stay.
	timesMerged int
	// putBackAfter is the run that deleted it, if it is back with no new work.
	putBackAfter string
}

// onMainline reports that the tip is a commit of the base's first-parent line.
func (b *remoteBranch) onMainline() bool { return b.isAncestor() && b.Landed.Witness == b.Tip }

func (b *remoteBranch) requestNumbers() []int {
	numbers := slices.Clone(b.requestsAtTip)
	for _, request := range b.openFrom {
		numbers = append(numbers, request.Number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// candidates lists the branches that could go, for all that their verdicts and protection say.
func (f *remoteFacts) candidates() []*remoteBranch {
	return filter(f.branches, func(b *remoteBranch) bool { return b.Landed.Verdict.Proved() && !b.protected })
}

// branchTips has the commits at which the remote has a branch.
func (f *remoteFacts) branchTips() map[string]bool {
	tips := map[string]bool{}
	for _, branch := range f.branches {
		tips[branch.Tip] = true
	}
	return tips
}

// trackingPrefix starts the name of each of the facts' refs.
func (f *remoteFacts) trackingPrefix() string { return git.Remotes + f.remote.Name + "/" }

// tipOf returns where the remote has a branch, or "".
func (f *remoteFacts) tipOf(branch string) string { return f.refs.Get(f.trackingPrefix() + branch).ID }

// fetchRemote gets all of a remote's branches and its ledger, whatever kind of clone this is.
func (s *Sweeper) fetchRemote(ctx context.Context, name string) (*remoteFacts, error) {
	config, err := s.repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	remote, err := s.repo.Remote(config, name)
	if err != nil {
		return nil, err
	}
	if err := remote.RefuseMirror(); err != nil {
		return nil, err
	}

	s.progress("fetching %s", name)
	// The remote-tracking branches are the user's, and may cover less or more than this mirror.
	mirror := "refs/shepherd/remotes/" + name + "/heads/"
	if err := remote.FetchWith(ctx, git.FetchOptions{Unshallow: true}, "+"+git.Heads+"*:"+mirror+"*"); err != nil {
		return nil, err
	}
	if err := s.Ledger.Fetch(ctx, name); err != nil {
		return nil, err
	}

	f := &remoteFacts{facts: facts{config: config}, remote: remote}
	f.runs, err = s.Ledger.Runs(ctx, name)
	if err != nil {
		return nil, err
	}
	mirrored, err := s.repo.Refs(ctx, mirror)
	for _, ref := range mirrored {
		f.refs = append(f.refs, git.Ref{Name: f.trackingPrefix() + strings.TrimPrefix(ref.Name, mirror), ID: ref.ID})
	}
	return f, err
}

// gatherRemote collects the facts. Any part that fails stops the sweep, so that none is ever taken for "nothing".
func (s *Sweeper) gatherRemote(ctx context.Context, name string, options RemoteOptions) (*remoteFacts, error) {
	f, err := s.fetchRemote(ctx, name)
	if err != nil {
		return nil, err
	}
	//safety:false a sweep never does without the source that is set
	if options.Requests == nil && settings.Forge.Value(f.config) != "" {
		return nil, fmt.Errorf("%s is set, so this sweep needs RemoteOptions.Requests", settings.Forge.Key)
	}
	listing, err := f.remote.Listing(ctx, append(git.RequestPatterns(), "HEAD", git.Heads+"*")...)
	if err != nil {
		return nil, err
	}
	f.requestHeads = listing.Refs.RequestHeads()
	if err := s.readRemoteSettings(ctx, f, listing, options); err != nil {
		return nil, err
	}
	if err := s.readRemoteLeases(ctx, f); err != nil {
		return nil, err
	}
	f.addBranches()
	if err := f.consider(options.Names); err != nil {
		return nil, fmt.Errorf("on %s: %w", name, err)
	}

	s.progress("checking %s", count(len(f.subjects), "tip"))
	if err := s.judgeBranches(ctx, f); err != nil {
		return nil, err
	}
	history, err := s.readBaseHistory(ctx, f)
	if err != nil {
		return nil, err
	}
	if err := s.findLongLived(ctx, f, history); err != nil {
		return nil, err
	}
	if err := s.findPutBack(ctx, f); err != nil {
		return nil, err
	}
	// The requests come last, so that the answer is as fresh as it can be.
	if err := s.findRequests(ctx, f, history, options.Requests); err != nil {
		return nil, err
	}
	s.askRules(ctx, f.subjects)
	f.now = s.Ledger.Now()
	return f, context.Cause(ctx)
}

func (s *Sweeper) readRemoteLeases(ctx context.Context, f *remoteFacts) error {
	sessions, err := s.Ledger.Sessions(ctx)
	if err != nil {
		return err
	}
	f.sessions = sessions
	f.running = map[string]bool{}
	for _, session := range sessions {
		if session.Holder != nil && proc.Identity(*session.Holder).State() == proc.Running {
			f.running[session.Ref] = true
		}
	}
	return nil
}

// addBranches makes a subject of each of the remote's branches.
func (f *remoteFacts) addBranches() {
	requestsAt := f.requestsByHead()
	for _, ref := range f.refs {
		name := strings.TrimPrefix(ref.Name, f.trackingPrefix())
		_, hasPermanentName := firstMatch(git.LongLivedBranches, name)
		branch := &remoteBranch{
			subject:       &subject{Entry: Entry{Branch: name, Tip: ref.ID}},
			protected:     len(f.protected.holds(name)) > 0,
			permanent:     hasPermanentName || f.protected.roles[name] != "",
			requestsAtTip: requestsAt[ref.ID],
		}
		f.branches = append(f.branches, branch)
		f.subjects = append(f.subjects, branch.subject)
	}
}

// requestsByHead returns the numbers of the requests at each commit, in order.
func (f *remoteFacts) requestsByHead() map[string][]int {
	numbers := map[string][]int{}
	for number, head := range f.requestHeads {
		numbers[head.ID] = append(numbers[head.ID], number)
	}
	for _, list := range numbers {
		slices.Sort(list)
	}
	return numbers
}

// judgeBranches gives each branch its verdict, the base that gave it, and its author.
func (s *Sweeper) judgeBranches(ctx context.Context, f *remoteFacts) error {
	tips := tipsOf(f.subjects)
	results, err := s.judgeOnRemote(ctx, f, f.baseIDs(), tips)
	if err != nil {
		return err
	}
	summaries, err := s.repo.Summaries(ctx, tips)
	if err != nil {
		return err
	}
	for _, branch := range f.branches {
		branch.Landed = results[branch.Tip]
		base := git.BaseWithID(f.bases, branch.Landed.Base)
		branch.Base = base.Name()
		branch.BaseTip = base.ID
		branch.Active = branch.Landed.TipTime
		branch.author = summaries[branch.Tip].Author
	}
	return nil
}

// judgeOnRemote returns the verdicts on commits, by commit. In a partial clone it fetches the files that they need.
func (s *Sweeper) judgeOnRemote(
	ctx context.Context, f *remoteFacts, bases, commits []string,
) (map[string]landed.Result, error) {
	byCommit := map[string]landed.Result{}
	judge := func(commits []string) error {
		results, err := landed.Judge(ctx, landed.Request{Dir: s.repo.CommonDir, Bases: bases, Tips: commits})
		for i, result := range results {
			byCommit[commits[i]] = result
		}
		return err
	}
	if len(commits) == 0 {
		return byCommit, nil
	}
	if err := judge(commits); err != nil || !f.remote.IsPartial() {
		return byCommit, err
	}

	var unknown, paths []string
	for commit, result := range byCommit {
		if result.Verdict == landed.Unknown && len(result.Paths) > 0 {
			unknown = append(unknown, commit)
			paths = append(paths, result.Paths...)
		}
	}
	if len(unknown) == 0 {
		return byCommit, nil
	}
	slices.Sort(paths)
	if err := f.remote.FetchFiles(ctx, slices.Concat(bases, unknown), slices.Compact(paths)); err != nil {
		return nil, err
	}
	err := judge(unknown)
	return byCommit, err
}

// leasesByBranch returns a live lease for each branch that has one.
// On a remote, this clone's leases count like any other clone's.
func (f *remoteFacts) leasesByBranch(policy Policy) map[string]ledger.Session {
	leases := map[string]ledger.Session{}
	for _, session := range f.sessions {
		session.Foreign = true
		if !LiveElsewhere(session, f.now, policy.Grace) && !f.running[session.Ref] {
			continue
		}
		leases[session.Branch] = session
		leases[session.PushedAs] = session
		if session.Err == nil || session.Branch != "" {
			continue
		}
		// A record that is past reading still has its ID, which a session's branch has in its name.
		for _, branch := range f.branches {
			if strings.Contains(branch.Branch, session.ID) {
				leases[branch.Branch] = session
			}
		}
	}
	return leases
}
