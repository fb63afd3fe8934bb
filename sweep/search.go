package sweep

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// maxSaved is the most that a worktree's ignored files may put in the trash.
const maxSaved = 100 << 20

func (s *Sweeper) searchAll(ctx context.Context, subjects []*subject) {
	var pending []*subject
	for _, sub := range subjects {
		if sub.linked() && !sub.contents.searched {
			pending, sub.contents.searched = append(pending, sub), true
		}
	}
	if len(pending) > 0 {
		s.progress("searching %s", count(len(pending), "worktree"))
	}
	included := s.includedFiles(ctx)
	inParallel(len(pending), func(i int) { pending[i].found = append(pending[i].found, s.search(ctx, pending[i], included)...) })
}

// search walks a whole worktree for what git status cannot see, and lists what the trash must take.
func (s *Sweeper) search(ctx context.Context, sub *subject, included func(string) bool) []Hold {
	var holds []Hold
	if refs, err := s.repo.PrivateRefs(ctx, *sub.tree); err != nil {
		holds = append(holds, failedCheck("its worktree's refs", err))
	} else if len(refs) > 0 {
		holds = append(holds, Hold{CodeOperation, "its worktree has refs of its own: " + some(refs), "delete them there with `git update-ref -d`"})
	}
	if !sub.contents.readable {
		return holds
	}
	w := walker{ctx: ctx, root: sub.Worktree, policy: s.Policy, adminDir: sub.tree.AdminDir, ignored: map[string]bool{}, submodules: sub.contents.submodules}
	w.isCopy = func(name string) bool {
		return included(name) && sameFile(filepath.Join(sub.Worktree, name), filepath.Join(s.repo.Root, name))
	}
	for _, ignored := range sub.contents.status.Ignored {
		w.ignored[strings.TrimSuffix(ignored, "/")] = true
	}
	if err := w.start(); err != nil {
		return append(holds, failedCheck("its files", err))
	}
	sub.contents.saved, sub.contents.copies = w.saved, w.copies
	if len(w.nested) > 0 {
		holds = append(holds, Hold{CodeNested, "another repository or drive is inside: " + some(w.nested), "move it out, or remove it"})
	}
	if w.size > maxSaved {
		holds = append(holds, Hold{
			CodeTooLarge, fmt.Sprintf("%d MiB of ignored files, over the trash's limit of %d: %s", w.size>>20, maxSaved>>20, some(w.saved)),
			"remove them, or `git config --add shepherd.disposable FOLDER` if they can be rebuilt",
		})
	}
	return holds
}

// fate is what becomes of the files in a folder.
type fate int

const (
	tracked fate = iota // git has them, but for the ignored ones
	saved
	passed // they are rebuildable, or go to the trash with their submodule
)

type walker struct {
	ctx        context.Context
	root       string
	adminDir   string
	policy     Policy
	ignored    map[string]bool
	submodules []string
	isCopy     func(name string) bool
	device     uint64

	saved  []string
	copies []string
	nested []string
	size   int64
}

func (w *walker) start() error {
	info, err := os.Stat(w.root)
	if err != nil {
		return err
	}
	w.device = deviceOf(info)
	_, err = w.walk(".", tracked)
	return err
}

// walk reports whether all of a folder is saved.
func (w *walker) walk(dir string, inherited fate) (whole bool, err error) {
	if w.ctx.Err() != nil {
		return false, context.Cause(w.ctx)
	}
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		return false, err
	}
	here := w.fateOf(dir, entries, inherited)
	if dir != "." && w.isRepository(dir, entries) {
		w.nested = append(w.nested, dir)
		return false, nil
	}
	whole = here == saved
	first := len(w.saved)
	for _, entry := range entries {
		all, err := w.visit(path.Join(dir, entry.Name()), entry, here)
		if err != nil {
			return false, err
		}
		whole = whole && all
	}
	if whole {
		w.saved = append(w.saved[:first], dir)
	}
	return whole, nil
}

func (w *walker) visit(name string, entry fs.DirEntry, inherited fate) (whole bool, err error) {
	if inherited == tracked && w.ignored[name] {
		inherited = saved
	}
	if !entry.IsDir() && inherited != saved {
		return false, nil
	}
	info, err := entry.Info()
	switch {
	case err != nil:
		return false, err
	case !entry.IsDir() && w.isCopy(name):
		w.copies = append(w.copies, name)
		return false, nil
	case !entry.IsDir():
		w.saved, w.size = append(w.saved, name), w.size+info.Size()
		return true, nil
	case deviceOf(info) != w.device:
		w.nested = append(w.nested, name)
		return false, nil
	}
	return w.walk(name, inherited)
}

func (w *walker) fateOf(dir string, entries []fs.DirEntry, inherited fate) fate {
	switch {
	case dir == "." || inherited == passed:
		return inherited
	case slices.Contains(w.submodules, dir):
		w.saved = append(w.saved, dir)
		return passed
	case !w.policy.disposable(path.Base(dir)):
		return inherited
	}
	// A folder such as .venv ignores itself from the inside, with "*". One that
	// merely has the name, such as src/target, has something that git tracks.
	selfIgnoring := w.ignored[dir+"/.gitignore"] && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !w.ignored[dir+"/"+e.Name()] })
	if selfIgnoring || inherited == saved && (w.ignored[dir] || !mayBeData(dir, entries)) {
		return passed
	}
	return inherited
}

// mayBeData reports that a folder inside an ignored one, such as data/target,
// has an everyday name, and no sign of the tool that would have built it.
func mayBeData(dir string, entries []fs.DirEntry) bool {
	return (path.Base(dir) == "target" || path.Base(dir) == "venv") &&
		!slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "CACHEDIR.TAG" || e.Name() == "pyvenv.cfg" })
}

func (w *walker) isRepository(dir string, entries []fs.DirEntry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if !has(".git") {
		return has("HEAD") && has("objects") && has("refs") && w.isIgnored(dir) // a tracked one is a test fixture
	}
	full := filepath.Join(w.root, dir)
	if info, err := os.Lstat(filepath.Join(full, ".git")); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return false // tools leave an empty one in their caches
	}
	return !files.Within(git.LinkedGitDir(full), w.adminDir)
}

func (w *walker) isIgnored(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if w.ignored[name] {
			return true
		}
	}
	return false
}
