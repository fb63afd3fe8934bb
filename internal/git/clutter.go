package git

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// IsFileManagers reports that an untracked file is one that Finder or Explorer leaves in any folder that it shows.
func IsFileManagers(name string) bool {
	base := path.Base(name)
	return (base == ".DS_Store" || base == "Thumbs.db") && !strings.HasSuffix(name, "/")
}

// IgnoreClutter counts some untracked files in the status of dir as ignored. A submodule
// that has nothing but such files counts as unchanged.
func (r *Repo) IgnoreClutter(ctx context.Context, dir string, status Status, isClutter func(dir, name string) bool) (
	Status, error,
) {
	untracked := status.Untracked
	status.Untracked = nil
	for _, name := range untracked {
		if isClutter(dir, name) {
			status.Ignored = append(status.Ignored, name)
		} else {
			status.Untracked = append(status.Untracked, name)
		}
	}
	for _, submodule := range status.littered {
		clean, err := r.isCleanButForClutter(ctx, filepath.Join(dir, submodule), isClutter)
		if err != nil {
			return Status{}, err
		}
		if clean {
			isIt := func(name string) bool { return name == submodule }
			status.Changed = slices.DeleteFunc(status.Changed, isIt)
			status.ChangedSubmodules = slices.DeleteFunc(status.ChangedSubmodules, isIt)
		}
	}
	return status, nil
}

func (r *Repo) isCleanButForClutter(ctx context.Context, dir string, isClutter func(dir, name string) bool) (
	bool, error,
) {
	status, err := r.Status(ctx, dir)
	if err != nil {
		return false, err
	}
	status, err = r.IgnoreClutter(ctx, dir, status, isClutter)
	return err == nil && len(status.Changed)+len(status.Untracked) == 0, err
}
