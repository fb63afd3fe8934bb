package session

import (
	"context"
	"io/fs"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/sweep"
)

// DiskUse adds up the files of each worktree in a plan, by its path.
func DiskUse(ctx context.Context, plan sweep.Plan) map[string]int64 {
	var folders []string
	for _, entry := range plan.Entries {
		if entry.Worktree != "" {
			folders = append(folders, entry.Worktree)
		}
	}
	for _, tree := range plan.Unadopted {
		folders = append(folders, tree.Path)
	}
	sizes := map[string]int64{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(8)
	for _, folder := range folders {
		group.Go(func() error {
			size := folderSize(ctx, folder)
			mu.Lock()
			defer mu.Unlock()
			sizes[folder] = size
			return nil
		})
	}
	_ = group.Wait() // what cannot be read counts as nothing
	return sizes
}

func folderSize(ctx context.Context, folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return ctx.Err()
	})
	return size
}
