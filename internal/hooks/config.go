package hooks

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// section returns the part of git's config that describes one of our hooks.
func section(name string) string { return "hook.git-shepherd-" + name }

func findInConfig(repo *git.Repo, config *git.Config, name string) report.Hook {
	enabled, _ := config.Bool(section(name)+".enabled", true)
	hasEvent := slices.Contains(config.All(section(name)+".event"), name)
	return report.Hook{
		Name:      name,
		Path:      filepath.Join(repo.CommonDir, "config"),
		InConfig:  true,
		Installed: enabled && hasEvent,
	}
}

func (h *hook) addToConfig(ctx context.Context, repo *git.Repo) error {
	if _, err := repo.RemoveConfigSection(ctx, section(h.Name)); err != nil {
		return err
	}
	// The command comes first, because git dies of an event that has none.
	if err := repo.SetConfig(ctx, section(h.Name)+".command", configCommand(h.Name)); err != nil {
		return err
	}
	if err := repo.SetConfig(ctx, section(h.Name)+".event", h.Name); err != nil {
		return err
	}
	h.noteChange(true)
	return nil
}

func (h *hook) removeFromConfig(ctx context.Context, repo *git.Repo) error {
	removed, err := repo.RemoveConfigSection(ctx, section(h.Name))
	if removed && h.InConfig {
		h.noteChange(false)
	}
	return err
}
