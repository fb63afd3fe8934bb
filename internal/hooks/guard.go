package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// refuse says why a push must not go ahead, or returns "". A push may not delete or
// rewrite a branch that another clone's live lease names, unless the pusher has the better claim to it.
func refuse(ctx context.Context, m *session.Manager, config *git.Config, sessions []ledger.Session, push Push) string {
	onBranch := slices.DeleteFunc(slices.Clone(sessions), func(s ledger.Session) bool {
		return s.Branch != push.Branch && s.PushedAs != push.Branch
	})
	i := slices.IndexFunc(onBranch, func(theirs ledger.Session) bool {
		if !sweep.LiveElsewhere(theirs, m.Ledger.Now(), m.Sweeper.Policy.Grace) {
			return false
		}
		// An author need not have a lease at all.
		return !ownLeaseOutranks(onBranch, theirs) && (!theirs.Review || !wroteTip(ctx, m.Repo, config, push))
	})
	//safety:true a push spares a live lease
	if i < 0 || push.Old == "" {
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

// wroteTip reports that the pusher is the author of the commit that the push replaces.
func wroteTip(ctx context.Context, repo *git.Repo, config *git.Config, push Push) bool {
	if push.Old == "" {
		return false
	}
	summaries, err := repo.Summaries(ctx, []string{push.Old})
	email := config.Get("user.email")
	return err == nil && email != "" && strings.EqualFold(summaries[push.Old].Email, email)
}
