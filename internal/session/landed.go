package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Judged is a branch's verdict against a base.
type Judged struct {
	Branch string
	Base   git.Base
	landed.Result
}

// Landed judges branches, sessions or other commits by name. With all it judges
// every local branch, and with neither, the current one.
func (m *Manager) Landed(ctx context.Context, baseName string, all bool, names ...string) ([]Judged, error) {
	_, refs, base, err := m.Repo.Survey(ctx, baseName)
	if err != nil {
		return nil, err
	}
	var judged []Judged
	var tips []string
	add := func(branch, tip string) {
		judged, tips = append(judged, Judged{Branch: branch, Base: base}), append(tips, tip)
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
	results, err := landed.Check(ctx, m.Repo.CommonDir, base.ID, tips)
	for i, result := range results {
		judged[i].Result = result
	}
	return judged, err
}

func (m *Manager) tipOf(ctx context.Context, refs git.Refs, name string) (branch, tip string, err error) {
	if branch = strings.TrimPrefix(name, git.Heads); refs.Get(git.Heads+branch).ID != "" {
		return branch, refs.Get(git.Heads + branch).ID, nil
	}
	if found, err := m.Find(ctx, name); err == nil && found[0].Tip != "" {
		return found[0].Branch, found[0].Tip, nil
	}
	if tip, err = m.Repo.Resolve(ctx, name); tip == "" && err == nil {
		err = fmt.Errorf("%w or branch: %q; see `git shepherd list`", ledger.ErrNoSession, name)
	}
	return name, tip, err
}
