package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const (
	// syncTimeout is the longest that a push waits for the ledger's exchange.
	syncTimeout = 4 * time.Second
	// maxWarned is how many branches of one push are checked for stranded commits.
	maxWarned = 20
)

// PushVerdict is what the pre-push hook has to say.
type PushVerdict struct {
	Warnings []string
	Refusals []string
}

// PrePush records a push, and checks it. Its error is a fault of ours, which must not stop the push.
func PrePush(ctx context.Context, m *session.Manager, remote string, pushes []Push) (PushVerdict, error) {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return PushVerdict{}, err
	}
	ctx, cancel, err := withinBudget(ctx, m, config)
	if err != nil {
		return PushVerdict{}, err
	}
	defer cancel()

	toBranches := slices.DeleteFunc(slices.Clone(pushes), func(push Push) bool { return push.Branch == "" })
	// Each part's failure is reported, and stops no other.
	var verdict PushVerdict
	var markErr, leaseErr, warnErr error
	var parts sync.WaitGroup
	parts.Go(func() { markErr = markPushed(ctx, m, pushes) })
	parts.Go(func() { verdict.Refusals, leaseErr = tendLeases(ctx, m, config, remote, toBranches) })
	parts.Go(func() { verdict.Warnings, warnErr = strandedWarnings(ctx, m, config, toBranches) })
	parts.Wait()
	return verdict, errors.Join(markErr, leaseErr, warnErr)
}

func markPushed(ctx context.Context, m *session.Manager, pushes []Push) error {
	var tips []string
	for _, push := range pushes {
		if push.New != "" {
			tips = append(tips, push.New)
		}
	}
	if len(tips) == 0 {
		return nil
	}
	return m.Ledger.MarkPushed(ctx, tips...)
}

// tendLeases renews the pushed sessions, syncs, and returns what the leases then forbid.
func tendLeases(
	ctx context.Context, m *session.Manager, config *git.Config, remote string, pushes []Push,
) (refusals []string, err error) {
	sessions, err := m.Ledger.Sessions(ctx)
	if err != nil {
		return nil, err
	}
	renewErr := renewPushed(ctx, m, sessions, pushes)
	shared, syncErr := config.SyncRemote()
	if remote != "" && remote == shared {
		syncErr = syncBriefly(ctx, m, remote)
		sessions, err = m.Ledger.Sessions(ctx)
		if err != nil {
			return nil, err
		}
	}
	for _, push := range pushes {
		if refusal := refuse(ctx, m, sessions, push); refusal != "" {
			refusals = append(refusals, refusal)
		}
	}
	return refusals, errors.Join(renewErr, syncErr)
}

func syncBriefly(ctx context.Context, m *session.Manager, remote string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, syncTimeout, fmt.Errorf("no answer in %s", syncTimeout))
	defer cancel()
	options := m.SyncOptions()
	options.Unattended = true
	if _, err := m.Ledger.Sync(ctx, remote, options); err != nil {
		return fmt.Errorf("the ledger was not synced: %w", err)
	}
	return nil
}

// refuse says why a push must not go ahead, or returns "".
func refuse(ctx context.Context, m *session.Manager, sessions []ledger.Session, push Push) string {
	i := slices.IndexFunc(sessions, func(s ledger.Session) bool {
		namesBranch := s.Branch == push.Branch || s.PushedAs == push.Branch
		return namesBranch && sweep.LiveElsewhere(s, m.Ledger.Now(), m.Sweeper.Policy.Grace)
	})
	//safety:true a push spares a live lease
	if i < 0 || push.Old == "" {
		return ""
	}
	action := "delete"
	if push.New != "" {
		// If the old commit is not even here, the push certainly drops it. A check that ran out of time says nothing.
		if forward, _ := m.Repo.IsAncestor(ctx, push.Old, push.New); forward || ctx.Err() != nil {
			return ""
		}
		action = "rewrite"
	}
	s := sessions[i]
	return fmt.Sprintf("will not %s %s: session %s on %s has a live lease on it. "+
		"To override, `git shepherd release --force %s` or `git push --no-verify`",
		action, push.Branch, s.ID, s.Host, display.Quote(s.Clone+"/"+s.ID))
}

func renewPushed(ctx context.Context, m *session.Manager, sessions []ledger.Session, pushes []Push) error {
	current := sync.OnceValue(func() string { return m.Repo.CurrentBranch(ctx) })
	pushed := map[string]Push{}
	for _, push := range pushes {
		if push.New != "" && push.Local == "HEAD" && len(sessions) > 0 {
			pushed[current()] = push
		} else if push.New != "" {
			pushed[strings.TrimPrefix(push.Local, git.Heads)] = push
		}
	}
	var errs []error
	here := git.MarkIn(m.Repo.GitDir)
	for _, s := range sessions {
		branch := s.Branch
		// A session that has switched branch is known by the worktree that the push comes from.
		if s.ID == here && pushed[branch].New == "" {
			branch = current()
		}
		if push := pushed[branch]; !s.Foreign && s.Err == nil && push.New != "" {
			if branch != s.Branch {
				errs = append(errs, m.Sweeper.TendLeases(ctx)) // the lease follows
			}
			errs = append(errs, renew(ctx, m.Ledger, s, push))
		}
	}
	return errors.Join(errs...)
}

func renew(ctx context.Context, book *ledger.Ledger, s ledger.Session, push Push) error {
	// Other clones cannot see that the branch has moved since its release, so the lease must tell them.
	if s.Released != nil && s.Released.Tip != "" && s.Released.Tip != push.New {
		if _, err := book.Retake(ctx, s.ID, s.Holder); err != nil {
			return err
		}
	}
	_, err := book.RenewWith(ctx, s.ID, func(lease *ledger.Lease) {
		lease.PushedAs = ""
		if push.Branch != lease.Branch {
			lease.PushedAs = push.Branch
		}
	})
	return err
}

func strandedWarnings(ctx context.Context, m *session.Manager, config *git.Config, pushes []Push) ([]string, error) {
	pushes = slices.DeleteFunc(slices.Clone(pushes), func(p Push) bool { return p.New == "" })
	if len(pushes) == 0 {
		return nil, nil
	}
	base, err := m.Repo.UsualBase(ctx, config)
	if err != nil {
		return nil, nil //nolint:nilerr // a first push has no base yet, and so nothing to warn of
	}
	var warnings []string
	for _, push := range pushes[:min(len(pushes), maxWarned)] {
		if push.Branch == base.Branch {
			continue
		}
		part, stranded, err := landed.Stranded(ctx, m.Repo.CommonDir, base.ID, push.New)
		if err != nil {
			return warnings, err
		}
		if stranded > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has already landed in %s as %s, "+
				"so its newer %s would be stranded. Move on with `git rebase --onto %s %s`",
				push.Branch, base.Name(), git.Short(part.Witness), display.Count(stranded, "commit"),
				display.Quote(base.Name()), git.Short(part.Tip)))
		}
	}
	return warnings, nil
}
