package sweep

import (
	"fmt"

	"github.com/moby/sys/mountinfo"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// mountsIn lists the mount points at or under dir. A bind mount from the same
// disk looks like any other folder, so only the system's own table can tell.
func mountsIn(dir string) ([]string, error) {
	mounts, err := mountinfo.GetMounts(nil)
	if err != nil {
		return nil, fmt.Errorf("list the mounts: %w", err)
	}
	wanted := files.NewFolders(dir)
	var inside []string
	for _, mount := range mounts {
		if _, point, found := wanted.Find(mount.Mountpoint); found {
			inside = append(inside, point)
		}
	}
	return inside, nil
}
