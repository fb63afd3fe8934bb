package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// workplace is a session, and its worktree to run commands in.
type workplace struct {
	*testrepo.Repo
	id, branch string
}

func openWorkplace(r *testrepo.Repo, args ...string) workplace {
	r.T.Helper()
	s := testrepo.JSON[report.Session](r, append([]string{"start"}, args...)...)
	return workplace{r.At(s.Worktree), s.ID, s.Branch}
}

func (w workplace) exists() bool {
	_, err := os.Stat(w.Dir)
	return err == nil
}

func TestStartCopiesOnlyIgnoredFilesThatAreIncluded(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Write(".worktreeinclude", "\ufeff# secrets\r\n\r\n.env  \r\nignored/*\r\n!ignored/big\r\nnotes.txt\r\nREADME\r\n",
		".env", "KEY=1\n", "ignored/a b/$(c).pem", "pem", "ignored/big", "big", "node_modules/x", "x", "notes.txt", "mine", "README", "edited")
	r.Sh("chmod 600 .env; ln -s ../.env ignored/link")
	w := openWorkplace(r, "task")
	is.Equal(w.Read(".env"), "KEY=1\n")
	is.Equal(w.Read("ignored/a b/$(c).pem"), "pem")
	is.Equal(w.Sh("readlink ignored/link; ls -l .env | cut -c1-10"), "../.env\n-rw-------")
	is.Equal(w.Read("ignored/big")+w.Read("node_modules/x")+w.Read("notes.txt"), "")
	is.Equal(w.Read("README"), "hello\n")

	w.Write(".env", "KEY=2\n")
	r.Shepherd("setup", w.id)
	is.Equal(w.Read(".env"), "KEY=2\n") // a second set-up overwrites nothing
}

func TestIncludedFilesNeverLeakOutOfTheIgnoredOnes(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	outside := testrepo.TempDir(t)
	r.Git("switch", "-qc", "odd")
	is.NoErr(os.Symlink(outside, r.Path("ignored")))
	r.Commit("ignore nothing", ".gitignore", "")
	r.Git("switch", "-q", "main")
	r.Write(".worktreeinclude", ".env\nignored/\n", ".env", "secret", "ignored/key", "secret")
	w := openWorkplace(r, "--from", "odd")
	is.Equal(w.Git("status", "--porcelain"), "")
	is.Equal(len(testrepo.Snapshot(t, outside)), 0)
}

func TestUnchangedCopiesSkipTheTrashAndComeBack(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Write(".worktreeinclude", ".env\nignored/\n", ".env", "same", "ignored/key", "old")
	w := openWorkplace(r)
	w.Write("ignored/key", "edited")
	r.Shepherd("reap", "--grace", "0")
	is.True(!w.exists())
	is.Equal(r.Sh("find .git/shepherd/trash -name .env -o -name key | sed 's,.*/,,'"), "key")
	r.Shepherd("undo")
	is.Equal(w.Read(".env")+" "+w.Read("ignored/key"), "same edited")
}

func TestAnOversizedIncludeFileIsRefused(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Write(".worktreeinclude", strings.Repeat("x\n", 40000))
	result := r.Try("start")
	is.Equal(result.Code, 1)
	is.True(strings.Contains(result.Stderr, "at most 64 KiB"))
}

func TestPortsAreStableDistinctAndFree(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	portOf := func(w workplace) string {
		return r.Shepherd("resume", w.id, "--", "sh", "-c", "echo $GIT_SHEPHERD_PORT")
	}
	a, b := openWorkplace(r), openWorkplace(r)
	port := portOf(a)
	is.True(port != portOf(b))
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	is.NoErr(err)
	defer listener.Close()
	is.Equal(portOf(a), port) // its own server does not move it

	is.NoErr(os.Remove(r.Path(".git/shepherd/local/" + a.id + "/provision.json")))
	is.True(portOf(a) != port) // a first choice passes over a port in use
}

func TestAFailedSetUpKeepsTheSessionAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.OnMain("a cloned file sets no command", ".shepherdconfig", "[shepherd]\n\tsetup = touch cloned\n")
	r.Git("config", "--add", "shepherd.setup", `echo noise; test -f "$GIT_SHEPHERD_ROOT/go-ahead"`)
	r.Git("config", "--add", "shepherd.setup", `echo "$GIT_SHEPHERD_SESSION" >.env`)
	result := r.Try("start", "task", "--", "touch", "ran")
	is.Equal(result.Code, 1)
	is.Equal(result.Stdout, "")
	s := testrepo.JSON[report.List](r, "list").Sessions[0]
	is.True(strings.Contains(result.Stderr, "`git shepherd setup "+s.ID+"`"))
	w := r.At(s.Worktree)
	is.Equal(w.Read(".env"), "")

	r.Write("go-ahead", "")
	r.Shepherd("setup", "task")
	is.Equal(w.Read(".env"), s.ID+"\n")
	is.Equal(w.Git("status", "--porcelain"), "") // neither "ran" nor "cloned"
	is.True(!strings.Contains(r.Try("resume", "task").Stderr, "failed"))
}

func TestAFailedTeardownHoldsUntilItSucceeds(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Git("config", "shepherd.grace", "0")
	r.Git("config", "shepherd.teardown", `echo log >down.log; rm "$GIT_SHEPHERD_ROOT/database"`)
	w := openWorkplace(r)
	r.Shepherd("reap", "--dry-run")
	is.Equal(testrepo.JSON[report.List](r, "list").Sessions[0].State, "reapable") // a dry run runs nothing
	failed := r.Try("reap")
	is.True(failed.Code == 1 && strings.Contains(failed.Stderr, "(down.log) to "))
	holds := testrepo.JSON[report.List](r, "list").Sessions[0].Holds
	is.Equal(len(holds), 1) // its log is no second hold
	is.Equal(holds[0].Code, "teardown-failed")
	is.True(strings.Contains(holds[0].Detail, "No such file"))

	r.Write("database", "")
	r.Shepherd("teardown", w.id)
	is.NoErr(os.Remove(w.Path("down.log"))) // only a removal moves files
	r.Shepherd("reap")                      // a second teardown would fail
	is.True(!w.exists())
}

func TestTeardownCanBeSkippedAndTimesOut(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Git("config", "shepherd.teardown", "exec sleep 600")
	r.Git("config", "shepherd.teardownTimeout", "50ms")
	w := openWorkplace(r)
	result := r.Try("discard", w.id)
	is.True(strings.Contains(result.Stdout, "longer than shepherd.teardownTimeout"))
	is.True(w.exists())
	r.Git("-c", "shepherd.teardown=", "shepherd", "reap", "--grace", "0", w.id)
	is.True(!w.exists())
}

func TestTeardownsLeftoversDoNotHoldTheWorktree(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Git("config", "shepherd.teardown", `mkdir out; echo dump >out/db.sql; sleep 600 & echo $! >"$GIT_SHEPHERD_ROOT/pid"`)
	w := openWorkplace(r)
	r.Shepherd("reap", "--grace", "0")
	is.True(!w.exists())
	pid, err := strconv.Atoi(strings.TrimSpace(r.Read("pid")))
	is.NoErr(err)
	_, err = proc.Identify(pid)
	is.True(err != nil) // what teardown left running has ended
	r.Shepherd("undo")
	kept, _ := filepath.Glob(r.Path(fmt.Sprintf(".git/shepherd/local/%s/teardown-files-*/out/db.sql", w.id)))
	is.Equal(len(kept), 1)
}
