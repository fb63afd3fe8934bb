package safety

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// capped runs the binary, and each git that it starts, in 512 MiB.
func capped[Document any](t *testing.T, r *testrepo.Repo, args string) Document {
	t.Helper()
	limit := "ulimit -d 524288; "
	if testrepo.RaceEnabled {
		limit = "" // the race detector maps far more than it uses
	}
	var document Document
	output := r.Sh(limit + testrepo.Binary(t) + " " + args + " --json || [ $? = 1 ]")
	if err := json.Unmarshal([]byte(output), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func verdictOn(t *testing.T, r *testrepo.Repo, branch string) report.Evidence {
	t.Helper()
	return capped[report.Landed](t, r, "landed "+branch).Branches[0].Evidence
}

func TestGigabyteFile(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.Init(t, "--bare")
	var history testrepo.History
	base := history.Commit("main", "", "merged", "1\n")
	history.Commit("copied", base)
	history.Commit("merged", base)
	history.Commit("main", "", "merged", "2\n")
	history.Commit("main", "", "merged", "3\n")
	history.Import(r)
	huge := writeGigabyteOfZeros(t, r)
	addHugeFile := func(branch, path string) {
		const commit = "commit refs/heads/%s\ncommitter T <t@example.invalid> 1700000000 +0000\ndata 0\n" +
			"from refs/heads/%[1]s^0\nM 100644 %s %s\n"
		r.GitWith(fmt.Sprintf(commit, branch, huge, path), "fast-import", "--quiet")
	}
	addHugeFile("copied", "copied")
	addHugeFile("merged", "merged")
	addHugeFile("main", "copied")

	is.Equal(verdictOn(t, r, "copied").Verdict, "landed") // IDs are enough for that
	merged := verdictOn(t, r, "merged")
	is.Equal(merged.Verdict, "unknown")
	is.True(strings.Contains(merged.Reason, "limit"))
	is.True(strings.Contains(capped[report.Why](t, r, "why copied --base main~").Diff, "too large to show"))

	hugeRecord := func(name string) string {
		return r.Git("commit-tree", "-m", "huge", r.GitWith("100644 blob "+huge+"\t"+name+"\n", "mktree"))
	}
	r.Git("update-ref", "refs/shepherd/sessions/aa11", hugeRecord("lease.json"))
	r.Git("update-ref", "refs/shepherd/trash/20200101-000000-0000", hugeRecord("run.json"))
	is.True(strings.Contains(capped[report.List](t, r, "list").Sessions[0].Holds[0].Detail, "limit"))
	is.True(strings.Contains(capped[report.Trash](t, r, "trash").Runs[0].Error, "limit"))
}

func TestManyPaths(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.Init(t, "--bare")
	r.Sh(`tree() { for i in $(seq $1); do printf '%s %s\t%s\n' "$2" $3 $i; done | git mktree; }
		folder=$(tree 1000 '100644 blob' $(echo x | git hash-object -w --stdin))
		first=$(git commit-tree -m first $(git mktree </dev/null))
		git branch wide $(git commit-tree -p $first -m wide $(tree 50 '040000 tree' $folder))
		git branch main $(git commit-tree -p $first -m squash wide:)
		git branch wider $(git commit-tree -p $first -m wider $(tree 251 '040000 tree' $folder))`)
	is.Equal(verdictOn(t, r, "wide").Verdict, "landed")
	r.Sh(capped[report.Why](t, r, "why wide").Confirm)
	wider := verdictOn(t, r, "wider")
	is.Equal(wider.Verdict, "unknown")
	is.True(strings.Contains(wider.Reason, "limit"))
}

func TestLongFileOfNearIdenticalLines(t *testing.T) {
	testrepo.Slow(t)
	for name, test := range map[string]struct {
		distinct int
		verdict  string
	}{
		"that differ by a number": {distinct: 100_000, verdict: "landed"},
		"that repeat":             {distinct: 7, verdict: "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := func(edited ...int) string {
				lines := make([]string, 100_000)
				for i := range lines {
					lines[i] = fmt.Sprintln("the same line, nearly:", i%test.distinct)
				}
				for _, i := range edited {
					lines[i] = fmt.Sprintln("edited", i)
				}
				return strings.Join(lines, "")
			}
			r := testrepo.Init(t, "--bare")
			var history testrepo.History
			history.Commit("x", history.Commit("main", "", "f", file()), "f", file(100, 50_000))
			history.Commit("main", "", "f", file(20_000, 90_000))
			history.Commit("main", "", "f", file(100, 20_000, 50_000, 90_000))
			history.Import(r)
			is.New(t).Equal(verdictOn(t, r, "x").Verdict, test.verdict)
		})
	}
}
