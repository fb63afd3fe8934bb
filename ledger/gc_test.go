package ledger

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// vanishingFolders is a git whose first unpack-objects finds every folder gone
// that it makes under objects/, as beside git gc. A dangling symlink has that
// effect: mkdir says that the folder exists, and no file can be made in it.
const vanishingFolders = `#!/bin/sh
case "$*" in *unpack-objects*) ;; *) exec "$REAL_GIT" "$@" ;; esac
test -e "$COMPLAINT" && exec "$REAL_GIT" "$@"
for folder in $(printf '%02x ' $(seq 0 255)); do
	test -e ".git/objects/$folder" || missing="$missing gone/$folder"
done
ln -s $missing .git/objects/
"$REAL_GIT" "$@" 2>"$COMPLAINT"
status=$?
find .git/objects -type l -delete
cat "$COMPLAINT" >&2
exit $status
`

func TestWriteSurvivesGCRemovingItsFolder(t *testing.T) {
	is := is.New(t)
	repo := testrepo.New(t)
	realGit, err := exec.LookPath("git")
	is.NoErr(err)
	bin := t.TempDir()
	complaint := filepath.Join(bin, "complaint")
	is.NoErr(os.WriteFile(filepath.Join(bin, "git"), []byte(vanishingFolders), 0o755))
	t.Setenv("REAL_GIT", realGit)
	t.Setenv("COMPLAINT", complaint)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))

	book, err := Open(t.Context(), repo.Dir)
	is.NoErr(err)
	run := book.NewRun("reap", "", nil)
	run.Items = []Item{{Branch: "topic", Tip: repo.Tip("main")}}
	is.NoErr(book.SaveRun(t.Context(), &run))

	said, err := os.ReadFile(complaint)
	is.NoErr(err)
	is.True(strings.Contains(string(said), "unable to create temporary file")) // the fault did happen
	runs, err := book.Runs(t.Context(), "")
	is.NoErr(err)
	is.Equal(len(runs), 1)
}
