package sweep

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// A worktree is looked at in three depths, each only where the last found nothing:
//
//   - inspect (this file) asks git, and is about as quick as git status;
//   - search (search.go) walks every folder, for what git does not show;
//   - verify (verify.go) reads every tracked file, just before the worktree goes.

// Inspect looks at a session's worktree as a sweep would just before it removed
// it, and returns the holds that the worktree and its processes give. It judges no
// commit, and is for callers that change files there.
func (s *Sweeper) Inspect(ctx context.Context, name string) ([]Hold, error) {
	f, err := s.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	i, err := indexOf(entriesOf(f.subjects), name)
	if err != nil {
		return nil, err
	}
	sub := f.subjects[i]
	if !sub.linked() {
		return nil, fmt.Errorf("%s has no worktree of its own", name)
	}
	holds := slices.Concat(sub.found, s.readLiveness(ctx, []*subject{sub}, nil)[0], s.inspect(ctx, sub))
	return holds, context.Cause(ctx)
}

func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(min(2*runtime.GOMAXPROCS(0), 16))
	for i := range n {
		group.Go(func() error {
			do(i)
			return nil
		})
	}
	_ = group.Wait() // no call fails
}

// inspectAll returns the holds that each subject's worktree gives.
func (s *Sweeper) inspectAll(ctx context.Context, f *facts, subjects []*subject) [][]Hold {
	holds := make([][]Hold, len(subjects))
	inParallel(len(subjects), func(i int) {
		if sub := subjects[i]; sub.linked() {
			holds[i] = append(s.inspect(ctx, sub), s.teardownHolds(f, sub)...)
			blameUnfinishedUpdate(*sub.tree, holds[i])
		}
	})
	return holds
}

// blameUnfinishedUpdate rewords the holds that half of an update would give, since those files must not be committed.
func blameUnfinishedUpdate(tree git.Worktree, holds []Hold) {
	if tree.AdminDir == "" || !files.Exists(tree.MoveJournal()) {
		return
	}
	for i, hold := range holds {
		switch hold.Code {
		case CodeChanges:
			holds[i].Detail = "its files are half moved by an update that is under way, or was cut short"
			holds[i].Remedy = "`git shepherd doctor --fix` completes the update, or rolls it back"
		case CodeUntracked, CodeSubmodule:
			holds[i].Remedy = "an unfinished update may be the cause; first run `git shepherd doctor --fix`"
		}
	}
}

// teardownHolds keeps a worktree whose teardown this sweep has no rule to run.
func (s *Sweeper) teardownHolds(f *facts, sub *subject) []Hold {
	needed := len(settings.Teardown.Value(f.config)) > 0 && !sub.contents.missing
	//safety:false a session whose teardown nobody will run is held
	if needed && len(rulesOf[TeardownRule](s)) == 0 {
		return []Hold{{
			Code:   CodeNoTeardown,
			Detail: settings.Teardown.Key + " is set, and this program does not run it",
			Remedy: "`git shepherd reap " + sub.Name() + "`",
		}}
	}
	return nil
}

// inspect fills sub.contents, and returns the holds that git can tell of.
func (s *Sweeper) inspect(ctx context.Context, sub *subject) []Hold {
	tree := sub.tree
	sub.contents = contents{missing: !files.Exists(tree.Path)}
	holds := s.gitFolderHolds(ctx, sub)
	switch {
	case sub.contents.missing:
		return slices.Concat(holds, s.missingHolds(sub), s.stagedHolds(ctx, sub))
	//safety:false a broken link holds it
	case !files.Same(git.LinkedGitDir(tree.Path), tree.AdminDir):
		return append(holds, brokenLinkHold(*tree))
	}
	err := s.readContents(ctx, sub)
	//safety:false a failed look holds it
	if err != nil {
		return append(holds, failedCheck("its worktree", err))
	}
	sub.contents.readable = true
	return append(holds, statusHolds(sub)...)
}

// brokenLinkHold advises a repair only if that would take the folder from no other repository.
func brokenLinkHold(tree git.Worktree) Hold {
	hold := Hold{Code: CodeBrokenLink}
	dotGit, _ := os.Stat(filepath.Join(tree.Path, ".git"))
	switch linked := git.LinkedGitDir(tree.Path); {
	case linked != "" && files.Exists(linked):
		hold.Detail = tree.Path + " belongs to another repository, at " + linked
		hold.Remedy = "work on it from that repository; a copy of a clone does not own the original's worktrees"
	case dotGit != nil && dotGit.IsDir():
		hold.Detail = tree.Path + " is a repository of its own now"
		hold.Remedy = "move that folder away"
	default:
		hold.Detail = tree.Path + " is no longer linked to this repository"
		hold.Remedy = "`git worktree repair`, or move that folder away"
	}
	return hold
}

