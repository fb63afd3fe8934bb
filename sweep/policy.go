package sweep

import (
	"path"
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

var alwaysProtected = []string{
	"main", "master", "trunk", "develop", "dev", "staging", "production", "gh-pages", "release/*",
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
	flat := strings.ReplaceAll(name, "/", "\x00")
	i := slices.IndexFunc(patterns, func(pattern string) bool {
		if !strings.ContainsAny(pattern, `*?[\`) {
			return pattern == name
		}
		matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), flat)
		return matched
	})
	if i < 0 {
		return "", false
	}
	return patterns[i], true
}

// leastVerdict is the worst verdict that counts as landed.
func (p Policy) leastVerdict() landed.Verdict {
	//safety:true changed-since needs --history
	if p.History {
		return landed.ChangedSince
	}
	return landed.Landed
}

func (p Policy) disposable(folder string) bool {
	_, listed := firstMatch(p.Disposable, folder)
	return listed || slices.Contains(alwaysDisposable, folder)
}
