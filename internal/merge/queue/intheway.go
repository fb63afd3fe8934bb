package queue

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// refuseFilesInTheWay stops a merge that would overwrite a change, or a file that
// is not tracked, in the base's checkout.
func (m *merge) refuseFilesInTheWay(ctx context.Context) error {
	if m.base.checkout == nil || m.base.tip == "" {
		return nil
	}
	dir := m.base.checkout.Path
	written, err := m.repo.ChangedPaths(ctx, m.base.tip, m.result)
	if err != nil {
		return err
	}
	status, err := m.repo.Status(ctx, dir)
	if err != nil {
		return err
	}
	hidden, err := m.hiddenEdits(ctx)
	if err != nil {
		return err
	}
	status.Changed = append(status.Changed, hidden...)
	paths := filesInTheWay(dir, written, status)
	if len(paths) == 0 {
		return nil
	}
	return &Stop{
		Reason: InTheWay,
		Detail: "it would overwrite work that is not committed, in " + dir,
		Remedy: "commit, stash or move that, and merge again",
		Paths:  paths,
	}
}

// hiddenEdits returns the written files that hold more than git has, though git may call them unchanged and would
// overwrite them: a notebook whose outputs a clean filter strips, or an edit that left the file's size and time alone.
func (m *merge) hiddenEdits(ctx context.Context) ([]string, error) {
	if m.base.checkout == nil || m.base.tip == "" {
		return nil, nil
	}
	dir := m.base.checkout.Path
	changes, err := m.repo.TreeChanges(ctx, dir, m.base.tip, m.result)
	if err != nil {
		return nil, err
	}
	var hidden []string
	for _, change := range changes {
		isFile := change.OldMode != 0 && change.OldMode != git.ModeSubmodule
		//safety:false a merge keeps what a filter hides
		if isFile && isPresent(dir, change.Path) && !m.gitHas(ctx, change) {
			hidden = append(hidden, change.Path)
		}
	}
	return hidden, nil
}

// gitHas reports that a checkout would give the file again, byte for byte. One that cannot be read is not known to be.
func (m *merge) gitHas(ctx context.Context, change git.TreeChange) bool {
	dir := m.base.checkout.Path
	onDisk := filepath.Join(dir, change.Path)
	info, err := os.Lstat(onDisk)
	if err != nil {
		return false
	}
	// The file's own mode is given, since some disks have no modes to compare.
	exact, err := m.repo.IsExactly(onDisk, git.IndexEntry{ID: change.OldID, Mode: git.ModeOf(info)})
	if err != nil || exact {
		return exact
	}
	// Line endings and Git LFS differ from their blobs too.
	content, readErr := os.ReadFile(onDisk)
	known, showErr := m.repo.CheckedOutForm(ctx, dir, change.Path, change.OldID)
	return readErr == nil && showErr == nil && bytes.Equal(content, known)
}

// filesInTheWay returns the files that are not as git has them, and that lie at, above or below a written path.
func filesInTheWay(dir string, written []string, status git.Status) []string {
	// Git moves a submodule's pointer whatever has changed inside it.
	changed := slices.DeleteFunc(slices.Clone(status.Changed), func(name string) bool {
		return slices.Contains(status.ChangedSubmodules, name)
	})
	loose := map[string]bool{}
	for _, name := range slices.Concat(changed, status.Untracked, status.Ignored) {
		loose[name] = true
	}
	isWritten := map[string]bool{}
	var inTheWay []string
	for _, name := range written {
		isWritten[name] = true
		for above := name; above != "."; above = path.Dir(above) {
			// A folder that is ignored as a whole is listed with a slash, and may or may not have the file.
			if loose[above] || (loose[above+"/"] && isPresent(dir, name)) {
				inTheWay = append(inTheWay, name)
			}
		}
	}
	for name := range loose {
		for above := path.Dir(strings.TrimSuffix(name, "/")); above != "."; above = path.Dir(above) {
			if isWritten[above] {
				inTheWay = append(inTheWay, name)
			}
		}
	}
	slices.Sort(inTheWay)
	return slices.Compact(inTheWay)
}

func isPresent(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
