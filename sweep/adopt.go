package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Adoption is what became of one worktree that was to be adopted.
type Adoption struct {
	Entry
	// Fresh is false if it already had a lease.
	Fresh    bool
	Unlocked bool
	Err      error
}

// Adopt leases the linked worktrees at paths or, with none, all that have no
// lease. A lease is dated from the worktree's last activity. With unlock it also
// clears a lock whose reason names a pid that has ended.
func (s *Sweeper) Adopt(ctx context.Context, unlock bool, paths ...string) (adoptions []Adoption, err error) {
	err = s.Exclusively(ctx, func() error {
		f, err := s.snapshot(ctx)
		if err != nil {
			return err
		}
		trees, err := f.worktreesToAdopt(paths, unlock)
		if err != nil {
			return err
		}
		f.base, err = s.repo.FindBase(ctx, f.config, f.refs, s.Policy.Base)
		if err != nil {
			return err
		}
		unleased := filter(f.unadopted(), func(tree git.Worktree) bool { return slices.Contains(trees, tree) })
		if err := s.draftAdoptions(ctx, f, unleased); err != nil {
			return err
		}
		for _, tree := range trees {
			i := slices.IndexFunc(f.subjects, func(sub *subject) bool { return sub.Worktree == tree.Path })
			adoptions = append(adoptions, s.adoptOne(ctx, f.subjects[i], unlock))
		}
		return nil
	})
	return adoptions, err
}

func (s *Sweeper) adoptOne(ctx context.Context, sub *subject, unlock bool) Adoption {
	adoption := Adoption{Entry: sub.Entry, Fresh: sub.adopting}
	if sub.adopting {
		adoption.Err = s.writeAdoption(ctx, sub)
	}
	if adoption.Err == nil && unlock && sub.tree.Locked {
		adoption.Err = s.unlock(ctx, *sub.tree)
		adoption.Unlocked = adoption.Err == nil
	}
	return adoption
}

// worktreesToAdopt returns the worktrees at paths. With no paths it returns those
// that have no lease and, if andLocked is set, those that are locked.
func (f *facts) worktreesToAdopt(paths []string, andLocked bool) ([]git.Worktree, error) {
	var trees []git.Worktree
	add := func(tree git.Worktree) {
		if !slices.Contains(trees, tree) {
			trees = append(trees, tree)
		}
	}
	if len(paths) == 0 {
		trees = f.unadopted()
		for _, tree := range f.worktrees {
			if andLocked && tree.Locked {
				add(tree)
			}
		}
	}
	for _, path := range paths {
		tree := f.innermostWorktree(files.RealPath(path))
		if tree.Path == "" || tree.Main {
			return nil, fmt.Errorf("%s is not a linked worktree of this repository; see `git worktree list`", path)
		}
		add(tree)
	}
	return trees, nil
}

func (f *facts) innermostWorktree(path string) git.Worktree {
	var innermost git.Worktree
	for _, tree := range f.worktrees {
		if files.Within(path, tree.Path) && len(tree.Path) > len(innermost.Path) {
			innermost = tree
		}
	}
	return innermost
}

// draftPolicyAdoptions drafts the sessions that the policy makes of other tools' worktrees.
func (s *Sweeper) draftPolicyAdoptions(ctx context.Context, f *facts) error {
	matching := s.matchingAdoptPatterns(f)
	if !s.Policy.Clean {
		return s.draftAdoptions(ctx, f, matching)
	}
	if err := s.draftAdoptions(ctx, f, f.unadopted()); err != nil {
		return err
	}
	for _, sub := range f.subjects {
		sub.onlyIfRemoved = sub.adopting && !slices.Contains(matching, *sub.tree)
	}
	return nil
}

// adoptFirst mends the remedies that name a session which will have no lease after this sweep.
func adoptFirst(sub *subject, holds []Hold) []Hold {
	holds = slices.Clone(holds)
	for i, hold := range holds {
		if strings.Contains(hold.Remedy, " "+sub.Session.ID+"`") {
			holds[i].Remedy = "run `git shepherd adopt " + quote(sub.Worktree) + "`, and then: " + hold.Remedy
		}
	}
	return holds
}

// matchingAdoptPatterns lists the worktrees without a lease whose path or branch Policy.Adopt matches.
func (s *Sweeper) matchingAdoptPatterns(f *facts) []git.Worktree {
	home, _ := os.UserHomeDir() // without one, a pattern under ~ matches nothing useful
	var patterns []string
	for _, pattern := range s.Policy.Adopt {
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = filepath.Join(files.RealPath(home), rest)
		}
		patterns = append(patterns, pattern)
	}
	matches := func(name string) bool {
		_, matched := firstMatch(patterns, filepath.ToSlash(name))
		return matched && name != ""
	}
	return filter(f.unadopted(), func(tree git.Worktree) bool {
		relative, _ := filepath.Rel(s.repo.Root, tree.Path) // "" if there is no such path
		return matches(tree.Path) || matches(relative) || matches(tree.Branch)
	})
}

