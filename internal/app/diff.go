package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// DiffRequest names the work to show.
type DiffRequest struct {
	Caller
	PlanOptions
	// Name is a session or a branch, or a unique part of its name. Empty means
	// the current session, or else the current branch.
	Name string
	// Paths limit the diff. They are pathspecs, from where the caller stands.
	Paths []string
	// Stat leaves out the patch.
	Stat bool
	// MaxPatch is the size in bytes at which Diff cuts the patch. Zero means 16 MiB.
	MaxPatch int
}

// Diff returns the own work of a session or a branch, with its uncommitted and untracked files. It changes nothing.
func Diff(ctx context.Context, request DiffRequest) (*report.Diff, error) {
	work, err := request.findWork(ctx)
	if err != nil {
		return nil, err
	}
	defer work.diff.Close()
	return work.describe(ctx, request)
}

// ShowDiff has git write the same diff to out, through the user's pager and colours if that is a terminal.
func ShowDiff(ctx context.Context, request DiffRequest, out *os.File) error {
	work, err := request.findWork(ctx)
	if err != nil {
		return err
	}
	defer work.diff.Close()
	return work.diff.Show(ctx, out, request.Stat)
}

// ownWork is what a session or a branch has done, without what it took from its base or its parent.
type ownWork struct {
	repo  *git.Repo
	entry sweep.Entry
	// from is the commit after which the work starts, and against names whose commit that is.
	from, against string
	// worktree is set if its files are part of the work.
	worktree string
	diff     *git.WorkDiff
}

func (r DiffRequest) findWork(ctx context.Context) (*ownWork, error) {
	manager, err := r.openWith(ctx, r.PlanOptions)
	if err != nil {
		return nil, err
	}
	entries, err := manager.Sweeper.Entries(ctx)
	if err != nil {
		return nil, err
	}
	entry, err := findByNameOrPart(ctx, manager, entries, r.nameAmong(ctx, manager, entries))
	if err != nil {
		return nil, err
	}
	base, err := baseOfEntry(ctx, manager, entry)
	if err != nil {
		return nil, err
	}
	return ownWorkOf(ctx, manager, entries, entry, base, fromTopOfCheckout(manager.Dir, r.Paths))
}

func (r DiffRequest) nameAmong(ctx context.Context, manager *session.Manager, entries []sweep.Entry) string {
	if r.Name != "" {
		return r.Name
	}
	if current, err := manager.FindIn(entries); err == nil {
		return current[0].Session.FullID()
	}
	return git.Heads + manager.Repo.CurrentBranch(ctx)
}

// findByNameOrPart is for commands that remove nothing, which take a unique part of a name too.
func findByNameOrPart(
	ctx context.Context, manager *session.Manager, entries []sweep.Entry, name string,
) (sweep.Entry, error) {
	entry, err := sweep.Find(entries, name)
	if !errors.Is(err, sweep.ErrUnknownName) {
		return entry, err
	}
	name, err = manager.FullName(ctx, name)
	if err != nil {
		return sweep.Entry{}, err
	}
	return sweep.Find(entries, name)
}

// baseOfEntry returns the base that the request names, else the session's own, else the repository's.
func baseOfEntry(ctx context.Context, manager *session.Manager, entry sweep.Entry) (git.Base, error) {
	asked := manager.Sweeper.Policy.Base
	config, refs, base, err := manager.Repo.Survey(ctx, asked)
	if err == nil && asked == "" && entry.Session != nil && entry.Session.BasePinned {
		base = git.PinnedBase(config, refs, entry.Session.Base, base)
	}
	return base, err
}

func ownWorkOf(
	ctx context.Context, manager *session.Manager, entries []sweep.Entry,
	entry sweep.Entry, base git.Base, paths []string,
) (*ownWork, error) {
	if entry.Tip == "" {
		return nil, fmt.Errorf("%s has no branch in this clone; see `git shepherd why %[1]s`", entry.Name())
	}
	work := &ownWork{repo: manager.Repo, entry: entry}
	checkout, err := work.findCheckout(ctx)
	if err != nil {
		return nil, err
	}
	if checkout != nil {
		work.entry.Tip = checkout.Head
	}
	if err := work.findStart(ctx, manager, entries, base); err != nil {
		return nil, err
	}
	if checkout == nil {
		work.diff = work.repo.DiffCommits(work.from, work.entry.Tip, paths)
		return work, nil
	}
	work.worktree = checkout.Path
	work.diff, err = work.repo.DiffWorktree(ctx, work.from, *checkout, paths)
	return work, err
}

