package sweep

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// facts is all that a plan depends on.
type facts struct {
	now       time.Time
	config    *git.Config
	refs      git.Refs
	worktrees []git.Worktree
	sessions  []ledger.Session
	runs      []ledger.Run
	pushed    map[string]bool

	base      git.Base
	protected protection
	subjects  []*subject
}

// subject is the facts about one entry.
type subject struct {
	Entry
	// considered is false for what the caller did not name: it is kept, and not looked into.
	considered bool
	named      bool
	// adopting marks a session that a pattern adopts, and whose lease is not written yet.
	adopting bool

	tree     *git.Worktree
	local    ledger.Local
	holder   proc.State
	contents contents
	reflog   []git.ReflogEntry // of the branch
	headLog  []git.ReflogEntry // of the worktree
	// looseHead marks a detached HEAD that has no proof, and that the branch does not reach.
	looseHead bool
	// moved is when the branch or the worktree's HEAD last changed.
	moved time.Time
	// found lists the holds that looking turned up, and extra the caller's.
	found, extra []Hold
}

// linked reports that the session has a worktree that may be removed.
func (sub *subject) linked() bool { return sub.tree != nil && !sub.tree.Main }

// snapshot reads the repository's state, and sorts it into subjects.
func (s *Sweeper) snapshot(ctx context.Context) (*facts, error) {
	f := &facts{}
	var group errgroup.Group
	group.Go(func() (err error) { f.refs, err = s.repo.Refs(ctx, git.Heads, git.Remotes); return err })
	group.Go(func() (err error) { f.config, err = s.repo.Config(ctx); return err })
	group.Go(func() (err error) { f.worktrees, err = s.repo.Worktrees(ctx); return err })
	group.Go(func() (err error) { f.sessions, err = s.Ledger.Sessions(ctx); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	owned := map[string]bool{}
	for i := range f.sessions {
		subject := s.sessionSubject(f, &f.sessions[i])
		f.subjects = append(f.subjects, subject)
		owned[subject.Branch] = owned[subject.Branch] || !subject.foreign()
	}
	for _, ref := range f.refs.Under(git.Heads) {
		if branch := git.ShortName(ref.Name); !owned[branch] {
			f.subjects = append(f.subjects, &subject{Entry: Entry{Branch: branch, Tip: ref.ID}})
		}
	}
	return f, nil
}

func (s *Sweeper) sessionSubject(f *facts, session *ledger.Session) *subject {
	sub := &subject{Entry: Entry{Session: session, Branch: session.Branch, Active: session.Renewed}}
	if session.Foreign {
		sub.Released = session.Released != nil
		return sub
	}
	var err error
	if sub.local, err = s.Ledger.Local(session.ID); err != nil {
		sub.found = append(sub.found, Hold{CodeUnreadable, err.Error(), "upgrade git-shepherd, or mend or remove that file"})
	}
	if sub.tree = leasedWorktree(f.worktrees, session, sub.local); sub.tree != nil {
		sub.Worktree = sub.tree.Path
		if sub.linked() && sub.tree.Branch != "" {
			sub.Branch = sub.tree.Branch
		}
	}
	if session.Err != nil && sub.Branch == "" {
		usual := git.Heads + git.SessionPrefix(f.config) + session.ID
		for _, ref := range f.refs.Under(usual) {
			if ref.Name == usual || strings.HasPrefix(ref.Name, usual+"-") {
				sub.Branch = git.ShortName(ref.Name)
			}
		}
	}
	sub.Tip = f.refs.Get(git.Heads + sub.Branch).ID
	return sub
}

// Entries lists the sessions and branches without judging them: only Session,
// Branch, Tip and Worktree are set. It is what Find needs, and it is quick.
func (s *Sweeper) Entries(ctx context.Context) ([]Entry, error) {
	f, err := s.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(f.subjects))
	for i, sub := range f.subjects {
		entries[i] = sub.Entry
	}
	return entries, nil
}

// gather collects the facts about the named entries, or about all.
func (s *Sweeper) gather(ctx context.Context, names []string) (*facts, error) {
	s.progress("reading the repository")
	var runs []ledger.Run
	var pushed map[string]bool
	var marks errgroup.Group
	marks.Go(func() (err error) { runs, err = s.Ledger.Runs(ctx, ""); return err })
	marks.Go(func() (err error) { pushed, err = s.Ledger.Pushed(ctx); return err })
	f, err := s.snapshot(ctx)
	if marksErr := marks.Wait(); err == nil {
		err = marksErr
	}
	if err != nil {
		return nil, err
	}
	f.runs, f.pushed = runs, pushed
	if f.base, err = s.repo.FindBase(ctx, f.config, f.refs, s.Policy.Base); err != nil {
		return nil, err
	}
	if err := s.foreseeAdoptions(ctx, f); err != nil {
		return nil, err
	}
	if err := f.consider(names); err != nil {
		return nil, err
	}
	judged := f.judged()
	s.progress("checking %s", count(len(judged), "tip"))
	var group errgroup.Group
	group.Go(func() (err error) { f.protected, err = s.protection(ctx, f); return err })
	group.Go(func() error { return s.judgeCommits(ctx, f, judged) })
	var reflogsErr error
	group.Go(func() error {
		reflogsErr = s.readReflogs(ctx, slices.DeleteFunc(slices.Clone(judged), func(sub *subject) bool { return sub.Session == nil }))
		return nil
	})
	var inWorktrees [][]Hold
	group.Go(func() error { inWorktrees = s.glanceAt(ctx, judged); return nil })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := s.judgeHeads(ctx, judged); err != nil {
		return nil, err
	}
	s.readActivity(ctx, judged, reflogsErr)
	for i, sub := range judged {
		sub.found, sub.FolderMissing = append(sub.found, inWorktrees[i]...), sub.contents.missing
		if s.Holds != nil {
			sub.extra = s.Holds(sub.Entry)
		}
	}
	f.now = s.Ledger.Now()
	return f, context.Cause(ctx)
}

func (f *facts) consider(names []string) error {
	for _, sub := range f.subjects {
		sub.considered = len(names) == 0
	}
	for _, name := range names {
		i, err := find(len(f.subjects), func(i int) *Entry { return &f.subjects[i].Entry }, name)
		if err != nil {
			return err
		}
		f.subjects[i].considered, f.subjects[i].named = true, true
	}
	return nil
}

// judged lists the subjects that must be looked into.
func (f *facts) judged() []*subject {
	return slices.DeleteFunc(slices.Clone(f.subjects), func(sub *subject) bool { return !sub.considered || sub.foreign() })
}

// baseOf returns where a subject's work lands.
func (f *facts) baseOf(sub *subject, policy Policy) git.Base {
	if sub.Session != nil && sub.Session.BasePinned && policy.Base == "" {
		return git.PinnedBase(f.config, f.refs, sub.Session.Base, f.base)
	}
	return f.base
}

func (f *facts) unadopted() []git.Worktree {
	leased := map[string]bool{}
	for _, sub := range f.subjects {
		leased[sub.Worktree] = true
	}
	return slices.DeleteFunc(slices.Clone(f.worktrees), func(w git.Worktree) bool { return w.Main || leased[w.Path] })
}
