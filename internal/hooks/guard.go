package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// refuse says why a push must not go ahead, or returns "". A push may not delete or rewrite a branch that
// another clone's live lease names, unless the pusher has the better claim to it, or that the pusher only reviews.
func refuse(ctx context.Context, m *session.Manager, config *git.Config, sessions []ledger.Session, push Push) string {
	onBranch := slices.DeleteFunc(slices.Clone(sessions), func(s ledger.Session) bool {
		return s.Branch != push.Branch && s.PushedAs != push.Branch
	})
	if len(onBranch) == 0 || push.Old == "" {
		return ""
	}
	action := "delete"
	if push.New != "" {
		// If the old commit is not even here, the push certainly drops it. A check that ran out of time says nothing.
		forward, _ := m.Repo.IsAncestor(ctx, push.Old, push.New)
		if forward || ctx.Err() != nil {
			return ""
		}
		action = "rewrite"
	}

	// An author need not have a lease at all, so the commits must say who that is.
	commits := sync.OnceValue(func() []git.Message { return branchCommits(ctx, m.Repo, config, push.Old) })
	pusher := author(config.Get("user.email"))
	i := slices.IndexFunc(onBranch, func(theirs ledger.Session) bool {
		if !sweep.LiveElsewhere(theirs, m.Ledger.Now(), m.Sweeper.Policy.Grace) {
			return false
		}
		return !ownLeaseOutranks(onBranch, theirs) && (!theirs.Review || !slices.ContainsFunc(commits(), pusher.wrote))
	})
	//safety:true a push spares a live lease
	if i < 0 {
		review, reviewing := ownReview(onBranch)
		// A person who shares no leases may work alone with agents, whose commits have other authors.
		sharedWith, _ := config.SyncRemote()
		if !reviewing || sharedWith == "" || !pusher.dropsAnothersWork(ctx, m.Repo, commits(), push) {
			return ""
		}
		return fmt.Sprintf("will not %s %s: it is the work of %s, which session %s only reviews. "+
			"To override, `git shepherd release %[4]s` or `git push --no-verify`",
			action, push.Branch, commits()[0].Author, review.ID)
	}
	theirs := onBranch[i]
	return fmt.Sprintf("will not %s %s: session %s, of %s, has a live lease on it. "+
		"To override, `git shepherd release --force %s` or `git push --no-verify`",
		action, push.Branch, theirs.ID, theirs.Owner(), display.Quote(theirs.FullID()))
}

// ownLeaseOutranks reports that one of this clone's leases on a branch, released or not, comes before another clone's.
func ownLeaseOutranks(onBranch []ledger.Session, theirs ledger.Session) bool {
	return slices.ContainsFunc(onBranch, func(s ledger.Session) bool {
		return !s.Foreign && s.Err == nil && s.Outranks(theirs.Lease)
	})
}

// ownReview returns this clone's unreleased lease on a branch, if all its leases there are reviews.
func ownReview(onBranch []ledger.Session) (review ledger.Session, found bool) {
	for _, s := range onBranch {
		switch {
		case s.Foreign || s.Err != nil:
		case !s.Review:
			return ledger.Session{}, false
		case s.Released == nil:
			review, found = s, true
		}
	}
	return review, found
}

// branchCommits returns the commits of a tip that the base lacks, oldest first, or else the tip alone.
// It returns none if the tip is not here.
func branchCommits(ctx context.Context, repo *git.Repo, config *git.Config, tip string) []git.Message {
	var commits []git.Message
	base, err := repo.UsualBase(ctx, config)
	if err == nil {
		commits, _ = repo.Messages(ctx, tip, "^"+base.ID)
	}
	if len(commits) == 0 {
		commits, _ = repo.Messages(ctx, tip+"^!")
	}
	return commits
}

// author is a person's email address. It is empty if git config has none.
type author string

func (a author) wrote(commit git.Message) bool {
	return a != "" && strings.EqualFold(commit.Email, string(a))
}

// dropsAnothersWork reports that someone else began the branch, and that the push takes another's commit off it.
func (a author) dropsAnothersWork(ctx context.Context, repo *git.Repo, commits []git.Message, push Push) bool {
	if a == "" || len(commits) == 0 || a.wrote(commits[0]) {
		return false
	}
	if push.New == "" {
		return true
	}
	// To take back a merge of the base drops the base's commits too, and those are not the branch's.
	anothers := map[string]bool{}
	for _, commit := range commits {
		anothers[commit.ID] = !a.wrote(commit)
	}
	dropped, _ := repo.Messages(ctx, push.Old, "^"+push.New)
	return slices.ContainsFunc(dropped, func(commit git.Message) bool { return anothers[commit.ID] })
}
