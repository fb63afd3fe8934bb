package session

import (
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

// Landed judges branches, sessions or other commits by name. With all it judges every local
// branch, and with neither, the current one. With no names of bases, the settings decide.
func (m *Manager) Landed(ctx context.Context, baseNames []string, all bool, names ...string) ([]Judged, error) {
	config, refs, leases, err := m.readBranches(ctx)
	if err != nil {
		return nil, err
	}
	bases, err := m.Repo.FindBases(ctx, config, refs, baseNames)
	if err != nil {
		return nil, err
	}
	judged, err := m.toJudge(ctx, refs, all, names)
	if err != nil {
		return nil, err
	}
	carriers := git.CarrierIDs(config, refs)
	for _, lease := range leases {
		if head := lease.Flags.Pull.Head; git.IsID(head) {
			carriers = append(carriers, head)
		}
	}

	// A session that began on a base of its own is judged against that alone.
	byPin := map[string][]*Judged{}
	for i := range judged {
		pin := ""
		if lease := leases[judged[i].Branch]; lease.BasePinned && len(baseNames) == 0 {
			pin = lease.Base
		}
		byPin[pin] = append(byPin[pin], &judged[i])
	}
	for pin, group := range byPin {
		against := bases.All
		if pin != "" {
			against = []git.Base{git.PinnedBase(config, refs, pin, bases.All[0])}
		}
		if err := m.check(ctx, group, against, carriers); err != nil {
			return nil, err
		}
	}
	return judged, m.markEmpty(ctx, judged, leases)
}

// readBranches reads the settings, the refs that a verdict rests on, and this clone's leases by branch.
func (m *Manager) readBranches(ctx context.Context) (*git.Config, git.Refs, map[string]ledger.Lease, error) {
	var config *git.Config
	var refs git.Refs
	var sessions []ledger.Session
	var reading errgroup.Group
	reading.Go(func() (err error) {
		config, err = m.Repo.Config(ctx)
		return err
	})
	reading.Go(func() (err error) {
		refs, err = m.Repo.Refs(ctx, git.Heads, git.Remotes, git.Carriers)
		return err
	})
	reading.Go(func() (err error) {
		sessions, err = m.Ledger.Sessions(ctx)
		return err
	})
	err := reading.Wait()
	leases := map[string]ledger.Lease{}
	for _, s := range sessions {
		if !s.Foreign {
			leases[s.Branch] = s.Lease
		}
	}
	return config, refs, leases, err
}

// toJudge returns a Judged, with no verdict yet, for each branch that is asked about.
func (m *Manager) toJudge(ctx context.Context, refs git.Refs, all bool, names []string) ([]Judged, error) {
	var judged []Judged
	if all {
		for _, ref := range refs.Under(git.Heads) {
			judged = append(judged, Judged{Branch: git.ShortName(ref.Name), Result: landed.Result{Tip: ref.ID}})
		}
	} else if len(names) == 0 {
		names = []string{m.Repo.CurrentBranch(ctx)}
	}
	for _, name := range names {
		branch, tip, err := m.tipOf(ctx, refs, name)
		if err != nil {
			return nil, err
		}
		judged = append(judged, Judged{Branch: branch, Result: landed.Result{Tip: tip}})
	}
	return judged, nil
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

// check gives each of the group its verdict, in one pass.
func (m *Manager) check(ctx context.Context, group []*Judged, bases []git.Base, carriers []string) error {
	request := landed.Request{Dir: m.Repo.CommonDir, Bases: git.BaseIDs(bases), Carriers: carriers}
	for _, j := range group {
		request.Tips = append(request.Tips, j.Tip)
	}
	results, err := landed.Judge(ctx, request)
	for i, result := range results {
		group[i].Result = result
		group[i].Base = git.BaseWithID(bases, result.Base)
	}
	return err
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
