package safety

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// machine is who runs the commands, and where the worktrees lie.
type machine struct {
	name            string
	ordinaryUser    bool
	otherFileSystem bool
}

var (
	plainMachine   = machine{name: "plain"}
	awkwardMachine = machine{name: "ordinary user on two file systems", ordinaryUser: true, otherFileSystem: true}

	machines = []machine{
		plainMachine,
		awkwardMachine,
		{name: "ordinary user", ordinaryUser: true},
		{name: "two file systems", otherFileSystem: true},
	}
)

// project is a clone with its forge and its worktrees.
type project struct {
	*testrepo.Repo

	// roots are the folders that hold all of it. The first has forge.git, and the clone in project/repo.
	roots []string
	// trees is the folder of the sessions' worktrees.
	trees string
}

// newProject makes an empty clone in dir.
func (m machine) newProject(t *testing.T, dir string) project {
	root := filepath.Join(dir, "root")
	p := project{
		Repo:  &testrepo.Repo{T: t, Dir: dir},
		roots: []string{root},
		trees: filepath.Join(root, "project", "repo.worktrees"),
	}
	if m.ordinaryUser {
		p.Repo = p.AsOrdinaryUser()
	}
	if m.otherFileSystem {
		other := filepath.Join(testrepo.OtherFileSystem(t), "root")
		p.roots = append(p.roots, other)
		p.trees = filepath.Join(other, "repo.worktrees")
	}
	for _, root := range p.roots {
		p.Own(filepath.Dir(root))
		p.Sh("mkdir " + root)
	}

	p.Git("init", "-q", "--bare", "root/forge.git")
	p.Git("init", "-q", "root/project/repo")
	p.Repo = p.At(filepath.Join(root, "project", "repo"))
	p.Origin = p.At(filepath.Join(root, "forge.git"))
	p.Git("remote", "add", "origin", p.Origin.Dir)
	if m.otherFileSystem {
		p.Git("config", "shepherd.worktreeRoot", p.trees)
	}
	return p
}

// backUp copies the project aside, and returns the function that puts a fresh copy of that in its place.
func (p project) backUp() (restore func()) {
	outside := &testrepo.Repo{T: p.T, Dir: "/"}
	backup := testrepo.TempDir(p.T)
	copyOf := func(root string) string { return filepath.Join(backup, strings.ReplaceAll(root, "/", "-")) }
	for _, root := range p.roots {
		outside.Sh("cp -a " + root + " " + copyOf(root))
	}
	return func() {
		for _, root := range p.roots {
			outside.Sh("rm -rf " + root + "; cp -a " + copyOf(root) + " " + root)
		}
	}
}

// onACopy runs try while a copy stands in the project's place. The files themselves, with their inodes and
// times, are untouched, so what git believes about them afterwards is the same.
func (p project) onACopy(try func()) {
	outside := &testrepo.Repo{T: p.T, Dir: "/"}
	for _, root := range p.roots {
		outside.With("root=" + root).Sh(`mv "$root" "$root.real"; cp -a "$root.real" "$root"`)
	}
	try()
	for _, root := range p.roots {
		outside.With("root=" + root).Sh(`rm -rf "$root"; mv "$root.real" "$root"`)
	}
}

// stateOf is what undo must restore exactly: the given refs, config, and the worktrees in trees with their files.
func stateOf(r *testrepo.Repo, trees string, refs ...string) string {
	r.T.Helper()
	const describe = `
		git for-each-ref --format='%(refname) %(objectname)' $refs
		git config --local --list
		for tree in "$trees"/* "$trees"/.[!.]*; do
			[ -e "$tree" ] || continue
			echo "$tree"
			git -C "$tree" status --porcelain=v2 --branch | grep -v branch.ab
		done`
	state := strings.Split(r.With("trees="+trees, "refs="+strings.Join(refs, " ")).Sh(describe), "\n")
	if _, err := os.Stat(trees); err == nil {
		for path, file := range testrepo.Snapshot(r.T, trees) {
			if !isRebuildable(path) {
				state = append(state, path+" "+file)
			}
		}
	}
	slices.Sort(state)
	return strings.Join(state, "\n")
}

// preciousWords returns the words that mark the uncommitted files still on disk, in the trash or not.
func preciousWords(r *testrepo.Repo, dirs ...string) []string {
	const search = `grep -rhsIo --exclude-dir=objects 'precious-[0-9]*' $dirs || :`
	words := strings.Fields(r.With("dirs=" + strings.Join(dirs, " ")).Sh(search))
	slices.Sort(words)
	return slices.Compact(words)
}
