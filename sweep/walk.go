package sweep

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// zone is the kind of folder that a walk is in. It decides what becomes of the files there.
type zone struct {
	kind zoneKind
	// ignoredAs is the ignored file or folder, as git status names it, that the zone lies in.
	ignoredAs string
}

type zoneKind int

const (
	// inCheckout files are deleted if they are in the index, and saved if they are not.
	inCheckout zoneKind = iota
	// inSubmodule files are all saved, since undo checks no submodule out.
	inSubmodule
	// inIgnored files are all saved, and count towards the trash's limit.
	inIgnored
	// inRebuildable files are all deleted.
	inRebuildable
)

// walker sorts every file of a worktree. A file is left to be deleted only if the
// index has its very name, or it lies in a rebuildable folder.
type walker struct {
	ctx        context.Context
	repo       *git.Repo
	policy     Policy
	tree       git.Worktree
	submodules []string
	// ignored and untracked are what git status lists as such.
	ignored   map[string]bool
	untracked map[string]bool
	isCopy    func(name string) bool
	device    uint64
	// spellings has the index's names by their loose form. It is made when it is first needed.
	spellings map[string][]string

	// unseen starts as the index. The walk moves each entry that it meets to tracked.
	unseen  map[string]git.IndexEntry
	tracked []git.IndexEntry
	// saved names a folder in place of its files if all of them are saved.
	saved  []string
	copies []string
	// overlooked lists the untracked files that git status left out, as it does under core.ignoreCase.
	overlooked []string
	nested     []string
	mounts     []string
	// sizes has the bytes to be saved, by zone.ignoredAs.
	sizes map[string]int64
}

func (w *walker) full(name string) string { return filepath.Join(w.tree.Path, name) }

func (w *walker) walkAll() error {
	info, err := os.Stat(w.tree.Path)
	if err != nil {
		return err
	}
	w.device = deviceOf(info)
	w.mounts, err = mountsIn(w.tree.Path)
	if err != nil || len(w.mounts) > 0 {
		return err
	}
	_, err = w.walk(".", zone{kind: inCheckout})
	return err
}

// walk reports whether all of a folder is saved.
func (w *walker) walk(dir string, outer zone) (allSaved bool, err error) {
	if w.ctx.Err() != nil {
		return false, context.Cause(w.ctx)
	}
	entries, err := os.ReadDir(w.full(dir))
	if err != nil {
		return false, err
	}
	here := w.zoneOf(dir, entries, outer)
	if dir != "." && w.isRepository(dir, entries, here) {
		return false, w.visitRepository(dir, here)
	}
	allSaved = here.kind == inIgnored || here.kind == inSubmodule
	firstInside := len(w.saved)
	for _, entry := range entries {
		saved, err := w.visit(path.Join(dir, entry.Name()), entry, here)
		if err != nil {
			return false, err
		}
		allSaved = allSaved && saved
	}
	if allSaved {
		w.saved = append(w.saved[:firstInside], dir)
	}
	return allSaved, nil
}

func (w *walker) visit(name string, entry fs.DirEntry, here zone) (saved bool, err error) {
	if w.ignored[name] && (here.kind == inCheckout || here.kind == inSubmodule) {
		here = zone{kind: inIgnored, ignoredAs: name}
	}
	if !entry.IsDir() {
		return w.visitFile(name, entry, here)
	}
	info, err := entry.Info()
	if err != nil {
		return false, err
	}
	// A Btrfs subvolume is no mount, but is a device of its own.
	if deviceOf(info) != w.device {
		w.nested = append(w.nested, name)
		return false, nil
	}
	return w.walk(name, here)
}

func (w *walker) visitFile(name string, entry fs.DirEntry, here zone) (saved bool, err error) {
	indexed, isTracked := w.unseen[name]
	switch {
	case isTracked:
		delete(w.unseen, name)
		w.tracked = append(w.tracked, indexed)
		return false, nil
	//safety:true discard saves untracked files
	case name == ".git":
		return false, nil
	//safety:true ignored files are saved
	case here.kind == inRebuildable:
		return false, nil
	case here.kind == inIgnored && w.isCopy(name):
		w.copies = append(w.copies, name)
		return false, nil
	case here.kind == inIgnored:
		info, err := entry.Info()
		if err != nil {
			return false, err
		}
		w.sizes[here.ignoredAs] += info.Size()
	//safety:false a file that status overlooks holds it
	case here.kind == inCheckout && w.isOverlooked(name, entry):
		w.overlooked = append(w.overlooked, name)
	}
	w.saved = append(w.saved, name)
	return true, nil
}

