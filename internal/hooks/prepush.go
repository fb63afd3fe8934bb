package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// maxWarned is how many branches of one push are checked for stranded commits.
const maxWarned = 20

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
		syncErr = m.SyncBriefly(ctx, remote)
		sessions, err = m.Ledger.Sessions(ctx)
		if err != nil {
			return nil, err
		}
	}
	for _, push := range pushes {
		if refusal := refuse(ctx, m, config, sessions, push); refusal != "" {
			refusals = append(refusals, refusal)
		}
	}
	return refusals, errors.Join(renewErr, syncErr)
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
				"so its newer %s would be stranded. %s",
				push.Branch, base.Name(), git.Short(part.Witness), display.Count(stranded, "commit"),
				rebaseAdvice(ctx, m.Repo, push, base, part.Tip)))
		}
	}
	return warnings, nil
}

// rebaseAdvice names the pushed branch, since a rebase would otherwise take whichever one is checked out.
func rebaseAdvice(ctx context.Context, repo *git.Repo, push Push, base git.Base, landedUpTo string) string {
	branch, isBranch := strings.CutPrefix(push.Local, git.Heads)
	if push.Local == "HEAD" {
		branch = repo.CurrentBranch(ctx)
		isBranch = branch != ""
	}
	if !isBranch || strings.HasPrefix(branch, "-") {
		return "Rebase what follows " + git.Short(landedUpTo) + " onto " + base.Name()
	}
	return "Move on with `git rebase --onto " + display.Quote(base.Name(), git.Short(landedUpTo), branch) + "`"
}
