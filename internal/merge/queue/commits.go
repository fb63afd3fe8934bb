package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// findOwnCommits leaves out what the base has already, even in another form, as after a parent's squash.
func (m *merge) findOwnCommits(ctx context.Context) (err error) {
	m.commits, err = m.repo.Messages(ctx, m.entry.Tip, "^"+m.base.onto)
	if err != nil {
		return err
	}
	if len(m.commits) == 0 {
		return m.acceptAncestor(ctx)
	}
	if err := m.refuseDiverged(ctx); err != nil {
		return err
	}
	fork, err := m.Manager.ForkOf(ctx, m.entry, m.Entries, m.base.onto)
	if err != nil {
		return err
	}
	if err := m.refuseParentsWork(fork); err != nil {
		return err
	}
	if m.isOnTopOfBase() {
		return nil // The base has done nothing since, so it cannot have any of the work.
	}
	part, err := m.findLandedPart(ctx)
	if err != nil || m.witness != "" {
		return err
	}
	// The later of the two leaves out more.
	for _, commit := range m.commits {
		if commit.ID == part || commit.ID == fork.Shared {
			m.landedUpTo = commit.ID
		}
	}
	if m.landedUpTo == "" {
		return nil
	}
	m.commits, err = m.repo.Messages(ctx, m.ownRevisions()...)
	if err == nil && len(m.commits) == 0 {
		return m.stopEmpty("it has no commit of its own")
	}
	return err
}

// refuseParentsWork stops a merge that would bring in commits of the session that the entry is built on.
func (m *merge) refuseParentsWork(fork session.Fork) error {
	switch {
	case fork.Superseded:
		// Only its owner knows whether the parent dropped that work, or handed it on.
		onto := display.Quote(m.ontoName())
		return &Stop{
			Reason: ParentFirst,
			Detail: "it is built on commits that session " + fork.Parent + " has since rewritten or dropped",
			Remedy: "to leave those out, run `git rebase --onto " + onto + " " + git.Short(fork.Commit) + "` " +
				m.whereToRebase() + "; to keep them, run `git rebase " + onto + "` there; then merge again",
		}
	case fork.Commit != "" && !fork.Landed:
		names := append(m.stackDownFrom(fork.Parent), m.entry.Name())
		return &Stop{
			Reason: ParentFirst,
			Detail: "it is built on session " + fork.Parent + ", which has not been merged",
			Remedy: "merge them in order, with `git shepherd merge " + display.Quote(names...) + "`",
		}
	}
	return nil
}

// stackDownFrom lists a session and those that it is built on, the lowest first.
func (m *merge) stackDownFrom(id string) []string {
	ids := []string{id}
	for {
		stack, _ := m.Manager.StackOf(ids[0]) // The merge of that session says what is wrong with its record.
		isParent := func(entry sweep.Entry) bool {
			return entry.Session != nil && entry.Session.ID == stack.Parent && entry.Session.Opened == stack.Opened
		}
		if !slices.ContainsFunc(m.Entries, isParent) || slices.Contains(ids, stack.Parent) {
			return ids
		}
		ids = slices.Insert(ids, 0, stack.Parent)
	}
}

func (m *merge) ownRevisions() []string {
	revisions := []string{m.entry.Tip, "^" + m.base.onto}
	if m.landedUpTo != "" {
		revisions = append(revisions, "^"+m.landedUpTo)
	}
	return revisions
}

func (m *merge) isOnTopOfBase() bool {
	return slices.ContainsFunc(m.commits, func(commit git.Message) bool {
		return slices.Contains(commit.Parents, m.base.onto)
	})
}

// acceptAncestor tells a branch that was merged whole from one that only ever followed others' commits.
func (m *merge) acceptAncestor(ctx context.Context) error {
	ref := git.Heads + m.entry.Branch
	logs, err := m.repo.Reflogs(ctx, []string{ref})
	if err != nil {
		return err
	}
	madeCommits := slices.ContainsFunc(logs[ref], git.ReflogEntry.MadeCommit)
	// A reflog may be off, or begin at an undo, but a lease knows where its session began.
	if lease := m.entry.Session; lease != nil && !madeCommits {
		madeCommits = lease.Start != m.entry.Tip && !git.OnlyMoved(logs[ref], lease.Start)
	}
	if !madeCommits {
		return m.stopEmpty("it has no commit of its own")
	}
	m.witness = m.entry.Tip
	return nil
}

func (m *merge) stopEmpty(detail string) *Stop {
	return &Stop{
		Reason: Empty,
		Detail: detail,
		Remedy: "commit its work first, or give it up with `git shepherd discard " + m.quotedName() + "`",
	}
}

// refuseDiverged stops a merge that could not be pushed, or that would take the remote's commits for the session's.
func (m *merge) refuseDiverged(ctx context.Context) error {
	if !m.base.diverged {
		return nil
	}
	alsoOnRemote, err := m.repo.MergeBase(ctx, m.entry.Tip, m.base.remote.ID)
	if err != nil {
		return err
	}
	hasRemoteCommits := slices.ContainsFunc(m.commits, func(commit git.Message) bool {
		return commit.ID == alsoOnRemote
	})
	if !hasRemoteCommits && !m.Push {
		return nil
	}
	return &Stop{
		Reason: Diverged,
		Detail: fmt.Sprintf("%s and %s each have commits that the other lacks", m.base.branch, m.base.remote.Name()),
		Remedy: "run `git pull --rebase` on " + display.Quote(m.base.branch) + ", and merge again",
	}
}

// findLandedPart returns the newest commit whose content the base has. If that is the tip, it sets the witness.
func (m *merge) findLandedPart(ctx context.Context) (string, error) {
	var whole []landed.Result
	var part landed.Result
	var both errgroup.Group
	both.Go(func() (err error) {
		whole, err = landed.Check(ctx, m.repo.CommonDir, m.base.onto, []string{m.entry.Tip})
		return err
	})
	if len(m.commits) > 1 {
		both.Go(func() (err error) {
			part, _, err = landed.Stranded(ctx, m.repo.CommonDir, m.base.onto, m.entry.Tip)
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return "", err
	}
	if whole[0].Verdict.Proved() {
		m.witness = whole[0].Witness
		m.commits = nil
	}
	if !part.Verdict.Proved() {
		return "", nil
	}
	return part.Tip, nil
}

// squashed describes the one commit that stands for several. The first gives the subject and the
// author. The others follow as a list, and their authors are credited.
func squashed(commits []git.Message, message string) git.NewCommit {
	described := slices.DeleteFunc(slices.Clone(commits), isMerge)
	if len(described) == 0 {
		described = commits
	}
	first := described[0]
	paragraphs := []string{cmp.Or(first.Subject, "Merge work"), first.Body}
	var credits []string
	for _, commit := range described[1:] {
		if !isFixUp(commit.Subject) {
			paragraphs = append(paragraphs, "* "+commit.Subject, commit.Body)
		}
		credit := fmt.Sprintf("Co-authored-by: %s <%s>", commit.Author, commit.Email)
		if commit.Email != first.Email && !slices.Contains(credits, credit) {
			credits = append(credits, credit)
		}
	}
	if message == "" {
		paragraphs = append(paragraphs, strings.Join(credits, "\n"))
		message = strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
	}
	return git.NewCommit{Message: strings.TrimSpace(message) + "\n", Author: first.Author, Email: first.Email}
}

// isFixUp reports a subject that `git commit --fixup` wrote, which says nothing once the commits are one.
func isFixUp(subject string) bool { return strings.HasPrefix(subject, "fixup! ") }

func isMerge(commit git.Message) bool { return len(commit.Parents) > 1 }
