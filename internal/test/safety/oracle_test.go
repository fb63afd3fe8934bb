package safety

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// oracle says whether a command lost anything. It knows the disk and plain git, and of the product
// only how to undo a run. It records every byte in every worktree before a command. Afterwards each
// must be still there, in git, rebuildable, or back after undo.
type oracle struct {
	t       *testing.T
	project *project
	// upstreams are the repositories, besides the clone, whose commits count as being in git.
	upstreams []*testrepo.Repo
	// owed are the files that only undo could bring back, with the command that took each.
	owed map[file]string
	// owedObjects are the same for commits and staged content.
	owedObjects map[string]string
}

// file is the name and content of a file in some worktree.
type file struct {
	// name starts with the worktree's own folder, so that it survives a move of the project.
	name    string
	mode    fs.FileMode
	content string
}

func (f file) String() string { return fmt.Sprintf("%s (%v, %q)", f.name, f.mode, f.content) }

// set is a set of files, or of object IDs.
type set[T comparable] map[T]bool

func setOf(words string) set[string] {
	members := set[string]{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// inventory is all that the user has at one moment.
type inventory struct {
	files set[file]
	// worktrees has the name of each worktree's folder, and whether the clone has a record of it.
	worktrees map[string]bool
	// objects are the commits of the branches and HEADs, and the blobs of every index.
	objects set[string]
}

// hasBack also accepts the line endings that core.autocrlf, if it was set meanwhile, gives a fresh checkout.
func (i inventory) hasBack(f file) bool {
	converted := f
	converted.content = strings.ReplaceAll(f.content, "\n", "\r\n")
	return i.files[f] || i.files[converted]
}

func isRebuildable(path string) bool { return strings.Contains(path, "/node_modules/") }

func (o *oracle) inventory() inventory {
	found := inventory{files: set[file]{}, worktrees: map[string]bool{}}
	for _, root := range o.project.roots {
		o.check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if strings.HasSuffix(path, ".git") {
				return filepath.SkipDir
			}
			isSession := strings.HasPrefix(filepath.Base(filepath.Dir(path)), "repo.worktrees")
			if !isSession && path != o.project.Dir {
				return nil
			}
			found.worktrees[entry.Name()] = !isSession || exists(o.project.Path(".git/worktrees/"+entry.Name()))
			o.readFiles(path, found.files)
			return filepath.SkipDir
		}))
	}
	found.objects = setOf(o.project.Sh(listHeadsAndIndexes))
	return found
}

// listHeadsAndIndexes works even for a worktree whose folder is away. It leaves out submodules' commits.
const listHeadsAndIndexes = `
	git for-each-ref --format='%(objectname)' refs/heads
	for dir in .git .git/worktrees/*; do
		[ -e "$dir/index" ] || continue
		git --git-dir="$dir" rev-parse HEAD
		git --git-dir="$dir" -c core.fsmonitor= ls-files --format='%(objectmode) %(objectname)' |
			sed -n 's/^1[02]0... //p'
	done`

func (o *oracle) readFiles(worktree string, files set[file]) {
	o.check(filepath.WalkDir(worktree, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return filepath.SkipDir
		case entry.Name() == ".git" || entry.IsDir() || isRebuildable(path):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := readFileOrLink(path, info)
		name := filepath.Base(worktree) + strings.TrimPrefix(path, worktree)
		files[file{name: name, mode: info.Mode(), content: content}] = true
		return err
	}))
}

func readFileOrLink(path string, info fs.FileInfo) (string, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		return os.Readlink(path)
	}
	content, err := os.ReadFile(path)
	return string(content), err
}

// usersRefs are the refs that a user would look in. A remote-tracking branch may be stale, so the forge is asked.
var usersRefs = []string{"--branches", "--tags"}

// reachable lists the objects that the upstreams have, and that the given refs of the clone reach.
func (o *oracle) reachable(refs ...string) set[string] {
	list := []string{"-c", "core.fsmonitor=", "rev-list", "--objects", "--no-object-names"}
	ids := o.project.Git(slices.Concat(list, refs)...)
	for _, upstream := range o.upstreams {
		ids += "\n" + upstream.Git(slices.Concat(list, []string{"--all"})...)
	}
	return setOf(ids)
}

// isIn reports whether git has the file's content. Line endings are git's to convert.
func (f file) isIn(objects set[string]) bool {
	has := func(content string) bool {
		return objects[plumbing.ComputeHash(plumbing.BlobObject, []byte(content)).String()]
	}
	return has(f.content) || has(strings.ReplaceAll(f.content, "\r\n", "\n"))
}