// findCheckout returns the worktree whose files are part of the work, or nil. It is at the
// branch's tip, or has gone on from there with a detached HEAD.
func (w *ownWork) findCheckout(ctx context.Context) (*git.Worktree, error) {
	worktrees, err := w.repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	for _, tree := range worktrees {
		isOwn := tree.Branch == w.entry.Branch || tree.Path == w.entry.Worktree
		if !isOwn || !files.Exists(tree.Path) {
			continue
		}
		if tree.Head == w.entry.Tip {
			return &tree, nil
		}
		if tree.Branch == "" && w.repo.Operation(ctx, tree) == "" {
			if wentOn, err := w.repo.IsAncestor(ctx, w.entry.Tip, tree.Head); wentOn || err != nil {
				return &tree, err
			}
		}
	}
	return nil, nil
}

// findStart counts the base's local branch as the base too. Work may have started
// from commits that are not pushed yet, and a parent may have been merged only there.
func (w *ownWork) findStart(ctx context.Context, manager *session.Manager, entries []sweep.Entry, base git.Base) error {
	bases := []string{base.ID}
	local, err := w.repo.LocalSideOf(ctx, base.Name())
	if err != nil {
		return err
	}
	if local.ID != "" && local.ID != base.ID && local.Branch != w.entry.Branch {
		bases = append(bases, local.ID)
	}
	w.against = base.Name()
	w.from, err = w.repo.ForkPoint(ctx, w.entry.Tip, bases...)
	if err != nil {
		return err
	}
	if w.from == "" {
		return fmt.Errorf("%s shares no history with %s; in a shallow clone, run `git fetch --unshallow`",
			w.entry.Name(), base.Name())
	}
	for _, tip := range bases {
		fork, err := manager.ForkOf(ctx, w.entry, entries, tip)
		if err != nil {
			return err
		}
		if fork.Commit != "" {
			w.from = w.repo.JoinStarts(ctx, fork.Commit, w.from)
			w.against = fork.Parent
			break
		}
	}
	return nil
}

func (w *ownWork) describe(ctx context.Context, request DiffRequest) (*report.Diff, error) {
	const defaultMaxPatch = 16 << 20
	commits, err := w.repo.Messages(ctx, w.entry.Tip, "^"+w.from)
	if err != nil {
		return nil, err
	}
	changed, err := w.diff.Files(ctx)
	if err != nil {
		return nil, err
	}
	diff := &report.Diff{
		Schema:   report.Schema("diff"),
		Session:  itemOf(w.entry).Session,
		Branch:   w.entry.Branch,
		Worktree: w.worktree,
		Against:  w.against,
		From:     w.from,
		Tip:      w.entry.Tip,
		Commits: convert(commits, func(commit git.Message) report.DiffCommit {
			return report.DiffCommit{ID: commit.ID, Subject: commit.Subject}
		}),
		Files: convert(changed, diffFileOf),
	}
	if request.Stat {
		return diff, nil
	}
	patch, cut, err := w.diff.Patch(ctx, cmp.Or(request.MaxPatch, defaultMaxPatch))
	diff.Patch = string(patch)
	diff.PatchCut = cut
	return diff, err
}

func diffFileOf(change git.FileChange) report.DiffFile {
	return report.DiffFile{
		Path:    change.Path,
		OldPath: change.OldPath,
		Added:   change.Added,
		Removed: change.Removed,
		Binary:  change.Binary,
	}
}

// fromTopOfCheckout rewrites paths that are typed in dir, so that they mean the same file in any checkout.
func fromTopOfCheckout(dir string, paths []string) []string {
	return convert(paths, func(typed string) string {
		if strings.HasPrefix(typed, ":") {
			return typed // Git's pathspec magic, such as ":!docs".
		}
		full := filepath.Join(dir, typed)
		top := git.CheckoutAround(dir)
		if filepath.IsAbs(typed) {
			full = filepath.Join(files.RealPath(filepath.Dir(typed)), filepath.Base(typed))
			top = git.CheckoutAround(full)
		}
		relative, err := filepath.Rel(top, full)
		if top == "" || err != nil {
			return filepath.ToSlash(filepath.Clean(typed))
		}
		return filepath.ToSlash(relative)
	})
}

// Diff is the use case Diff for one of the dashboard's rows. It returns nil for a row that has no branch here.
func (s *Snapshot) Diff(ctx context.Context, key string) (*report.Diff, error) {
	const maxPatch = 256 << 10
	entry := s.entries[key]
	if entry.Tip == "" {
		return nil, nil
	}
	base := git.Base{Ref: entry.Base, ID: entry.BaseTip}
	work, err := ownWorkOf(ctx, s.manager, s.allEntries(), entry, base, nil)
	if err != nil {
		return nil, err
	}
	defer work.diff.Close()
	return work.describe(ctx, DiffRequest{MaxPatch: maxPatch})
}