// draftAdoptions adds a session for each of the worktrees, in place of its plain
// branch. It writes no lease, so a dry run sees what a real sweep does.
func (s *Sweeper) draftAdoptions(ctx context.Context, f *facts, trees []git.Worktree) error {
	if len(trees) == 0 {
		return nil
	}
	drafts, err := s.Ledger.Drafts(ctx, git.SessionPrefix(f.config))
	if err != nil {
		return err
	}
	var added []*subject
	for _, tree := range trees {
		// The path is the seed, so that every command shows the ID that the lease will have.
		lease := drafts.New(ledger.Draft{Name: filepath.Base(tree.Path), Base: f.base.Pin(), Seed: tree.Path})
		lease.Branch = tree.Branch
		entry := Entry{
			Session:  &ledger.Session{Lease: lease},
			Branch:   tree.Branch,
			Tip:      f.refs.Get(git.Heads + tree.Branch).ID,
			Worktree: tree.Path,
		}
		added = append(added, &subject{Entry: entry, tree: &tree, adopting: true})
	}
	if err := s.readReflogs(ctx, added); err != nil {
		return err
	}
	for _, sub := range added {
		sub.Active = sub.lastMove(s.repo)
		sub.Session.Created = sub.Active.UTC().Truncate(time.Second)
		sub.Session.Renewed = sub.Session.Created
		sub.Session.Start, err = s.startOf(ctx, f, sub)
		if err != nil {
			return err
		}
	}
	if err := s.startBeforeMerged(ctx, f, added); err != nil {
		return err
	}
	others := filter(f.subjects, func(sub *subject) bool {
		replaced := slices.ContainsFunc(trees, func(tree git.Worktree) bool { return tree.Branch == sub.Branch })
		return sub.isSession() || !replaced
	})
	f.subjects = slices.Concat(added, others)
	return nil
}

// startOf guesses where the work in a worktree began.
func (s *Sweeper) startOf(ctx context.Context, f *facts, sub *subject) (string, error) {
	head := cmp.Or(sub.Tip, sub.tree.Head)
	if head == "" {
		return "", nil
	}
	start, err := s.repo.MergeBase(ctx, f.base.ID, head)
	if start == head && slices.ContainsFunc(sub.reflog, git.ReflogEntry.MadeCommit) {
		// The base has its commits, so only the reflog knows where they began.
		start = sub.reflog[len(sub.reflog)-1].ID
	}
	return start, err
}

// startBeforeMerged corrects the start of worktrees that have checked out someone's merged work.
// No commit was made in them and the base has their tips, so they would pass for empty.
func (s *Sweeper) startBeforeMerged(ctx context.Context, f *facts, added []*subject) error {
	atStart := filter(added, func(sub *subject) bool { return sub.hasTip() && sub.Tip == sub.Session.Start })
	results, err := landed.Check(ctx, s.repo.CommonDir, f.base.ID, tipsOf(atStart))
	if err != nil {
		return err
	}
	for i, result := range results {
		sub := atStart[i]
		mergedByCommit := result.Witness != "" && result.Witness != sub.Tip
		if !mergedByCommit && !f.ownUpstreamIsGone(sub.Branch) {
			continue
		}
		// The work began where it left the line that it was merged into.
		before, err := s.repo.Resolve(ctx, cmp.Or(result.Witness, sub.Tip)+"^")
		if err != nil {
			return err
		}
		if before == "" {
			continue
		}
		sub.Session.Start, err = s.repo.MergeBase(ctx, before, sub.Tip)
		if err != nil {
			return err
		}
	}
	return nil
}

// writeAdoptions writes the drafted leases. Going lists the subjects that this sweep will remove.
func (s *Sweeper) writeAdoptions(ctx context.Context, f *facts, going []*subject) error {
	for _, sub := range f.subjects {
		if !sub.adopting || (sub.onlyIfRemoved && !slices.Contains(going, sub)) {
			continue
		}
		if err := s.writeAdoption(ctx, sub); err != nil {
			return fmt.Errorf("adopt %s: %w", sub.Worktree, err)
		}
	}
	return nil
}

// writeAdoption marks the worktree first: a mark without a lease means nothing.
func (s *Sweeper) writeAdoption(ctx context.Context, sub *subject) error {
	if sub.tree.AdminDir == "" {
		return errors.New("its git folder cannot be found; run `git worktree repair`")
	}
	if err := git.Mark(sub.tree.AdminDir, sub.Session.ID); err != nil {
		return err
	}
	session, err := s.Ledger.Begin(ctx, sub.Session.Lease, ledger.Local{Worktree: sub.Worktree}, false)
	if err != nil {
		return err
	}
	*sub.Session = session
	sub.tree.Session = session.ID
	return nil
}
