package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func foreignSessions(r *testrepo.Repo) (foreign []report.ListedSession) {
	r.T.Helper()
	for _, s := range testrepo.JSON[report.List](r, "list").Sessions {
		if s.Foreign {
			foreign = append(foreign, s)
		}
	}
	return foreign
}

func TestSyncBetweenClones(t *testing.T) {
	t.Parallel()
	is, a := is.New(t), newProject(t)
	b := a.Clone()
	a.Shepherd("hooks", "install")
	ofA, tree := startSession(a, "mine")
	play(tree, "", `line a 2 one; push`)
	is.Equal(a.Origin.Git("for-each-ref", "refs/shepherd", "refs/notes"), "") // nothing syncs unasked

	// Offline, b takes the same ID.
	ofB, _ := startSession(b, "theirs")
	rewriteLease(b, "refs/shepherd/sessions/"+ofB.ID, func(record string) string { return strings.Replace(record, ofB.ID, ofA.ID, 1) })
	b.Sh(`git update-ref refs/shepherd/sessions/` + ofA.ID + ` refs/shepherd/sessions/` + ofB.ID + `; git update-ref -d refs/shepherd/sessions/` + ofB.ID)
	a.Shepherd("release", ofA.ID)
	b.Shepherd("release", ofA.ID)
	for _, clone := range []*testrepo.Repo{a, b, a} {
		clone.Shepherd("sync")
	}
	host, _ := os.Hostname()
	for clone, name := range map[*testrepo.Repo]string{a: "theirs", b: "mine"} {
		seen := foreignSessions(clone)
		is.Equal(len(seen), 1)
		is.True(seen[0].Name == name && seen[0].ID == ofA.ID && seen[0].Released && seen[0].Host == host)
		is.Equal(holdCodes(seen[0].Holds), "other-clone")
	}
	is.True(!strings.Contains(a.Origin.Sh(`git cat-file --batch-all-objects --batch`), filepath.Dir(a.Dir)))
	is.Equal(a.Origin.Git("for-each-ref", "refs/notes/shepherd/pushed", "refs/shepherd/trash"), "")

	a.Shepherd("reap", ofA.ID)
	for _, clone := range []*testrepo.Repo{a, b, a, b} {
		clone.Shepherd("sync")
	}
	is.Equal(len(foreignSessions(b)), 0) // an ended session does not come back
	is.Equal(len(foreignSessions(a)), 1)
	is.Equal(len(strings.Fields(a.Origin.Git("notes", "--ref=shepherd/released", "list"))), 2)
}

func TestOthersLeasesHoldAndExpire(t *testing.T) {
	t.Parallel()
	is, a := is.New(t), newProject(t)
	b := a.Clone()
	b.Git("branch", "control")
	s, _ := startSession(b, "--branch", "control")
	b.Shepherd("sync")
	a.Shepherd("sync")
	is.Equal(foreignSessions(a)[0].State, "live")
	is.Equal(reapAsPlanned(a), []string{})

	editLease(b, s.ID, `  "renewed"`, `"2020-01-01T00:00:00Z"`)
	b.Git("config", "shepherd.keep", "36500d")
	b.Shepherd("sync")
	is.Equal(testrepo.JSON[report.Sync](a, "sync").Removed, 1)
	is.Equal(a.Origin.Git("for-each-ref", "refs/shepherd/clones"), "")
	is.Equal(reapAsPlanned(a), []string{"control"})
	is.True(exists(s.Worktree))
}

func TestSyncNeverForces(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := startSession(r)
	r.Shepherd("sync")
	ref := r.Origin.Git("for-each-ref", "--format=%(refname)", "refs/shepherd/clones")
	rewriteLease(r.Origin, ref, func(record string) string { return record + " " })
	theirs := r.Origin.Git("rev-parse", ref)
	r.Shepherd("resume", s.ID)
	wantRefusal(t, r.Try("sync"), ref)
	is.Equal(r.Origin.Git("rev-parse", ref), theirs)

	r.Origin.Git("update-ref", "-d", ref)
	writeHook(r.Origin, "hooks/pre-receive", "#!/bin/sh\necho only branches here; ! grep -q refs/shepherd/")
	wantRefusal(t, r.Try("sync"), "only branches here")
	r.Shepherd("hooks", "install")
	pushed := r.TryGit("push", "-q", "origin", "main:other")
	is.True(pushed.Code == 0 && strings.Contains(pushed.Stderr, "not synced"))
}

func TestHangingSyncDoesNotHoldUpAPush(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	r.Shepherd("hooks", "install")
	r.Shepherd("sync")
	r.Git("config", "remote.origin.uploadpack", "sleep 600;:")
	pushed := r.TryGit("push", "-q", "origin", "main:other")
	is.True(pushed.Code == 0 && strings.Contains(pushed.Stderr, "no answer in"))
}

func TestSyncedRecordsAreData(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	b := r.Clone()
	for field, value := range map[string]string{
		`  "id"`: `"../../x"`, `  "branch"`: `"--upload-pack=touch ../x"`, `  "start"`: `"--output=../x"`, `  "base"`: `"--output=../x"`, `  "name"`: `"\u001b[2J"`, `  "host"`: `"\u009b2J"`,
	} {
		s, _ := startSession(b)
		editLease(b, s.ID, field, value)
		b.Git("push", "-q", "origin", "refs/shepherd/sessions/"+s.ID+":refs/shepherd/clones/0123456789ab/"+s.ID)
	}
	r.Shepherd("sync")
	is.Equal(len(foreignSessions(r)), 6)
	shown := r.Shepherd("list") + r.Try("doctor").Stdout + r.Shepherd("reap") + r.Shepherd("reap", "--remote", "origin")
	for _, s := range foreignSessions(r) {
		shown += r.Shepherd("why", s.ID)
	}
	is.True(!strings.ContainsAny(shown, "\x1b\u009b") && strings.Contains(shown, `\x1b[2J`))
	is.Equal(r.Sh(`ls ..`), "repo")
}
