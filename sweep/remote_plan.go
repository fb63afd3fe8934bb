package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// remoteFacts is the facts about a remote's own branches.
type remoteFacts struct {
	facts
	remote *git.Remote
	// joined maps each merge-base to the commit that brought it into the base's first-parent line.
	joined map[string]string
	// running lists, by ref, the leases whose holder runs here.
	running []string
}

// PlanRemote fetches, and returns what ReapRemote would do. It changes nothing on the remote.
func (s *Sweeper) PlanRemote(ctx context.Context, remote string, names ...string) (Plan, error) {
	f, err := s.gatherRemote(ctx, remote, names)
	if err != nil {
		return Plan{}, err
	}
	return s.describeRemote(f), nil
}

func (s *Sweeper) describeRemote(f *remoteFacts) Plan {
	holds := f.decide(s.Policy)
	return Plan{
		Base: f.base.Name(), Entries: f.entries(holds),
		MoreWithHistory: len(f.going(f.decide(s.withHistory()))) - len(f.going(holds)),
	}
}

// fetchRemote gets all of a remote's branches and its ledger, whatever kind of clone this is.
func (s *Sweeper) fetchRemote(ctx context.Context, name string) (*remoteFacts, error) {
	f := &remoteFacts{}
	var err error
	if f.config, err = s.repo.Config(ctx); err != nil {
		return nil, err
	}
	if f.remote, err = s.repo.Remote(f.config, name); err != nil {
		return nil, err
	}
	if err := f.remote.RefuseMirror(); err != nil {
		return nil, err
	}
	s.progress("fetching %s", name)
	// The remote-tracking branches are the user's, and may cover less or more than this.
	mirror := "refs/shepherd/remotes/" + name + "/heads/"
	if err := f.remote.Fetch(ctx, true, "+"+git.Heads+"*:"+mirror+"*"); err != nil {
		return nil, err
	}
	if err := s.Ledger.Fetch(ctx, name); err != nil {
		return nil, err
	}
	if f.runs, err = s.Ledger.Runs(ctx, name); err != nil {
		return nil, err
	}
	f.refs, err = s.repo.Refs(ctx, mirror)
	for i, ref := range f.refs {
		f.refs[i].Name = git.Remotes + name + "/" + ref.Name[len(mirror):]
	}
	return f, err
}

func (s *Sweeper) gatherRemote(ctx context.Context, name string, names []string) (*remoteFacts, error) {
	f, err := s.fetchRemote(ctx, name)
	if err != nil {
		return nil, err
	}
	head, err := f.remote.Head(ctx)
	if err != nil {
		return nil, err
	}
	if f.base, err = f.remoteBase(s.Policy.Base, head); err != nil {
		return nil, err
	}
	if f.sessions, err = s.Ledger.Sessions(ctx); err != nil {
		return nil, err
	}
	prefix := git.Remotes + name + "/"
	for _, ref := range f.refs {
		f.subjects = append(f.subjects, &subject{Entry: Entry{Branch: strings.TrimPrefix(ref.Name, prefix), Tip: ref.ID, Base: f.base.Name(), BaseTip: f.base.ID}})
	}
	for _, session := range f.sessions {
		if session.Holder != nil && proc.Identity(*session.Holder).State() == proc.Running {
			f.running = append(f.running, session.Ref)
		}
	}
	if err := f.consider(names); err != nil {
		return nil, err
	}
	// The default branch's protections count too, when the base is another.
	f.protected = protection{roles: map[string]string{head: "the default branch", f.base.Branch: "the base"}, config: f.config}
	if f.protected.patterns, err = s.protectPatterns(ctx, []git.Base{f.base, git.BaseAt(f.config, f.refs, prefix+head)}); err != nil {
		return nil, err
	}
	s.progress("checking %s", count(len(f.subjects), "tip"))
	if err := s.giveVerdicts(ctx, f.base.ID, f.subjects); err != nil {
		return nil, err
	}
	f.now = s.Ledger.Now()
	return f, s.traceMergeBases(ctx, f)
}

// remoteBase accepts only a branch of the remote itself: what others have proves nothing there.
func (f *remoteFacts) remoteBase(chosen, head string) (git.Base, error) {
	prefix := git.Remotes + f.remote.Name + "/"
	name := chosen
	if name == "" {
		name = f.config.Get("shepherd.base")
	}
	if name == f.remote.Name || git.ShortName(name) == f.remote.Name+"/HEAD" {
		name = head
	}
	for _, full := range []string{prefix + strings.TrimPrefix(name, git.Heads), git.Remotes + name, name} {
		if base := git.BaseAt(f.config, f.refs, full); base.ID != "" {
			return base, nil
		}
	}
	onAnother := slices.ContainsFunc(f.config.Remotes(), func(remote string) bool {
		return remote != f.remote.Name && strings.HasPrefix(git.ShortName(name), remote+"/")
	})
	if base := git.BaseAt(f.config, f.refs, prefix+head); chosen == "" && (name == "" || onAnother) && base.ID != "" {
		return base, nil
	}
	return git.Base{}, fmt.Errorf("the base, %q, is not among the branches of %s; name one with --base BRANCH, or in shepherd.base", cmp.Or(name, head), f.remote.Name)
}