// isOverlooked reports that a file which is not in the index is someone's, though git status did not list it.
func (w *walker) isOverlooked(name string, entry fs.DirEntry) bool {
	if !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink {
		return false // git never lists a socket or a pipe
	}
	for dir := name; dir != "."; dir = path.Dir(dir) {
		if w.untracked[dir] {
			return false
		}
	}
	return entry.Name() != ".git" && !w.isTrackedUnderAnotherSpelling(name)
}

// isTrackedUnderAnotherSpelling serves disks that ignore case or Unicode form. There the
// index's spelling of a name leads to the same file, and the walk never meets that spelling.
func (w *walker) isTrackedUnderAnotherSpelling(name string) bool {
	if w.spellings == nil {
		w.spellings = map[string][]string{}
		for indexed := range w.unseen {
			loose := files.Loose(indexed)
			w.spellings[loose] = append(w.spellings[loose], indexed)
		}
	}
	return slices.ContainsFunc(w.spellings[files.Loose(name)], func(indexed string) bool {
		return files.Same(w.full(indexed), w.full(name))
	})
}

// visitRepository lets a dependency's clone go with its rebuildable folder, if nobody has worked in it.
func (w *walker) visitRepository(dir string, here zone) error {
	if here.kind == inRebuildable {
		untouched, err := w.repo.IsUntouchedClone(w.ctx, w.full(dir))
		//safety:true work in a dependency's clone holds it
		if untouched || err != nil {
			return err
		}
	}
	w.nested = append(w.nested, dir)
	return nil
}

func (w *walker) zoneOf(dir string, entries []fs.DirEntry, outer zone) zone {
	switch {
	case dir == "." || outer.kind == inRebuildable:
		return outer
	case slices.Contains(w.submodules, dir):
		return zone{kind: inSubmodule}
	case w.policy.disposable(path.Base(dir)) && w.isRebuildable(dir, entries, outer):
		return zone{kind: inRebuildable}
	}
	return outer
}

// isRebuildable takes a folder that has a rebuildable name. A folder that merely shares
// the name, such as src/target, is told apart by the files that git tracks in it.
func (w *walker) isRebuildable(dir string, entries []fs.DirEntry, outer zone) bool {
	isShown := func(entry fs.DirEntry) bool { return !w.ignored[dir+"/"+entry.Name()] }
	// A folder such as .venv ignores itself from the inside, with "*".
	ignoresItself := w.ignored[dir+"/.gitignore"] && !slices.ContainsFunc(entries, isShown)
	//safety:true only an ignored folder is rebuildable
	if ignoresItself {
		return true
	}
	return outer.kind == inIgnored && (w.ignored[dir] || !mayBeData(dir, entries))
}

// mayBeData reports that a folder inside an ignored one, such as data/target,
// has an everyday name, and no sign of the tool that would have built it.
func mayBeData(dir string, entries []fs.DirEntry) bool {
	everydayName := path.Base(dir) == "target" || path.Base(dir) == "venv"
	return everydayName && !hasEntry(entries, "CACHEDIR.TAG") && !hasEntry(entries, "pyvenv.cfg")
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// isRepository reports that a folder is a repository, and not one of the worktree's submodules.
func (w *walker) isRepository(dir string, entries []fs.DirEntry, here zone) bool {
	if !hasEntry(entries, ".git") {
		looksBare := hasEntry(entries, "HEAD") && hasEntry(entries, "objects") && hasEntry(entries, "refs")
		return looksBare && (here.kind == inIgnored || here.kind == inRebuildable) // a tracked one is a test fixture
	}
	info, err := os.Lstat(filepath.Join(w.full(dir), ".git"))
	if err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return false // tools leave an empty one in their caches
	}
	return !files.Within(git.LinkedGitDir(w.full(dir)), w.tree.AdminDir)
}
