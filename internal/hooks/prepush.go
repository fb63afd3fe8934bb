package hooks

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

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

// Push is one branch that git is about to change on a remote.
type Push struct {
	Local  string // the local ref or revision
	Branch string // the branch on the remote
	// New is empty for a deletion, and Old for a new branch.
	New, Old string
}

// ParsePushes reads what git gives a pre-push hook, and leaves out what is no branch.
func ParsePushes(input io.Reader) ([]Push, error) {
	var pushes []Push
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.FieldsFunc(strings.TrimPrefix(lines.Text(), "\ufeff"), func(c rune) bool { return c == ' ' })
		if len(fields) == 0 {
			continue
		}
		// The local side is a revision as typed, which may contain spaces.
		n := len(fields) - 3
		if n < 1 {
			return nil, fmt.Errorf("unexpected line from git: %q", lines.Text())
		}
		if branch, ok := strings.CutPrefix(fields[n+1], git.Heads); ok {
			pushes = append(pushes, Push{Local: strings.Join(fields[:n], " "), Branch: branch, New: idOrNone(fields[n]), Old: idOrNone(fields[n+2])})
		}
	}
	return pushes, lines.Err()
}

func idOrNone(field string) string {
	if git.IsID(field) {
		return field
	}
	return ""
}

// PreCommitPush returns the push that the pre-commit framework describes in the
// environment. It has used up git's input, and passes on only the first ref.
func PreCommitPush() (remote string, input io.Reader) {
	env := func(name string) string { return os.Getenv("PRE_COMMIT_" + name) }
	if env("TO_REF") == "" || env("REMOTE_BRANCH") == "" {
		return env("REMOTE_NAME"), strings.NewReader("")
	}
	return env("REMOTE_NAME"), strings.NewReader(strings.Join([]string{env("LOCAL_BRANCH"), env("TO_REF"), env("REMOTE_BRANCH"), env("FROM_REF")}, " "))
}

// PushVerdict is what the pre-push hook has to say.
type PushVerdict struct {
	Warnings []string
	Refusals []string
}

// PrePush records a push, and checks it. Its error is a fault of ours, which must not stop the push.
func PrePush(ctx context.Context, m *session.Manager, remote string, pushes []Push) (PushVerdict, error) {
	var verdict PushVerdict
	var markErr, leaseErr, warnErr error
	var group errgroup.Group
	config := sync.OnceValues(func() (*git.Config, error) { return m.Repo.Config(ctx) })
	group.Go(func() error { markErr = markPushed(ctx, m, pushes); return nil })
	group.Go(func() error { verdict.Refusals, leaseErr = tendLeases(ctx, m, config, remote, pushes); return nil })
	group.Go(func() error { verdict.Warnings, warnErr = strandedWarnings(ctx, m, config, pushes); return nil })
	_ = group.Wait() // each part's failure is reported, and stops no other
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
func tendLeases(ctx context.Context, m *session.Manager, readConfig func() (*git.Config, error), remote string, pushes []Push) ([]string, error) {
	sessions, err := m.Ledger.Sessions(ctx)
	if err != nil {
		return nil, err
	}
	faults := []error{renewPushed(ctx, m, sessions, pushes)}
	config, err := readConfig()
	shared, settingErr := config.SyncRemote()
	if faults = append(faults, err, settingErr); remote != "" && remote == shared {
		limited, cancel := context.WithTimeoutCause(ctx, syncTimeout, fmt.Errorf("no answer in %s", syncTimeout))
		defer cancel()
		options := m.SyncOptions()
		options.Unattended = true
		if _, err := m.Ledger.Sync(limited, remote, options); err != nil {
			faults = append(faults, fmt.Errorf("the ledger was not synced: %w", err))
		}
		if sessions, err = m.Ledger.Sessions(ctx); err != nil {
			return nil, err
		}
	}
	var refusals []string
	for _, push := range pushes {
		i := slices.IndexFunc(sessions, func(s ledger.Session) bool {
			return (s.Branch == push.Branch || s.PushedAs == push.Branch) && sweep.LiveElsewhere(s, m.Ledger.Now(), m.Sweeper.Policy.Grace)
		})
		if i < 0 || push.Old == "" {
			continue
		}
		action := "delete"
		if push.New != "" {
			// If the old commit is not even here, the push certainly drops it.
			if forward, _ := m.Repo.IsAncestor(ctx, push.Old, push.New); forward {
				continue
			}
			action = "rewrite"
		}
		s := sessions[i]
		refusals = append(refusals, fmt.Sprintf("will not %s %s: session %s on %s has a live lease on it. To override, `git shepherd release --force %s/%s` or `git push --no-verify`",
			action, push.Branch, s.ID, s.Host, s.Clone, s.ID))
	}
	return refusals, errors.Join(faults...)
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

func strandedWarnings(ctx context.Context, m *session.Manager, readConfig func() (*git.Config, error), pushes []Push) ([]string, error) {
	pushes = slices.DeleteFunc(slices.Clone(pushes), func(p Push) bool { return p.New == "" })
	if len(pushes) == 0 {
		return nil, nil
	}
	config, err := readConfig()
	if err != nil {
		return nil, err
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
			warnings = append(warnings, fmt.Sprintf("%s has already landed in %s as %s, so its newer %s would be stranded. Move on with `git rebase --onto %s %s`",
				push.Branch, base.Name(), git.Short(part.Witness), display.Count(stranded, "commit"), display.Quote(base.Name()), git.Short(part.Tip)))
		}
	}
	return warnings, nil
}
