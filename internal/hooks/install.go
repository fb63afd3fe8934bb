// Package hooks installs the pre-push and post-merge hooks, and does their work.
//
// Where git takes hooks from its config, they are installed there, beside whatever
// is in the hooks folder. With an older git they go into that folder's files.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

const (
	prePush   = "pre-push"
	postMerge = "post-merge"
)

var names = []string{prePush, postMerge}

// hook is one of our hooks, as it was found.
type hook struct {
	report.Hook
	// file is the script that git runs, or would run, from the hooks folder.
	file string
	// outdated reports that an earlier release wrote the file's block.
	outdated bool
}

// find looks at the hooks.
func find(ctx context.Context, repo *git.Repo) ([]*hook, error) {
	config, err := repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := repo.HooksDir(ctx, config)
	if err != nil {
		return nil, err
	}
	hasConfigHooks := git.HasConfigHooks(ctx)
	var found []*hook
	for _, name := range names {
		h := findInFolder(repo, dir, name)
		// A hook that works from its file stays there, or it would run twice.
		if hasConfigHooks && !h.Installed && !h.outdated {
			h.Hook = findInConfig(repo, config, name)
		}
		found = append(found, h)
	}
	return found, nil
}

// Status looks at the hooks, and changes nothing.
func Status(ctx context.Context, repo *git.Repo) ([]report.Hook, error) {
	return change(ctx, repo, func(*hook) error { return nil })
}

// Install adds the hooks that are ours to add, and renews those of an earlier release.
// Whatever was there keeps working.
func Install(ctx context.Context, repo *git.Repo) ([]report.Hook, error) {
	return change(ctx, repo, func(h *hook) error {
		switch {
		case h.Manager != "", h.Installed && !h.outdated:
			return nil
		case h.InConfig:
			return h.addToConfig(ctx, repo)
		}
		return h.addToFolder()
	})
}

// Uninstall leaves the config and the hooks' files as they were before Install.
// If git-lfs has come into use since, it gets the pre-push hook that ours stood in for.
func Uninstall(ctx context.Context, repo *git.Repo) ([]report.Hook, error) {
	return change(ctx, repo, func(h *hook) error {
		// Both places are cleared, since another git may have been on PATH for an earlier install.
		if err := h.removeFromConfig(ctx, repo); err != nil || h.Manager != "" {
			return err
		}
		return h.removeFromFolder(ctx, repo)
	})
}

// Outdated lists the hooks whose files an earlier release wrote. Such a hook keeps
// git-lfs from installing its own, and stops working after `pre-commit install`.
func Outdated(ctx context.Context, repo *git.Repo) ([]string, error) {
	found, err := find(ctx, repo)
	var outdated []string
	for _, h := range found {
		if h.outdated {
			outdated = append(outdated, h.Name)
		}
	}
	return outdated, err
}

// Renew rewrites the hooks that Outdated lists, and installs no other.
func Renew(ctx context.Context, repo *git.Repo) error {
	_, err := change(ctx, repo, func(h *hook) error {
		if !h.outdated {
			return nil
		}
		return h.addToFolder()
	})
	return err
}

func change(ctx context.Context, repo *git.Repo, do func(*hook) error) ([]report.Hook, error) {
	found, err := find(ctx, repo)
	if err != nil {
		return nil, err
	}
	var states []report.Hook
	for _, h := range found {
		if err := do(h); err != nil {
			if _, onDisk := errors.AsType[syscall.Errno](err); onDisk {
				err = fmt.Errorf("%w; check that its folder is writable", err)
			}
			return nil, fmt.Errorf("cannot change the %s hook: %w", h.Name, err)
		}
		states = append(states, h.Hook)
	}
	return states, nil
}

// noteChange records that the hook has just been installed or removed.
func (h *hook) noteChange(installed bool) {
	h.Installed = installed
	h.Changed = true
}