func giveItUp(sub *subject) string {
	return "give it up with `git shepherd discard " + sub.Session.ID + "`"
}

// gitFolderHolds makes the checks that need only the worktree's git folder.
func (s *Sweeper) gitFolderHolds(ctx context.Context, sub *subject) []Hold {
	var holds []Hold
	//safety:false a lock holds it
	if sub.tree.Locked {
		holds = append(holds, lockHold(*sub.tree))
	}
	//safety:false an operation holds it
	if operation := s.repo.Operation(ctx, *sub.tree); operation != "" {
		holds = append(holds, Hold{
			Code:   CodeOperation,
			Detail: "`git " + operation + "` is in progress",
			Remedy: "finish it, or abort it",
		})
	}
	return slices.Concat(holds, s.detachedHolds(ctx, sub), s.submoduleHolds(ctx, sub.tree.AdminDir))
}

func (s *Sweeper) detachedHolds(ctx context.Context, sub *subject) []Hold {
	if sub.tree.Branch != "" {
		return nil
	}
	stranded, err := s.repo.OnlyHeadReaches(ctx, sub.tree.Head)
	switch {
	case err != nil:
		return []Hold{failedCheck("its detached HEAD", err)}
	//safety:false a detached HEAD's commits hold it
	case stranded:
		return []Hold{{
			Code:   CodeDetached,
			Detail: "its detached HEAD has commits on no branch",
			Remedy: "keep them with `git branch NAME " + git.Short(sub.tree.Head) + "`, or " + giveItUp(sub),
		}}
	}
	return nil
}

// submoduleHolds checks the repositories of a worktree's submodules, which live in its git folder.
func (s *Sweeper) submoduleHolds(ctx context.Context, adminDir string) []Hold {
	var holds []Hold
	for _, dir := range git.SubmoduleRepos(adminDir) {
		name := strings.TrimPrefix(filepath.ToSlash(dir), filepath.ToSlash(adminDir)+"/modules/")
		hasWork, err := s.repo.HasOwnWork(ctx, dir)
		switch {
		case err != nil:
			holds = append(holds, failedCheck("the submodule "+name, err))
		//safety:false a submodule's commits hold it
		case hasWork:
			holds = append(holds, Hold{
				Code:   CodeSubmodule,
				Detail: "the submodule " + name + " has stashes, worktrees, or commits on none of its remotes",
				Remedy: "push them, or drop them",
			})
		}
	}
	return holds
}

// stagedHolds looks at the index of a worktree whose folder is gone.
func (s *Sweeper) stagedHolds(ctx context.Context, sub *subject) []Hold {
	blobs, err := s.repo.StagedBlobs(ctx, *sub.tree)
	if err != nil {
		return []Hold{failedCheck("its index", err)}
	}
	sub.contents.status.Staged = blobs
	//safety:false a gone folder's index holds it
	if len(blobs) > 0 {
		return []Hold{{
			Code:   CodeChanges,
			Detail: "its folder is gone, but its index has staged changes",
			Remedy: "check them out again with `git shepherd resume " + sub.Session.ID + "`, or " + giveItUp(sub),
		}}
	}
	return nil
}

func statusHolds(sub *subject) []Hold {
	status := sub.contents.status
	var holds []Hold
	//safety:false changes hold it
	if len(status.Changed) > 0 {
		holds = append(holds, Hold{
			Code:   CodeChanges,
			Detail: "uncommitted changes: " + some(status.Changed),
			Remedy: "commit them, or " + giveItUp(sub),
		})
	}
	//safety:false untracked files hold it
	if len(status.Untracked) > 0 {
		holds = append(holds, untrackedHold(sub, status.Untracked))
	}
	//safety:false a submodule's changes hold it
	if len(status.ChangedSubmodules) > 0 {
		holds = append(holds, Hold{
			Code:   CodeSubmodule,
			Detail: "changes in the submodule " + some(status.ChangedSubmodules),
			Remedy: "commit and push them, or undo them",
		})
	}
	return holds
}

func untrackedHold(sub *subject, paths []string) Hold {
	return Hold{
		Code:   CodeUntracked,
		Detail: "files that git does not track: " + some(paths),
		Remedy: "commit or remove that, or " + giveItUp(sub),
	}
}
