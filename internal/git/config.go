package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// Config is a snapshot of git's settings. In a key, the section and the last
// part are lower case.
type Config struct {
	values  map[string][]string
	remotes []string
	// followed repeats each branch's remote and merge settings, which a plan asks for again and again.
	followed map[string]followed
	text     string
}

// Text returns a committed config's file, comments and all. For any other config it is empty.
func (c *Config) Text() string { return c.text }

// followed is the ref that a branch follows, and the remote that has it.
type followed struct{ remote, ref string }

// Config reads the settings of every scope.
func (r *Repo) Config(ctx context.Context) (*Config, error) {
	own, _ := os.ReadFile(filepath.Join(r.CommonDir, "config")) // If it cannot be read, git says so.
	return memoized(ctx, "config of "+r.CommonDir, string(own), func() (*Config, error) {
		out, err := r.Porcelain("config", "--list", "-z").Output(ctx)
		return parseConfig(out), err
	})
}

// CommittedConfig reads settings from a file in a commit, ignoring its includes.
// Without that file there are none.
func (r *Repo) CommittedConfig(ctx context.Context, commit, path string) (*Config, error) {
	return memoized(ctx, path+" in "+r.CommonDir, commit, func() (*Config, error) {
		return r.readCommittedConfig(ctx, commit, path)
	})
}

func (r *Repo) readCommittedConfig(ctx context.Context, commit, path string) (*Config, error) {
	const maxSize = 1 << 20
	// A partial clone may fetch this one tree and blob.
	list := r.Porcelain("ls-tree", "--full-tree", "--object-only", commit, "--", path)
	entry, err := list.Env("GIT_NO_REPLACE_OBJECTS=1").Line(ctx)
	if err != nil || entry == "" {
		return parseConfig(nil), err
	}
	text, cut, err := r.Porcelain("cat-file", "blob", entry).Env("GIT_NO_REPLACE_OBJECTS=1").outputUpTo(ctx, maxSize)
	if err != nil {
		return nil, err
	}
	if cut {
		return nil, fmt.Errorf("it is over the limit of %d bytes", maxSize)
	}
	config, err := r.ConfigIn(ctx, text)
	config.text = string(text)
	return config, err
}

// ConfigIn reads the settings in the text of a config file, ignoring its includes.
func (r *Repo) ConfigIn(ctx context.Context, text []byte) (*Config, error) {
	out, err := r.listConfigText(ctx, text)
	return parseConfig(out), err
}

// listConfigText has git list the settings in the text of a config file, without following its includes.
func (r *Repo) listConfigText(ctx context.Context, text []byte) ([]byte, error) {
	return r.Git("config", "--no-includes", "--file", "-", "--list", "-z").Stdin(text).Output(ctx)
}

func parseConfig(out []byte) *Config {
	entries := splitNUL(out)
	c := &Config{values: make(map[string][]string, len(entries)), followed: map[string]followed{}}
	for _, entry := range entries {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		c.values[key] = append(c.values[key], value)
		c.noteFollowed(key, value)
		if rest, ok := strings.CutPrefix(key, "remote."); ok {
			if name, ok := strings.CutSuffix(rest, ".url"); ok && !slices.Contains(c.remotes, name) {
				c.remotes = append(c.remotes, name)
			}
		}
	}
	return c
}

func (c *Config) noteFollowed(key, value string) {
	rest, isBranch := strings.CutPrefix(key, "branch.")
	dot := strings.LastIndexByte(rest, '.')
	if !isBranch || dot < 0 {
		return
	}
	branch := rest[:dot]
	its := c.followed[branch]
	switch rest[dot+1:] {
	case "remote":
		its.remote = value
	case "merge":
		its.ref = value
	}
	c.followed[branch] = its
}

// All returns every value of a key.
func (c *Config) All(key string) []string { return slices.Clone(c.lookUp(key)) }

func (c *Config) lookUp(key string) []string {
	last := strings.LastIndexByte(key, '.') + 1
	if lower := strings.ToLower(key[last:]); lower != key[last:] {
		key = key[:last] + lower
	}
	return c.values[key]
}

// Get returns the value of a key that counts, or "".
func (c *Config) Get(key string) string {
	if values := c.lookUp(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool reads a key as git reads a boolean.
func (c *Config) Bool(key string, fallback bool) (bool, error) {
	if len(c.lookUp(key)) == 0 {
		return fallback, nil
	}
	value, valid := settings.ParseBool(c.Get(key))
	if !valid {
		return false, fmt.Errorf("%s is %q; set it to true or false with `git config`", key, c.Get(key))
	}
	return value, nil
}

// Keys lists the keys that are set, in order.
func (c *Config) Keys() []string { return c.KeysUnder("") }

// KeysUnder lists the keys that start with prefix, in order.
func (c *Config) KeysUnder(prefix string) []string {
	var keys []string
	for key := range c.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Remotes lists the configured remotes.
func (c *Config) Remotes() []string { return slices.Clone(c.remotes) }

// UsualRemote returns the only remote, else origin, else "".
func (c *Config) UsualRemote() string {
	if len(c.remotes) == 1 {
		return c.remotes[0]
	}
	if slices.Contains(c.remotes, "origin") {
		return "origin"
	}
	return ""
}

// SyncRemote returns the remote with which the ledger is shared, or "".
func (c *Config) SyncRemote() (string, error) { return settings.Sync.Read(c) }

// Upstream returns the remote ("." for this repository) and the branch there that branch follows.
func (c *Config) Upstream(branch string) (remote, name string) {
	its := c.followed[branch]
	name, ok := strings.CutPrefix(its.ref, Heads)
	if !ok {
		return "", ""
	}
	return its.remote, name
}

// SetConfig writes one setting to the repository's own config.
func (r *Repo) SetConfig(ctx context.Context, key, value string) error {
	return r.Porcelain("config", "--local", "--", key, value).Run(ctx)
}

// RemoveConfigSection removes a section from the repository's own config, and reports whether it was there.
func (r *Repo) RemoveConfigSection(ctx context.Context, section string) (bool, error) {
	err := r.Porcelain("config", "--local", "--remove-section", "--", section).Run(ctx)
	if errors.Is(err, errNoSection) {
		return false, nil
	}
	return err == nil, err
}

// SetConfigList replaces all the values of a setting in the repository's own config. Values must not be empty.
func (r *Repo) SetConfigList(ctx context.Context, key string, values []string) error {
	action := "--replace-all"
	for _, value := range values {
		if err := r.Porcelain("config", "--local", action, "--", key, value).Run(ctx); err != nil {
			return err
		}
		action = "--add"
	}
	return nil
}
