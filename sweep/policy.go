package sweep

import (
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/landed"
)

// Policy is what a sweep may remove.
type Policy struct {
	// Base is where work lands. Empty means shepherd.base, then the default branch.
	Base string
	// Bases are more places where work may land: names, or patterns such as "origin/release/*".
	// With Base, they stand in place of all the configured bases.
	Bases []string
	// Grace is how long a silent session is left alone.
	Grace time.Duration
	// Keep is how long the trash keeps a run. Zero means for ever, unless KeepNothing is set.
	Keep time.Duration
	// KeepNothing is shepherd.keep=0: while Keep is zero, each Reap expires the runs before it.
	KeepNothing bool
	// History lets the verdict "changed-since" count as "landed".
	History bool
	// IncludePushed reaps a branch that is no session's once a remote has all its commits.
	IncludePushed bool
	// IncludeUnpushed reaps a landed branch that was never pushed.
	IncludeUnpushed bool
	// Clean is the policy of `git shepherd clean`. It takes all that is proved, whether or not it
	// was pushed, released or changed since, and nothing that is only pushed. It counts every linked
	// worktree as a session, and leases those that it removes. If it is also Unattended, sessions keep their grace.
	Clean bool
	// OlderThan makes Clean also take, as Discard would, unlanded work that nobody has touched for that long.
	OlderThan time.Duration
	// Unattended is for sweeps that nobody asked for. It leaves work that is only
	// pushed and branches that never had a commit, and does not wait for the lock.
	// For speed, it looks no further into an entry that must stay anyway. Such an entry
	// may lack the holds of its worktree, and have an earlier sweep's verdict.
	// Its Unpushed, and the plan's MoreWithHistory, may be too high.
	Unattended bool
	// Protect holds branches by pattern, on top of the built-in patterns and the repository's settings.
	Protect []string
	// Disposable names ignored folders that can be rebuilt, on top of the built-in names.
	Disposable []string
	// Adopt leases the worktrees whose path or branch matches a pattern.
	Adopt []string
}

// Names such as build and dist are left out: people also keep their own files there.
var alwaysDisposable = []string{
	"node_modules", "target", ".venv", "venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox",
	".gradle", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".zig-cache",
}

func readPolicy(config *git.Config) (policy Policy, err error) {
	policy.Grace, err = settings.Grace.Read(config)
	if err != nil {
		return Policy{}, err
	}
	policy.Keep, err = settings.Keep.Read(config)
	if err != nil {
		return Policy{}, err
	}
	policy.KeepNothing = policy.Keep == 0
	policy.History, err = settings.History.Read(config)
	if err != nil {
		return Policy{}, err
	}
	policy.IncludeUnpushed, err = settings.IncludeUnpushed.Read(config)
	if err != nil {
		return Policy{}, err
	}
	policy.Protect, err = settings.Protect.Read(config)
	if err != nil {
		return Policy{}, err
	}
	policy.Adopt, err = settings.Adopt.Read(config)
	if err != nil {
		return Policy{}, err
	}
	folders, err := settings.Disposable.Read(config)
	if err != nil {
		return Policy{}, err
	}
	for _, name := range folders {
		policy.Disposable = append(policy.Disposable, strings.TrimSuffix(name, "/"))
	}
	return policy, nil
}

// ParseDuration reads a length of time such as "0", "90m", "24h", "30d" or "1w2d".
func ParseDuration(text string) (time.Duration, error) { return settings.ParseDuration(text) }

// firstMatch returns the first pattern that matches name. A star also matches slashes.
func firstMatch(patterns []string, name string) (string, bool) {
	i := slices.IndexFunc(patterns, func(pattern string) bool { return git.MatchBranch(pattern, name) })
	if i < 0 {
		return "", false
	}
	return patterns[i], true
}

// baseNames lists the bases that the policy names. With none, the settings decide.
func (p Policy) baseNames() []string {
	if p.Base == "" {
		return p.Bases
	}
	return append(slices.Clip(p.Bases), p.Base)
}

// leastVerdict is the worst verdict that counts as landed.
func (p Policy) leastVerdict() landed.Verdict {
	//safety:true changed-since needs --history
	if p.History || p.Clean {
		return landed.ChangedSince
	}
	return landed.Landed
}

func (p Policy) disposable(folder string) bool {
	_, listed := firstMatch(p.Disposable, folder)
	return listed || slices.Contains(alwaysDisposable, folder)
}
