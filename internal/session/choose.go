package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Draft returns what the request chooses for its lease. A base that it names is pinned.
func (r StartRequest) Draft(base git.Base, holder *ledger.Holder) ledger.Draft {
	return ledger.Draft{
		Name:       git.Slug(cmp.Or(r.Name, r.Branch)),
		Base:       base.Pin(),
		BasePinned: r.Base != "",
		Holder:     holder,
	}
}

// choose decides the new session's ID, name, branch, start and folder. It writes nothing.
func (s *Started) choose(ctx context.Context, request StartRequest, holder *ledger.Holder) (ledger.Lease, error) {
	m := s.manager
	ctx = m.Repo.FreezeRefs(ctx)
	config, refs, base, err := m.Repo.Survey(ctx, request.Base)
	if err != nil {
		return ledger.Lease{}, err
	}
	if home := homeOf(config, refs, request.From); request.Base == "" && home.ID != "" && home.Branch != base.Branch {
		request.Base = home.Name()
		base = home
		m.Provision.Say("Its work lands on %s, where it starts.", home.Name())
	}
	s.Branch = request.Branch
	start, err := s.chooseTip(ctx, request, config, refs, base)
	if err != nil {
		return ledger.Lease{}, err
	}
	lease, err := s.chooseID(ctx, request.Draft(base, holder), config, refs)
	if err != nil {
		return ledger.Lease{}, err
	}
	if s.Branch == "" {
		s.Branch, err = BranchName(config, refs, lease.ID, lease.Name)
	}
	lease.Branch = s.Branch
	lease.Start = start
	lease.Review = request.Review
	lease.User = config.Get("user.name")
	return lease, err
}

// homeOf returns the remote's branch that from names, if work lands on branches of that name,
// as it does on develop and release/1.0. Otherwise its ID is empty.
func homeOf(config *git.Config, refs git.Refs, from string) git.Base {
	home := git.BaseAt(config, refs, git.Remotes+from)
	if remote, upstream := config.Upstream(from); home.ID == "" && upstream == from {
		home = git.BaseAt(config, refs, git.Remotes+remote+"/"+upstream)
	}
	if !git.IsLongLived(home.Branch) {
		return git.Base{}
	}
	return home
}

// chooseTip decides what the worktree checks out. It returns where the session's own work begins.
func (s *Started) chooseTip(
	ctx context.Context, request StartRequest, config *git.Config, refs git.Refs, base git.Base,
) (start string, err error) {
	existing, err := findBranch(config, refs, request.Branch)
	if err != nil {
		return "", err
	}
	if existing.ID == "" {
		s.newBranch = true
		s.Tip, err = s.startPoint(ctx, request.From, base)
		if request.From == "" {
			s.noteLocalCommits(ctx, refs, base)
		}
		return s.Tip, err
	}
	if request.From != "" {
		return "", display.Errorf("%s exists, and %s takes it where it is, so it cannot have %s; pass one of them",
			git.ShortName(existing.Name), display.Option("branch"), display.Option("from"))
	}
	s.Tip = existing.ID
	if strings.HasPrefix(existing.Name, git.Remotes) {
		s.newBranch = true
		s.upstream = existing.Name
	} else if err := s.manager.checkBranchIsFree(ctx, request.Branch); err != nil {
		return "", err
	}
	return s.manager.Repo.MergeBase(ctx, base.ID, s.Tip)
}

