package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// carriage is what the carriers say about a commit that lies under one of them.
type carriage struct {
	// onceOnRemote is false for a commit that only a remote-tracking branch of today carries.
	onceOnRemote bool
	// request is the number of the newest pull request that has the commit, or 0.
	request int
}

// carriers lists the commits that may have carried a local tip into a base.
func (f *facts) carriers() []string {
	carriers := git.CarrierIDs(f.config, f.refs)
	for _, session := range f.sessions {
		if head := session.Flags.Pull.Head; !session.Foreign && git.IsID(head) {
			carriers = append(carriers, head)
		}
	}
	return carriers
}

// findCarried reads which commits lie under the carriers.
func (s *Sweeper) findCarried(ctx context.Context, f *facts) error {
	f.carried = map[string]carriage{}
	bases := git.BaseIDs(f.allBases())
	carriers := filter(git.CarrierIDs(f.config, f.refs), func(id string) bool { return !slices.Contains(bases, id) })
	history, err := s.repo.Beyond(ctx, carriers, bases)
	if err != nil {
		// A damaged carrier must not stop the plan. Without carriers, more is held.
		return context.Cause(ctx)
	}
	for commit := range history {
		f.carried[commit] = carriage{}
	}
	for _, ref := range f.refs.Under(git.Carriers) {
		for _, commit := range git.Reached(history, ref.ID) {
			newest := max(f.carried[commit].request, ref.CarriedRequest())
			f.carried[commit] = carriage{onceOnRemote: true, request: newest}
		}
	}
	return nil
}

// requestOf returns the number of a subject's pull request, or 0.
func (f *facts) requestOf(sub *subject) int {
	number := f.config.TrackedRequest(sub.Branch)
	if sub.isSession() {
		number = cmp.Or(sub.Session.Flags.Pull.Number, number)
	}
	return cmp.Or(number, f.carried[sub.Landed.Tip].request)
}

// oncePushed reports that a subject's work has been on a remote.
func (f *facts) oncePushed(sub *subject) bool {
	tip := cmp.Or(sub.Tip, sub.Landed.Tip)
	switch {
	case f.pushed[tip], f.carried[tip].onceOnRemote, sub.Landed.Proof == landed.ByCarried:
		return true
	case sub.isSession() && tip != "" && sub.Session.Flags.Pull.Head == tip:
		return true
	}
	return f.config.TrackedRequest(sub.Branch) != 0 || f.upstreamIsGone(sub)
}

// upstreamIsGone reports that the remote has deleted the branch that a subject follows.
func (f *facts) upstreamIsGone(sub *subject) bool {
	remote, upstream := f.config.Upstream(sub.Branch)
	if remote == "" || remote == "." {
		return false
	}
	// An upstream that is only where the branch began says nothing about the branch's own commits.
	onlyItsStart := func() bool { return f.isLongLived(upstream) || builtOn(sub.reflog, remote+"/"+upstream) }
	//safety:true only its own upstream counts
	own := upstream == sub.Branch || !onlyItsStart()
	return own && f.refs.Get(git.Remotes+remote+"/"+upstream).ID == ""
}

// builtOn reports that a branch was created from another, and that commits were then made on it.
func builtOn(reflog []git.ReflogEntry, other string) bool {
	if !slices.ContainsFunc(reflog, git.ReflogEntry.MadeCommit) {
		return false
	}
	from, _ := strings.CutPrefix(reflog[len(reflog)-1].Message, "branch: Created from ")
	return git.ShortName(from) == other
}

// followsAnotherName reports that a branch's upstream is a remote's branch of another name, which has gone.
func (f *facts) followsAnotherName(sub *subject) bool {
	_, upstream := f.config.Upstream(sub.Branch)
	return upstream != sub.Branch && f.upstreamIsGone(sub)
}

// ownUpstreamIsGone is upstreamIsGone for an upstream that has the branch's own name.
func (f *facts) ownUpstreamIsGone(branch string) bool {
	remote, upstream := f.config.Upstream(branch)
	followsRemote := remote != "" && remote != "."
	return followsRemote && upstream == branch && f.refs.Get(git.Remotes+remote+"/"+upstream).ID == ""
}

// isLongLived reports that a branch is a base, or has a name that such branches have.
func (f *facts) isLongLived(branch string) bool {
	isBase := slices.ContainsFunc(f.allBases(), func(base git.Base) bool { return base.Branch == branch })
	return isBase || git.IsLongLived(branch)
}

// hasOwnRemoteCopy reports that a remote has a subject's branch now, at whatever commit.
func (f *facts) hasOwnRemoteCopy(sub *subject) bool { return len(f.ownRemoteCopies(sub)) > 0 }

// ownRemoteCopies leaves out an upstream that is only where the branch began.
func (f *facts) ownRemoteCopies(sub *subject) []git.Ref {
	return filter(git.RemoteCopies(f.config, f.refs, sub.Branch), func(ref git.Ref) bool {
		return !f.isLongLived(git.BaseAt(f.config, f.refs, ref.Name).Branch)
	})
}

// deletedFromRemote reports that a remote had a subject's branch, and no longer has. A forge
// deletes a branch when it merges it, so another push would bring a finished branch back.
func (f *facts) deletedFromRemote(sub *subject) bool {
	// A pushed mark records only an attempt, so it does not count here.
	wasThere := (f.upstreamIsGone(sub) && f.seesRemoteCopy(sub)) || f.carried[sub.Landed.Tip].onceOnRemote
	if sub.isSession() && sub.Session.Flags.Pull.State == ledger.PullMerged {
		wasThere = true
	}
	return wasThere && !f.hasOwnRemoteCopy(sub)
}

// seesRemoteCopy is false in a clone of a single branch, where every other branch only looks gone.
func (f *facts) seesRemoteCopy(sub *subject) bool {
	remote, _ := f.config.Upstream(sub.Branch)
	return f.config.TracksEveryBranch(cmp.Or(remote, f.config.UsualRemote()))
}
