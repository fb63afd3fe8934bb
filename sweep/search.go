package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// maxSaved is the most that a worktree's ignored files may put in the trash.
const maxSaved = 100 << 20

// searchAll searches those of the subjects' worktrees that have not been searched yet.
func (s *Sweeper) searchAll(ctx context.Context, subjects []*subject) {
	var pending []*subject
	for _, sub := range subjects {
		if sub.linked() && !sub.contents.searched {
			sub.contents.searched = true
			pending = append(pending, sub)
		}
	}
	if len(pending) > 0 {
		s.progress("searching %s", count(len(pending), "worktree"))
	}
	included := s.includedFiles(ctx)
	inParallel(len(pending), func(i int) {
		sub := pending[i]
		sub.found = append(sub.found, s.search(ctx, sub, included)...)
	})
}

// search walks a whole worktree for what git status cannot see, and lists in sub.contents what the trash must take.
func (s *Sweeper) search(ctx context.Context, sub *subject, included func(string) bool) []Hold {
	holds := s.privateRefHolds(ctx, sub)
	if !sub.contents.readable {
		return holds
	}
	w, err := s.newWalker(ctx, sub, included)
	if err == nil {
		err = w.walkAll()
	}
	if err != nil {
		return append(holds, failedCheck("its files", err))
	}
	sub.contents.saved = w.saved
	sub.contents.copies = w.copies
	sub.contents.tracked = w.tracked
	sub.contents.absent = slices.Sorted(maps.Keys(w.unseen))

	//safety:false a mount holds it
	if len(w.mounts) > 0 {
		holds = append(holds, Hold{
			Code:   CodeNested,
			Detail: "something is mounted at " + some(w.mounts),
			Remedy: "unmount it",
		})
	}
	//safety:false a nested repository holds it
	if len(w.nested) > 0 {
		holds = append(holds, Hold{
			Code:   CodeNested,
			Detail: "another repository or drive is inside: " + some(w.nested),
			Remedy: "move it out, or remove it",
		})
	}
	if len(w.overlooked) > 0 && !hasCode(sub.found, CodeUntracked) {
		holds = append(holds, untrackedHold(sub, w.overlooked))
	}
	return append(holds, sizeHolds(w.sizes)...)
}

func (s *Sweeper) privateRefHolds(ctx context.Context, sub *subject) []Hold {
	refs, err := s.repo.PrivateRefs(ctx, *sub.tree)
	switch {
	case err != nil:
		return []Hold{failedCheck("its worktree's refs", err)}
	//safety:false its own refs hold it
	case len(refs) > 0:
		return []Hold{{
			Code:   CodeOperation,
			Detail: "its worktree has refs of its own: " + some(refs),
			Remedy: "delete them there with `git update-ref -d`",
		}}
	}
	return nil
}

// sizeHolds takes the bytes to be saved of each ignored file or folder, and names the largest first.
func sizeHolds(sizes map[string]int64) []Hold {
	var total int64
	for _, size := range sizes {
		total += size
	}
	//safety:true large ignored files hold it
	if total <= maxSaved {
		return nil
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	return []Hold{{
		Code: CodeTooLarge,
		Detail: fmt.Sprintf("%d MiB of ignored files, over the trash's limit of %d; %s has %d MiB",
			total>>20, maxSaved>>20, names[0], sizes[names[0]]>>20),
		Remedy: "remove them, or `git config --add shepherd.disposable FOLDER` if they can be rebuilt",
	}}
}

// newWalker asks git what it knows of a worktree's files.
func (s *Sweeper) newWalker(ctx context.Context, sub *subject, included func(string) bool) (*walker, error) {
	w := &walker{
		ctx:        ctx,
		repo:       s.repo,
		policy:     s.Policy,
		tree:       *sub.tree,
		submodules: sub.contents.submodules,
		ignored:    map[string]bool{},
		untracked:  map[string]bool{},
		unseen:     map[string]git.IndexEntry{},
		sizes:      map[string]int64{},
		isCopy: func(name string) bool {
			path := filepath.Join(sub.Worktree, name)
			return included(name) && isRegular(path) && sameFile(path, filepath.Join(s.repo.Root, name))
		},
	}
	addPaths := func(set map[string]bool, prefix string, names []string) {
		for _, name := range names {
			set[prefix+strings.TrimSuffix(name, "/")] = true
		}
	}
	addPaths(w.ignored, "", sub.contents.status.Ignored)
	addPaths(w.untracked, "", sub.contents.status.Untracked)
	for _, submodule := range w.submodules {
		status, err := s.repo.Status(ctx, filepath.Join(sub.Worktree, submodule))
		if err != nil {
			return nil, err
		}
		addPaths(w.ignored, submodule+"/", status.Ignored)
	}
	entries, err := s.repo.IndexEntries(ctx, sub.Worktree)
	for _, entry := range entries {
		if entry.Mode != git.ModeSubmodule {
			w.unseen[entry.Path] = entry
		}
	}
	return w, err
}
