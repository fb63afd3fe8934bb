package sweep

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// withSessions returns a repository whose commands run as an ordinary user,
// and the worktrees of released, empty sessions.
func withSessions(t *testing.T, names ...string) (*is.I, *testrepo.Repo, []string) {
	t.Parallel()
	r := testrepo.New(t).AsOrdinaryUser()
	r.Own(filepath.Dir(r.Dir))
	var trees []string
	for _, name := range names {
		started := testrepo.JSON[struct{ Worktree string }](r, "start", name)
		r.Shepherd("release", name)
		trees = append(trees, started.Worktree)
	}
	return is.New(t), r, trees
}

// writeAsRoot makes a file, in folders that the repository's user cannot change, as Docker does.
func writeAsRoot(t *testing.T, path string) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make another user's files")
	}
	is := is.New(t)
	is.NoErr(os.MkdirAll(filepath.Dir(path), 0o755))
	is.NoErr(os.WriteFile(path, []byte("root's"), 0o644))
}

func TestAReadOnlyFolderGoesAndComesBack(t *testing.T) {
	is, r, trees := withSessions(t, "task")
	r.At(trees[0]).Sh(`mkdir -p ignored/inner; echo a >ignored/inner/a; chmod 555 ignored/inner ignored`)
	before := testrepo.Snapshot(t, trees[0])
	r.Shepherd("reap")
	is.Equal(files.PathsIn(filepath.Dir(trees[0])), nil)
	r.Shepherd("undo")
	is.Equal(testrepo.Snapshot(t, trees[0]), before)
	is.NoErr(removeAll(trees[0]))
}

func TestAnotherUsersFilesAreSavedAndTheirFolderIsNamed(t *testing.T) {
	is, r, trees := withSessions(t, "task")
	writeAsRoot(t, filepath.Join(trees[0], "ignored/data"))
	r.Shepherd("reap")
	is.Equal(r.Sh(`cat .git/shepherd/trash/*/*/files/ignored/data`), "root's")
	is.True(strings.Contains(r.Try("doctor").Stdout, asidePrefix))

	// The folder is still named once its run has expired, and goes when it can.
	r.Git("config", "shepherd.keep", "0")
	r.Shepherd("reap")
	is.Equal(r.Git("for-each-ref", "refs/shepherd"), "")
	is.True(strings.Contains(r.Try("doctor").Stdout, asidePrefix))
	r.Own(filepath.Dir(trees[0]))
	r.Shepherd("reap")
	is.Equal(files.PathsIn(filepath.Dir(trees[0])), nil)
	is.Equal(files.PathsIn(r.Path(".git/shepherd/trash")), nil)
}

func TestARunThatCannotBeDeletedLetsOthersExpire(t *testing.T) {
	is, r, trees := withSessions(t, "first", "second")
	r.At(trees[0]).Sh(`mkdir ignored`)
	writeAsRoot(t, filepath.Join(trees[0], "ignored/inner/data"))
	r.At(trees[1]).Write(".env", "secret")
	r.Shepherd("reap", "first")
	r.Shepherd("reap", "second")

	r.Git("config", "shepherd.keep", "0")
	r.Shepherd("reap")
	is.Equal(r.Sh(`find .git/shepherd -name .env`), "")
	is.Equal(r.Git("for-each-ref", "refs/shepherd"), "")
	is.True(strings.Contains(r.Try("doctor").Stdout, expiredSuffix+" could not be deleted"))
}

func TestAMoveThatWasKilledIsFinished(t *testing.T) {
	is := is.New(t)
	dir := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	// One file was copied and not yet removed, and the copy of the next was half made.
	dir.Write("from/done", "1", "to/done", "1", "from/next", "2")
	dir.Write("to/"+partialPrefix+"-0", "", "from/"+partialPrefix, "")
	left, err := merge(dir.Path("from"), dir.Path("to"))
	is.NoErr(err)
	is.Equal(left, nil)
	is.Equal(dir.Sh(`find . -type f | sort`), "./to/done\n./to/next")
}

func TestARunThatCannotBeFinishedBlocksOnlyItsOwnSession(t *testing.T) {
	is, s, r, _ := adopted(t)
	entry, err := s.Explain(t.Context(), "tree")
	is.NoErr(err)
	const run = ".git/shepherd/trash/20260101-000000-0000/"
	r.Write(run+runningFile, "", run+entry.Session.ID+"/worktree.json", "damaged")
	r.Git("branch", "spent")

	outcome, err := s.Reap(t.Context())
	is.NoErr(err)
	is.Equal(len(outcome.Reaped), 1)
	is.Equal(outcome.Reaped[0].Branch, "spent")
	is.Equal(outcome.Failed[0].Branch, "tree")
	is.Equal(len(outcome.Warnings), 1)
}

// inMountNamespace runs shell with mounts of its own, which end with it.
func inMountNamespace(t *testing.T, r *testrepo.Repo, shell string, args ...string) string {
	unshare := []string{"--map-root-user", "--mount"}
	if os.Geteuid() == 0 {
		unshare = []string{"--mount"}
	}
	if err := exec.Command("unshare", append(unshare, "true")...).Run(); err != nil {
		t.Skipf("this system gives no mount namespace: %v", err)
	}
	command := slices.Concat(unshare, []string{"sh", "-ec", shell, testrepo.Binary(t)}, args)
	result := testrepo.Run(t, r.Command("unshare", command...))
	is.New(t).Equal(result.Code, 0)
	return result.Stdout + result.Stderr
}

func TestABindMountHoldsItsWorktree(t *testing.T) {
	is, _, r, tree := adopted(t)
	r.Write("../shared/source", "not rebuildable")
	said := inMountNamespace(t, r, `mkdir -p "$2"; mount --bind "$1" "$2"; "$0" reap --grace 0 --json`,
		r.Path("../shared"), tree.Path("node_modules/our lib"))
	is.True(strings.Contains(said, string(CodeNested)))
	is.Equal(r.Read("../shared/source"), "not rebuildable")
	is.Equal(tree.Read("README"), "hello\n")
}

func TestNothingExpiresThroughAMount(t *testing.T) {
	is, s, r, tree := adopted(t)
	tree.Write("ignored/file", "saved")
	_, err := s.Reap(t.Context())
	is.NoErr(err)
	r.Write("../shared/source", "not in the trash")
	said := inMountNamespace(t, r, `mount --bind "$1" .git/shepherd/trash/*/*/files/ignored
		git config shepherd.keep 0; "$0" reap`, r.Path("../shared"))
	is.True(strings.Contains(said, "something is mounted at"))
	is.Equal(r.Read("../shared/source"), "not in the trash")
}
