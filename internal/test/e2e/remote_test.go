package e2e

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// landedOnRemote squashes a branch long ago, and leaves it on the remote.
func landedOnRemote(r *testrepo.Repo, branches ...string) {
	r.T.Helper()
	for _, branch := range branches {
		play(r.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z"), branch, `on -c "$x"; echo "$x" >"$(echo "$x" | cksum)"; commit; push; squash; git push -q origin "refs/heads/$x"`)
	}
}

// runner is what a CI job starts from: shallow, one branch, detached, and nobody.
func runner(r *testrepo.Repo) *testrepo.Repo {
	r.T.Helper()
	clone := r.Clone("--depth=1", "--single-branch")
	clone.Sh(`git switch -q --detach; git branch -qD main; git remote set-head origin -d`)
	return clone.With("GIT_CONFIG_GLOBAL=" + os.DevNull)
}

func TestRemoteSweep(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	old := r.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	landedOnRemote(r, "spent", "a|<b>`c`", "lower", "develop", "guarded", "leased")
	play(old, "x", `work; squash; git push -q origin x; line a 20 later; push
		on -c upper lower; line a 9 upper; push
		on -c merged main; line a 11 m; push; on -c atop; line a 12 n; push; on main; git merge -q --no-ff --no-edit merged; push
		git push -q origin main~:refs/heads/stable`)
	play(r, "young", `on -c young; echo >young; commit; push; squash; git push -q origin young`)
	startSession(r, "--branch", "leased")
	r.Shepherd("sync")
	before := r.Origin.Git("for-each-ref", "refs/heads")

	summary := r.Path("../summary.md")
	job := runner(r).With("GITHUB_STEP_SUMMARY=" + summary)
	kept := map[string]string{}
	for _, k := range testrepo.JSON[report.Reap](job, "reap", "--remote", "origin", "--protect", "guard*", "-n").Kept {
		kept[k.Branch] = holdCodes(k.Holds)
	}
	is.Equal(kept, map[string]string{
		"main": "protected", "develop": "protected", "guarded": "protected", "leased": "remote-lease", "lower": "stacked", "upper": "not-landed",
		"merged": "stacked", "atop": "not-landed", "stable": "mainline", "young": "grace", "x": "changed-since",
	})
	is.Equal(r.Origin.Git("for-each-ref", "refs/heads"), before)
	is.Equal(reapAsPlanned(job, "--remote", "origin", "--protect", "guard*", "--history"), []string{"a|<b>`c`", "spent", "x"})
	is.Equal(r.Origin.Tip("spent"), "")
	is.True(strings.Contains(r.Read("../summary.md"), "| a&#124;&#60;b&#62;&#96;c&#96; |"))

	r.Origin.Git("gc", "-q", "--prune=now")
	elsewhere := r.Clone()
	is.Equal(len(testrepo.JSON[report.Trash](elsewhere, "trash", "--remote", "origin").Runs[0].Items), 3)
	elsewhere.Shepherd("undo", "--remote", "origin")
	is.Equal(r.Origin.Git("for-each-ref", "refs/heads"), before)
	is.Equal(reapAsPlanned(runner(r), "--remote", "origin", "--protect", "guard*", "--history"), []string{}) // restored
}

func TestRemoteTrashExpires(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	landedOnRemote(r, "spent")
	r.Shepherd("reap", "--remote", "origin")
	r.Shepherd("reap", "--remote", "origin")
	is.True(r.Origin.Git("for-each-ref", "refs/shepherd/trash") != "")
	r.Git("config", "shepherd.keep", "0")
	r.Shepherd("reap", "--remote", "origin")
	is.Equal(r.Origin.Git("for-each-ref", "refs/shepherd/trash"), "")
}

func TestRemoteRefusals(t *testing.T) {
	for name, test := range map[string]struct {
		hook, script string
		code         int
		left         string
	}{
		"one branch, by an update hook":     {"update", `[ "$1" != refs/heads/b ]`, 1, "b"},
		"one branch, by a pre-receive hook": {"pre-receive", `! grep -q 'refs/heads/b$'`, 1, "b"},
		"the trash record":                  {"pre-receive", `! grep -q refs/shepherd`, 2, "a b c"},
		"a branch moves meanwhile":          {"post-receive", `[ ! -e moved ] && touch moved && git update-ref refs/heads/b main`, 1, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			landedOnRemote(r, "a", "b", "c")
			writeHook(r.Origin, "hooks/"+test.hook, "#!/bin/sh\n"+test.script)
			is.Equal(r.Try("reap", "--remote", "origin").Code, test.code)
			is.Equal(strings.Fields(r.Origin.Git("branch", "--format=%(refname:short)")), strings.Fields(test.left+" main"))
			if test.code == 1 {
				is.Equal(len(testrepo.JSON[report.Undo](r, "undo", "--remote", "origin").Restored), 2)
			}
		})
	}
}

func TestRemoteSweepUsesFewPushes(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	var history testrepo.History
	base := history.Commit("main", r.Tip("main"))
	for i := range 1000 {
		history.Commit(fmt.Sprint("pr/", i), base, fmt.Sprintf("%d/%d", i%30, i), "content")
		base = history.Commit("main", "", fmt.Sprintf("%d/%d", i%30, i), "content")
	}
	history.Import(r.Origin)
	r.Origin.Git("pack-refs", "--all")
	counting := withGitShim(r.With("log="+r.Path("../pushes")), `case "$*" in *" push "*) echo >>"$log";; esac`)
	is.Equal(len(testrepo.JSON[report.Reap](counting, "reap", "--remote", "origin").Reaped), 1000)
	is.Equal(len(r.Read("../pushes")), 4) // the record, and three batches
}

func TestOverSmartHTTP(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	landedOnRemote(r, "spent")
	backend := &cgi.Handler{
		Path: filepath.Join(r.Git("--exec-path"), "git-http-backend"), InheritEnv: []string{"PATH", "GIT_CONFIG_GLOBAL"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.Origin.Dir), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test"},
	}
	var refuse atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if refuse.Load() {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	defer server.Close()
	r = r.With("no_proxy=127.0.0.1")
	r.Git("remote", "set-url", "origin", server.URL+"/repo")
	r.Shepherd("hooks", "install")
	r.Shepherd("sync")

	s, tree := startSession(r, "task")
	play(tree, "", `line a 2 one; push`)
	is.True(strings.Contains(r.Origin.Git("for-each-ref", "refs/shepherd/clones"), s.ID))
	is.Equal(reapAsPlanned(r, "--remote", "origin"), []string{"spent"})
	r.Shepherd("undo", "--remote", "origin")
	is.True(r.Origin.Tip("spent") != "")

	refuse.Store(true)
	wantRefusal(t, r.Try("sync"), "credentials")
	server.Close()
	wantRefusal(t, r.Try("reap", "--remote", "origin"), "network")
}
