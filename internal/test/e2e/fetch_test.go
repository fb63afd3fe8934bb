package e2e

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestFetchPrunesOnlyRemoteTrackingBranches(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "x", `work; on main; git tag mine; git notes add -m mine
		for kind in tags notes; do git config --add remote.origin.fetch "+refs/$kind/*:refs/$kind/*"; done`)
	r.Origin.Git("branch", "-D", "x")
	own := r.Git("for-each-ref", "refs/heads", "refs/tags", "refs/notes")
	r.Shepherd("list", "--fetch")
	is.Equal(r.Git("for-each-ref", "refs/heads", "refs/tags", "refs/notes"), own)
	is.Equal(r.Git("for-each-ref", "refs/remotes/origin/x"), "")
}

func TestAMirrorsOwnBranchesAreLeftAlone(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	landedOnRemote(r, "spent")
	mirror := r.Clone("--mirror")
	mirror.Git("branch", "mine")
	refs := mirror.Git("for-each-ref")
	wantRefusal(t, mirror.Try("start", "--fetch"), "remote.origin.fetch")
	wantRefusal(t, mirror.Try("reap", "--remote", "origin"), "remote.origin.fetch")
	is.Equal(mirror.Git("for-each-ref"), refs)
}

func TestARemoteSweepLeavesTheTrackingBranches(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	r.Git("update-ref", "refs/remotes/origin/pr/1", "control")
	r.Clone().OnMain("news")
	refs := r.Git("for-each-ref", "refs/remotes")
	r.Shepherd("reap", "--remote", "origin", "--dry-run")
	is.Equal(r.Git("for-each-ref", "refs/remotes"), refs)
}

func TestARemoteSweepRefusesWhatItCouldNotUndo(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	landedOnRemote(r, "spent")
	r.Git("config", "shepherd.base", "origin/develpo")
	wantRefusal(t, r.Try("reap", "--remote", "origin"), "develpo")

	fork := r.Clone("--bare")
	r.Sh(`git config --unset shepherd.base; git config remote.origin.pushurl ` + fork.Dir)
	refs := fork.Git("for-each-ref")
	wantRefusal(t, r.Try("reap", "--remote", "origin"), "another repository")
	is.Equal(fork.Git("for-each-ref"), refs)

	r.Git("config", "remote.origin.pushurl", "file://"+r.Origin.Dir)
	is.Equal(reapAsPlanned(r, "--remote", "origin"), []string{"spent"})
}

func TestARemoteThatRefusesEveryDeletionGetsFewPushes(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	landedOnRemote(r, "spent")
	r.Origin.Sh(`for n in $(seq 100); do echo "create refs/heads/copy$n spent"; done | git update-ref --stdin`)
	writeHook(r.Origin, "hooks/pre-receive", "#!/bin/sh\necho >>pushes; ! grep -q refs/heads/")
	is.Equal(r.Try("reap", "--remote", "origin").Code, 1)
	is.Equal(len(r.Origin.Read("pushes")), 32) // the record is written, and taken back
}

func TestALeaseGuardsTheBranchThatItsOwnerWorksOn(t *testing.T) {
	for name, script := range map[string]string{
		"pushed under another name":  `line a 2 one; git push -q origin HEAD:$x`,
		"moved after its release":    `on -c $x; line a 2 one; push; git shepherd release; line a 3 two; push`,
		"synced by a hasty clone":    `on -c $x; line a 2 one; push; git -C "$other" -c shepherd.keep=1ms shepherd sync`,
		"after a look at a fork too": `on -c $x; line a 2 one; push; cd "$other"; git shepherd sync; git init -q --bare ../fork; git remote add fork ../fork; git shepherd trash --remote fork; git config shepherd.sync false`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newProject(t)
			other := r.Clone()
			for _, clone := range []*testrepo.Repo{r, other} {
				clone.Shepherd("hooks", "install")
				clone.Shepherd("sync")
			}
			_, tree := startSession(r)
			play(tree.With("other="+other.Dir), "topic", script)
			is.New(t).True(other.TryGit("push", "origin", ":topic").Code != 0 && r.Origin.Tip("topic") != "")
		})
	}
}
