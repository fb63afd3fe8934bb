package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Judged is a branch's verdict against a base.
type Judged struct {
	Branch string
	Base   git.Base
	// Empty is as in sweep.Entry.
	Empty bool
	landed.Result
}

// Landed judges branches, sessions or other commits by name. With all it judges
// every local branch, and with neither, the current one.
func (m *Manager) Landed(ctx context.Context, baseName string, all bool, names ...string) ([]Judged, error) {
	var sessions []ledger.Session
	var reading errgroup.Group
	reading.Go(func() (err error) {
		sessions, err = m.Ledger.Sessions(ctx)
		return err
	})
	config, refs, base, err := m.Repo.Survey(ctx, baseName)
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return nil, err
	}
	leases := map[string]ledger.Lease{}
	for _, s := range sessions {
		if !s.Foreign {
			leases[s.Branch] = s.Lease
		}
	}
	var judged []Judged
	add := func(branch, tip string) {
		j := Judged{Branch: branch, Base: base, Result: landed.Result{Tip: tip}}
		if lease := leases[branch]; lease.BasePinned && baseName == "" {
			j.Base = git.PinnedBase(config, refs, lease.Base, base)
		}
		judged = append(judged, j)
	}
	if all {
		for _, ref := range refs.Under(git.Heads) {
			add(git.ShortName(ref.Name), ref.ID)
		}
	} else if len(names) == 0 {
		names = []string{m.Repo.CurrentBranch(ctx)}
	}
	for _, name := range names {
		branch, tip, err := m.tipOf(ctx, refs, name)
		if err != nil {
			return nil, err
		}
		add(branch, tip)
	}
	if err := m.check(ctx, judged); err != nil {
		return nil, err
	}
	return judged, m.markEmpty(ctx, judged, leases)
}

func (m *Manager) markEmpty(ctx context.Context, judged []Judged, leases map[string]ledger.Lease) error {
	var onBase []string
	for _, j := range judged {
		if leases[j.Branch].ID != "" && j.Witness == j.Tip {
			onBase = append(onBase, git.Heads+j.Branch)
		}
	}
	reflogs, err := m.Repo.Reflogs(ctx, slices.Compact(slices.Sorted(slices.Values(onBase))))
	for i := range judged {
		j := &judged[i]
		start := leases[j.Branch].Start
		j.Empty = j.Tip == start || git.OnlyMoved(reflogs[git.Heads+j.Branch], start)
		j.Result = AsShown(j.Result, j.Empty)
	}
	return err
}

// check gives each its verdict, in one pass for each base.
func (m *Manager) check(ctx context.Context, judged []Judged) error {
	byBase := map[string][]*Judged{}
	for i := range judged {
		byBase[judged[i].Base.ID] = append(byBase[judged[i].Base.ID], &judged[i])
	}
	for base, group := range byBase {
		tips := make([]string, len(group))
		for i, j := range group {
			tips[i] = j.Tip
		}
		results, err := landed.Check(ctx, m.Repo.CommonDir, base, tips)
		if err != nil {
			return err
		}
		for i, j := range group {
			j.Result = results[i]
		}
	}
	return nil
}

// AsShown returns a verdict as people should see it: a session that did nothing
// is in the base's history, but none of its work was merged.
func AsShown(result landed.Result, empty bool) landed.Result {
	if empty && result.Verdict.Proved() {
		return landed.Result{Tip: result.Tip, Verdict: landed.NotLanded}
	}
	return result
}

func (m *Manager) tipOf(ctx context.Context, refs git.Refs, name string) (branch, tip string, err error) {
	branch = strings.TrimPrefix(name, git.Heads)
	if refs.Get(git.Heads+branch).ID != "" {
		return branch, refs.Get(git.Heads + branch).ID, nil
	}
	if found, err := m.Find(ctx, name); err == nil && found[0].Tip != "" {
		return found[0].Branch, found[0].Tip, nil
	}
	tip, err = m.Repo.Resolve(ctx, name)
	if tip == "" && err == nil {
		err = fmt.Errorf("%w or branch: %q; see `git shepherd list`", ledger.ErrNoSession, name)
	}
	return name, tip, err
}
