package sweep

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// removeAll deletes a file or a folder, also a read-only one such as those of Go's
// module cache. It deletes nothing if there is a mount inside.
func removeAll(path string) error {
	if err := os.Remove(path); err == nil || os.IsNotExist(err) {
		return nil
	}
	mounts, err := mountsIn(path)
	if err != nil {
		return err
	}
	//safety:false nothing is deleted through a mount
	if len(mounts) > 0 {
		return fmt.Errorf("something is mounted at %s; unmount it", some(mounts))
	}
	emptyInParallel(path)
	if err := os.RemoveAll(path); err == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // the second attempt reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(path)
}

// emptyInParallel deletes what it can of a folder's content. Deleting mostly waits for
// the disk, so it goes several times as fast with several files under way.
func emptyInParallel(folder string) {
	const atOnce, splitDepth = 16, 2
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return
	}
	// No path under a Root leads out of it, even through a link.
	root, err := os.OpenRoot(folder)
	if err != nil {
		return
	}
	defer root.Close()
	var group errgroup.Group
	group.SetLimit(atOnce)
	var empty func(dir string, depth int)
	empty = func(dir string, depth int) {
		entries, _ := os.ReadDir(filepath.Join(folder, dir))
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if entry.IsDir() && depth < splitDepth {
				empty(name, depth+1)
			} else {
				group.Go(func() error { return root.RemoveAll(name) })
			}
		}
	}
	empty(".", 0)
	_ = group.Wait() // The caller's own removal reports whatever is left.
}
