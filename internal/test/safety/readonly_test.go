package safety

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestReadOnlyRepository(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	r.Branch("done", "a", "a\n")
	r.Squash("done")
	task := testrepo.JSON[report.Session](r, "start", "task")
	r.At(task.Worktree).Commit("work", "b", "b\n")
	r.Git("push", "-q", "-u", "origin", task.Branch)
	r.Squash(task.Branch)
	r.Shepherd("release", "task")

	r.Sh(`chmod -R a+rX,a-w ..`)
	t.Cleanup(func() { r.Sh(`chmod -R u+w ..`) })
	files := testrepo.Snapshot(t, r.Path(".."))
	reader := r.AsOrdinaryUser()

	for _, line := range []string{"list", "landed done", "why task", "trash"} {
		reader.Shepherd(strings.Fields(line)...)
	}
	is.True(strings.Contains(reader.Shepherd("reap", "--dry-run"), "Would reap 2"))
	for _, command := range []string{"reap", "start", "undo"} {
		refusal := reader.Try(command)
		is.Equal(refusal.Code, 2)
		is.Equal(refusal.Stdout, "")
		is.Equal(strings.Count(refusal.Stderr, "\n"), 1)
		is.True(strings.Contains(refusal.Stderr, "writable"))
	}
	is.Equal(testrepo.Snapshot(t, r.Path("..")), files)
}