func (s *Sweeper) traceMergeBases(ctx context.Context, f *remoteFacts) error {
	var mergeBases []string
	for _, sub := range f.subjects {
		if sub.Active = sub.Landed.TipTime; sub.Landed.MergeBase != "" {
			mergeBases = append(mergeBases, sub.Landed.MergeBase)
		}
		if s.Holds != nil {
			sub.extra = s.Holds(sub.Entry)
		}
	}
	results, err := landed.Check(ctx, s.repo.CommonDir, f.base.ID, mergeBases)
	f.joined = map[string]string{}
	for _, result := range results {
		if result.Witness != result.Tip {
			f.joined[result.Tip] = result.Witness
		}
	}
	return err
}

// decide is the plan for a remote: a pure function from facts to each branch's holds.
func (f *remoteFacts) decide(policy Policy) [][]Hold {
	restored := restoredItems(f.runs)
	leased := map[string]ledger.Session{}
	for _, session := range f.sessions {
		session.Foreign = true // on a remote, this clone's leases count like any other's
		if LiveElsewhere(session, f.now, policy.Grace) || slices.Contains(f.running, session.Ref) {
			leased[session.Branch], leased[session.PushedAs] = session, session
		}
	}
	holds := make([][]Hold, len(f.subjects))
	for i, sub := range f.subjects {
		protected := f.protected.holds(sub.Branch)
		if session, live := leased[sub.Branch]; live {
			holds[i] = append(holds[i], Hold{CodeRemoteLease, fmt.Sprintf("leased by session %s on %s", session.ID, session.Host), "release that session, and sync"})
		}
		last := latest(sub.Landed.TipTime, sub.Landed.WitnessTime)
		if len(protected) == 0 && sub.Landed.Verdict.Proved() && f.now.Sub(last) < policy.Grace {
			holds[i] = append(holds[i], Hold{CodeGrace, "landed lately; " + graceLeft(last, f.now, policy.Grace), "wait, or pass a shorter --grace"})
		}
		holds[i] = slices.Concat(holds[i], protected, remoteCommitHolds(sub, policy, len(protected) > 0), restoredHolds(restored, sub), sub.extra)
	}
	f.holdStacks(holds)
	return holds
}

func remoteCommitHolds(sub *subject, policy Policy, protected bool) []Hold {
	switch verdict := sub.Landed.Verdict; {
	case sub.isAncestor() && sub.Landed.Witness == sub.Tip && !protected:
		return []Hold{{CodeMainline, "it marks a commit on the first-parent line of " + sub.Base, "if it marks nothing, delete it by hand"}}
	case verdict >= policy.leastVerdict():
		return nil
	case verdict == landed.ChangedSince:
		return []Hold{verdictHold(sub)}
	}
	hold := verdictHold(sub)
	hold.Remedy = "merge it, or delete it by hand"
	return []Hold{hold}
}

// holdStacks holds the branches that an unlanded one is built on: deleting them would close its pull request.
func (f *remoteFacts) holdStacks(holds [][]Hold) {
	upper := map[string]string{} // by commit, or by the merge that brought one in
	for _, sub := range f.subjects {
		if sub.Landed.Verdict.Proved() || len(f.protected.holds(sub.Branch)) > 0 {
			continue
		}
		for _, commit := range sub.Landed.Commits {
			upper[commit] = sub.Branch
		}
		if merge := f.joined[sub.Landed.MergeBase]; merge != "" {
			upper["merge "+merge] = sub.Branch
		}
	}
	for i, sub := range f.subjects {
		own := sub.Landed.Commits
		if sub.isAncestor() && sub.Landed.Witness != sub.Tip {
			own = []string{"merge " + sub.Landed.Witness}
		}
		if n := slices.IndexFunc(own, func(commit string) bool { return upper[commit] != "" }); n >= 0 && sub.Landed.Verdict.Proved() {
			holds[i] = append(holds[i], Hold{CodeStacked, upper[own[n]] + " is stacked on it, and has not landed", "rebase that branch on " + sub.Base})
		}
	}
}
