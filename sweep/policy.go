package sweep

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// Policy is what a sweep may remove.
type Policy struct {
	// Base is where work lands. Empty means shepherd.base, then the default branch.
	Base string
	// Grace is how long a silent session is left alone.
	Grace time.Duration
	// Keep is how long the trash keeps a run.
	Keep time.Duration
	// History lets the verdict "changed-since" count as "landed".
	History bool
	// IncludePushed reaps a branch that is no session's once a remote has all its commits.
	IncludePushed bool
	// IncludeUnpushed reaps a landed branch that was never pushed.
	IncludeUnpushed bool
	// Unattended is for sweeps that nobody asked for. It leaves work that is only
	// pushed and branches that never had a commit, and does not wait for the lock.
	// For speed, what it holds for its verdict may have an earlier sweep's verdict,
	// and an Unpushed that is too high.
	Unattended bool
	// Protect holds branches by pattern, on top of the built-in patterns.
	Protect []string
	// Disposable names ignored folders that can be rebuilt, on top of the built-in names.
	Disposable []string
	// Adopt leases the worktrees whose path or branch matches a pattern.
	Adopt []string
}

var alwaysProtected = []string{"main", "master", "trunk", "develop", "dev", "staging", "production", "gh-pages", "release/*"}

// Names such as build and dist are left out: people also keep their own files there.
var alwaysDisposable = []string{
	"node_modules", "target", ".venv", "venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox",
	".gradle", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".zig-cache",
}

func readPolicy(config *git.Config) (Policy, error) {
	policy := Policy{
		Grace: 24 * time.Hour, Keep: 30 * 24 * time.Hour,
		Protect: splitPatterns(config.All("shepherd.protect")), Adopt: config.All("shepherd.adopt"),
	}
	for _, name := range splitPatterns(config.All("shepherd.disposable")) {
		policy.Disposable = append(policy.Disposable, strings.TrimSuffix(name, "/"))
	}
	var err error
	for key, into := range map[string]*time.Duration{"shepherd.grace": &policy.Grace, "shepherd.keep": &policy.Keep} {
		if len(config.All(key)) > 0 {
			if *into, err = ParseDuration(config.Get(key)); err != nil {
				return Policy{}, fmt.Errorf("%s: %w, set with `git config %s`", key, err, key)
			}
		}
	}
	for key, patterns := range map[string][]string{"shepherd.protect": policy.Protect, "shepherd.disposable": policy.Disposable, "shepherd.adopt": policy.Adopt} {
		if err := checkPatterns(key, patterns); err != nil {
			return Policy{}, err
		}
	}
	policy.History, err = config.Bool("shepherd.history", false)
	return policy, err
}

var durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?)(ms|s|m|h|d|w)`)

// ParseDuration reads a length of time such as "0", "90m", "24h", "30d" or "1w2d".
func ParseDuration(text string) (time.Duration, error) {
	const day, longest = 24 * time.Hour, 100 * 365 * 24 * time.Hour
	units := map[string]time.Duration{"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	rest := strings.TrimSpace(text)
	if rest == "0" {
		return 0, nil
	}
	var total float64
	for {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, fmt.Errorf("%q is not a length of time; use one such as 0, 90m, 24h or 30d", text)
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		if total += count * float64(units[part[2]]); total > float64(longest) {
			return 0, fmt.Errorf("%q is over the limit of 100 years; use a shorter time", text)
		}
		if rest = rest[len(part[0]):]; rest == "" {
			return time.Duration(total), nil
		}
	}
}

// splitPatterns accepts several patterns in one value. A comma is legal in a
// branch's name, so a value with commas counts both whole and in parts.
func splitPatterns(values []string) []string {
	var patterns []string
	for _, word := range strings.Fields(strings.Join(values, " ")) {
		patterns = append(patterns, word)
		if strings.Contains(word, ",") {
			patterns = append(patterns, strings.FieldsFunc(word, func(c rune) bool { return c == ',' })...)
		}
	}
	return patterns
}

func checkPatterns(source string, patterns []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%s: %q is not a valid pattern; close its bracket, or remove it", source, pattern)
		}
	}
	return nil
}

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
	if p.History {
		return landed.ChangedSince
	}
	return landed.Landed
}

func (p Policy) disposable(folder string) bool {
	_, listed := firstMatch(p.Disposable, folder)
	return listed || slices.Contains(alwaysDisposable, folder)
}