// watch runs a command, and fails if it lost anything. It reports whether a worktree went.
func (o *oracle) watch(command string, run func()) (removed bool) {
	before := o.inventory()
	run()
	after := o.inventory()

	for name, known := range before.worktrees {
		stillKnown, stillThere := after.worktrees[name]
		if known && stillThere && !stillKnown {
			o.t.Fatalf("`%s` made git forget the worktree %s, whose folder is still on disk", command, name)
		}
		removed = removed || !stillThere
	}

	refs := usersRefs
	if command == "undo" {
		// Taking a rebase back drops the commits that the rebase made, as `git reset` would.
		refs = slices.Concat(refs, []string{"--reflog"})
	}
	files, objects := o.goneSince(before, after, refs)
	if len(files)+len(objects) == 0 {
		return removed
	}
	for f := range files {
		o.owed[f] = command
	}
	for id := range objects {
		o.owedObjects[id] = command
	}
	o.project.onACopy(func() { o.undoUntilBack(files, objects) })
	return removed
}

// goneSince lists what undo has to bring back: all of a worktree that went, and anything else that git lacks.
func (o *oracle) goneSince(before, after inventory, refs []string) (set[file], set[string]) {
	files := maps.Clone(before.files)
	maps.DeleteFunc(files, func(f file, _ bool) bool { return after.files[f] })
	objects := maps.Clone(before.objects)
	maps.DeleteFunc(objects, func(id string, _ bool) bool { return after.objects[id] })
	if len(files)+len(objects) == 0 {
		return nil, nil
	}

	inGit := o.reachable(refs...)
	maps.DeleteFunc(objects, func(id string, _ bool) bool { return inGit[id] })
	maps.DeleteFunc(files, func(f file, _ bool) bool {
		worktree, _, _ := strings.Cut(f.name, "/")
		_, stillThere := after.worktrees[worktree]
		return stillThere && f.isIn(inGit)
	})
	return files, objects
}

// undoUntilBack takes back one run after another, the latest first.
func (o *oracle) undoUntilBack(files set[file], objects set[string]) {
	var answers []string
	for _, run := range testrepo.JSON[report.Trash](o.project.Repo, "trash").Runs {
		if len(files)+len(objects) == 0 {
			return
		}
		answers = append(answers, o.project.Try("undo", run.Run).String())
		now := o.inventory()
		maps.DeleteFunc(files, func(f file, _ bool) bool { return now.hasBack(f) })
		maps.DeleteFunc(objects, func(id string, _ bool) bool { return now.objects[id] })
	}
	if len(files)+len(objects) > 0 {
		o.t.Fatalf("undo did not bring back:\n%s\nIt said:\n%s",
			o.describe(files, objects), strings.Join(answers, "\n"))
	}
}

func (o *oracle) describe(files set[file], objects set[string]) string {
	var lines []string
	for f := range files {
		lines = append(lines, fmt.Sprintf("  %v, taken by `%s`", f, o.owed[f]))
	}
	for id := range objects {
		lines = append(lines, fmt.Sprintf("  the object %s, taken by `%s`", id, o.owedObjects[id]))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// forgetWhatIsBack forgets what the user has got back, since it is theirs to change again.
func (o *oracle) forgetWhatIsBack() {
	now := o.inventory()
	maps.DeleteFunc(o.owed, func(f file, _ string) bool { return now.hasBack(f) })
	maps.DeleteFunc(o.owedObjects, func(id, _ string) bool { return now.objects[id] })
}

// audit shows that all that ever went can still be had, after later commands and a garbage collection.
func (o *oracle) audit() {
	o.project.Git("-c", "core.fsmonitor=", "reflog", "expire", "--expire=now", "--all")
	o.project.Git("-c", "core.fsmonitor=", "gc", "-q", "--prune=now")
	o.project.Git("-c", "core.fsmonitor=", "fsck", "--strict", "--no-dangling")

	inGit := o.reachable("--exclude=refs/remotes/*", "--all")
	files := set[file]{}
	for f := range o.owed {
		if !f.isIn(inGit) {
			files[f] = true
		}
	}
	objects := set[string]{}
	for id := range o.owedObjects {
		if !inGit[id] {
			objects[id] = true
		}
	}
	o.undoUntilBack(files, objects)
}

func (o *oracle) check(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