// findBranch returns the local branch of that name or, as `git switch` does, the remote's.
// It returns no ref for a name that is free to make.
func findBranch(config *git.Config, refs git.Refs, branch string) (git.Ref, error) {
	if local := refs.Get(git.Heads + branch); branch == "" || local.ID != "" {
		return local, nil
	}
	option := display.Option("branch")
	if !git.ValidBranchName(branch) || branch == "HEAD" || strings.HasPrefix(branch, "-") {
		return git.Ref{}, display.Errorf("%s %q cannot be a branch's name; choose another", option, branch)
	}
	if tracking := git.BaseAt(config, refs, git.Remotes+branch); tracking.ID != "" {
		return git.Ref{}, display.Errorf("%s is a remote's branch; to track it, give %s as %s",
			branch, option, tracking.Branch)
	}
	if blocking := branchInTheWay(refs, branch); blocking != "" {
		return git.Ref{}, fmt.Errorf("the branch %s is in the way of %s; choose another name", blocking, branch)
	}
	remote := onRemotes(config, refs, branch)
	preferred := refs.Get(git.Remotes + config.Get("checkout.defaultRemote") + "/" + branch)
	switch {
	case len(remote) == 0:
		return git.Ref{}, nil
	case len(remote) == 1:
		return remote[0], nil
	case preferred.ID != "":
		return preferred, nil
	}
	return git.Ref{}, fmt.Errorf("several remotes have %s; choose one, as with `git branch --track %s`",
		branch, display.Quote(branch, git.ShortName(remote[0].Name)))
}

// noteLocalCommits notices that the base's local branch has commits, which the new session will lack.
func (s *Started) noteLocalCommits(ctx context.Context, refs git.Refs, base git.Base) {
	local := refs.Get(git.Heads + base.Branch).ID
	if local == "" || local == base.ID {
		return
	}
	ahead, err := s.manager.Repo.Beyond(ctx, []string{local}, []string{base.ID})
	if err == nil && len(ahead) > 0 {
		s.remark = fmt.Sprintf("It starts from %s. Your %s is %s ahead; to build on that, push it, or start with %s.",
			base.Name(), base.Branch, display.Count(len(ahead), "commit"), "--from "+display.Quote(base.Branch))
	}
}

// chooseID returns a lease with an ID whose folder and usual branch are both free.
func (s *Started) chooseID(ctx context.Context, draft ledger.Draft, config *git.Config, refs git.Refs) (
	ledger.Lease, error,
) {
	prefix, err := settings.Prefix.Read(config)
	if err != nil {
		return ledger.Lease{}, err
	}
	drafts, err := s.manager.Ledger.Drafts(ctx, prefix)
	if err != nil {
		return ledger.Lease{}, err
	}
	root := s.manager.worktreeRoot(config)
	draft.Accept = func(id, name string) bool {
		_, folderErr := os.Lstat(filepath.Join(root, folderName(id, name)))
		branchTaken := refs.Get(git.Heads+prefix+folderName(id, name)).ID != "" || refs.Get(git.Heads+id).ID != ""
		return folderErr != nil && !branchTaken
	}
	lease := drafts.New(draft)
	s.Worktree = filepath.Join(root, folderName(lease.ID, lease.Name))
	return lease, nil
}

func folderName(id, name string) string { return strings.TrimSuffix(id+"-"+name, "-") }

// startPoint returns the commit that from names. If from is a session, the new one is stacked on it.
func (s *Started) startPoint(ctx context.Context, from string, base git.Base) (string, error) {
	m := s.manager
	if from == "" {
		return base.ID, nil
	}
	found, err := m.Find(ctx, from)
	if err == nil && found[0].Tip != "" {
		parent := found[0]
		s.stack = Stack{Parent: parent.Session.ID, Opened: parent.Session.Opened, Fork: parent.Tip}
		return parent.Tip, nil
	}
	if err != nil && !errors.Is(err, ledger.ErrNoSession) {
		return "", err
	}
	for _, revision := range []string{git.Heads + from, from} { // a branch before a tag of the same name
		if id, err := m.Repo.Resolve(ctx, revision); id != "" || err != nil {
			return id, err
		}
	}
	return "", display.Errorf("%s %q is no session, branch or commit here; see `git shepherd list`",
		display.Option("from"), from)
}

// checkBranchIsFree refuses a branch that a session or a checkout has.
func (m *Manager) checkBranchIsFree(ctx context.Context, branch string) error {
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign && entry.Branch == branch {
			return fmt.Errorf("%s is the branch of session %s; use `git shepherd resume %[2]s`", branch, entry.Name())
		}
	}
	dir, err := m.Repo.CheckedOutIn(ctx, branch)
	if err != nil {
		return err
	}
	if dir != "" {
		return fmt.Errorf("%s is checked out in %s; switch that to another branch, or adopt it", branch, dir)
	}
	return nil
}
