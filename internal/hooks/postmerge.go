package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// PostMerge sweeps after a merge on the default branch, and returns what to tell the user.
func PostMerge(ctx context.Context, m *session.Manager) ([]string, error) {
	checkedOut := make(chan string, 1)
	go func() { checkedOut <- m.Repo.CurrentBranch(ctx) }()
	config, refs, base, err := m.Repo.Survey(ctx, "")
	if err != nil {
		return nil, err
	}
	if current := <-checkedOut; current != base.Branch {
		if usual, _ := m.Repo.DefaultBranch(ctx, config, refs); current != usual.Branch {
			return nil, nil
		}
	}
	return sweepQuietly(ctx, m, config, "")
}

// AfterStart runs the same sweep if the hooks are installed, sparing the session that was just started.
func AfterStart(ctx context.Context, m *session.Manager, started string) ([]string, error) {
	hooks, err := Status(ctx, m.Repo)
	sweeps := func(hook report.Hook) bool { return hook.Name == postMerge && hook.Installed }
	if err != nil || !slices.ContainsFunc(hooks, sweeps) {
		return nil, err
	}
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	return sweepQuietly(ctx, m, config, started)
}

// sweepQuietly does what shepherd.postMerge says.
func sweepQuietly(ctx context.Context, m *session.Manager, config *git.Config, spared string) ([]string, error) {
	mode, err := settings.PostMerge.Read(config)
	if mode == "off" || err != nil {
		return nil, err
	}
	ctx, cancel, err := withinBudget(ctx, m, config)
	if err != nil {
		return nil, err
	}
	defer cancel()
	policy := m.Sweeper.Policy
	policy.Unattended = true
	policy.Clean, err = settings.CleanAfterPull.Read(config)
	if err != nil {
		return nil, err
	}
	sweeper := m.Sweeper.With(policy, spareSession{id: spared})
	if mode == "report" {
		plan, err := sweeper.Plan(ctx)
		if err != nil {
			return nil, err
		}
		outcome := plan.Outcome()
		return describe(m.Repo, outcome, false), errors.Join(outcome.Warnings...)
	}
	outcome, err := sweeper.Reap(ctx)
	if errors.Is(err, sweep.ErrBusy) {
		return nil, nil
	}
	if err != nil && len(outcome.Reaped) == 0 {
		return nil, err
	}
	return describe(m.Repo, outcome, true), errors.Join(append(outcome.Warnings, err)...)
}

// spareSession keeps the session that has just started, whatever the grace.
type spareSession struct {
	sweep.BaseRule
	id string
}

func (r spareSession) Holds(_ context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	holds := make([][]sweep.Hold, len(entries))
	for i, entry := range entries {
		if entry.Session != nil && entry.Session.ID == r.id {
			holds[i] = []sweep.Hold{{Code: sweep.CodeGrace, Detail: "it has just started"}}
		}
	}
	return holds, nil
}

// describe says what a sweep found, in a line for each kind of thing.
func describe(repo *git.Repo, outcome sweep.Outcome, executed bool) (said []string) {
	const mostNames = 3
	say := func(format string, args ...any) { said = append(said, fmt.Sprintf(format, args...)) }
	var spent []string
	for _, entry := range outcome.Reaped {
		spent = append(spent, label(entry))
	}
	switch {
	case len(spent) > 0 && executed:
		say("reaped %s. Undo with `git shepherd undo %s`", display.Few(spent, mostNames), outcome.Run)
	case len(spent) > 0:
		say("spent: %s. Remove with `git shepherd reap`", display.Few(spent, mostNames))
	}
	if len(outcome.Failed) > 0 {
		first := outcome.Failed[0]
		say("could not reap %s; first %s: %v",
			display.Count(len(outcome.Failed), "item"), label(first.Entry), first.Err)
	}
	if fresh := newlyChanged(repo, outcome.Kept); len(fresh) > 0 {
		say("kept %s: landed, but changed since. Remove with `git shepherd reap --history`",
			display.Few(fresh, mostNames))
	}
	return said
}

func label(e sweep.Entry) string {
	if e.Branch == "" {
		return e.Name()
	}
	return e.Branch
}

// newlyChanged returns the branches held as changed-since that the user has not been told of.
func newlyChanged(repo *git.Repo, kept []sweep.Entry) []string {
	path := repo.StateDir("mentioned")
	before, _ := os.ReadFile(path)
	told := map[string]bool{}
	for line := range strings.Lines(string(before)) {
		told[line] = true
	}
	var fresh []string
	var now strings.Builder
	for _, e := range kept {
		line := e.Tip + " " + e.Branch + "\n"
		if e.State == sweep.Held && e.Has(sweep.CodeChangedSince) {
			now.WriteString(line)
			if !told[line] {
				fresh = append(fresh, e.Branch)
			}
		}
	}
	if now.String() != string(before) {
		_ = files.Write(path, []byte(now.String()), 0o644) // at worst they are mentioned again
	}
	return fresh
}
