package git

import "testing"

func TestAMemoSeesAChangeOfTheRepositorysConfig(t *testing.T) {
	is, r, repo := open(t)
	ctx := WithMemo(t.Context())
	for _, value := range []string{"1h", "2h"} {
		r.Git("config", "shepherd.grace", value)
		config, err := repo.Config(ctx)
		is.NoErr(err)
		is.Equal(config.Get("shepherd.grace"), value)
	}
}

func TestFrozenRefsAreWhatGitWouldList(t *testing.T) {
	is, r, repo := open(t)
	r.Sh(`git branch a/b; git branch ab; git tag outside`)
	frozen := repo.FreezeRefs(t.Context())
	for _, prefixes := range [][]string{{Heads}, {Heads + "a"}, {Heads + "ab", Remotes}, {Heads, "refs/tags/"}} {
		want, err := repo.Refs(t.Context(), prefixes...)
		is.NoErr(err)
		got, err := repo.Refs(frozen, prefixes...)
		is.NoErr(err)
		is.Equal(got, want)
	}
}
