package git

import (
	"errors"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func open(t *testing.T) (*is.I, *testrepo.Repo, *Repo) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	repo, err := Open(t.Context(), r.Dir)
	is.NoErr(err)
	return is, r, repo
}

func TestNoRefWriteIsUnchecked(t *testing.T) {
	is, r, repo := open(t)
	tip := r.Tip("main")
	for _, old := range []string{"", strings.Repeat("0", 40), "main", someID} {
		is.True(repo.UpdateRefs(t.Context(), "test", RefUpdate{Name: Heads + "main", Old: old}) != nil)
	}
	r.Git("symbolic-ref", Heads+"alias", Heads+"main")
	is.NoErr(repo.UpdateRefs(t.Context(), "test", RefUpdate{Name: Heads + "alias", Old: tip}))
	is.Equal(r.Tip("main"), tip)
}

func TestOneLockedRefStopsNoOther(t *testing.T) {
	is, r, repo := open(t)
	r.Sh(`git branch a; git branch ab; touch .git/refs/heads/a.lock`)
	tip := r.Tip("main")
	errs := repo.UpdateGroups(t.Context(), "test", [][]RefUpdate{
		{{Name: Heads + "a", Old: tip}},
		{{Name: Heads + "ab", Old: tip}},
	})
	is.True(errors.Is(errs[0], ErrLocked))
	is.NoErr(errs[1])
	is.Equal(r.Tip("a"), tip)
	is.Equal(r.Tip("ab"), "")
}

func TestConfigEditsTouchOnlyTheirBranches(t *testing.T) {
	is, r, repo := open(t)
	branches := map[string]bool{"x": true}
	clean := r.Read(".git/config")
	const section = "[Branch \"x\"]\r\n\tremote = origin\r\n\r\n"
	r.Write(".git/config", "\ufeff"+clean+section+"[alias]\r\n\tx = one \\\r\n[branch \"x\"]")
	is.NoErr(repo.RemoveBranchSections(t.Context(), branches))
	is.Equal(r.Read(".git/config"), "\ufeff"+clean+"[alias]\r\n\tx = one \\\r\n[branch \"x\"]")
	for range 2 {
		is.NoErr(repo.RestoreBranchSections(t.Context(), []byte(section), branches))
	}
	is.Equal(r.Git("config", "--get-all", "branch.x.remote"), "origin")

	// Git allows two headers on a line, which cutting by lines would get wrong.
	odd := clean + "[branch \"x\"] [user] name = kept\n"
	r.Write(".git/config", odd)
	is.True(repo.RemoveBranchSections(t.Context(), branches) != nil)
	is.Equal(r.Read(".git/config"), odd)
}

func TestObjectsSurviveMissingNames(t *testing.T) {
	is, _, repo := open(t)
	objects := repo.Objects(t.Context())
	defer objects.Close()
	found, err := objects.Read(10, "main:no\nsuch", "main:README", "main:.gitignore")
	is.NoErr(err)
	is.True(found[0].Missing())
	is.Equal(string(found[1].Data), "hello\n")
	is.True(found[2].Size > 10)
	is.Equal(found[2].Data, nil)
}
