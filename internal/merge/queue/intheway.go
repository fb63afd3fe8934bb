package queue

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// overwriteOfBase returns what the merge does to the base's checkout. Without a checkout, that is nothing.
func (m *merge) overwriteOfBase(ctx context.Context) (*overwrite, error) {
	if m.base.checkout == nil || m.base.tip == "" {
		return &overwrite{repo: m.repo}, nil
	}
	return planOverwrite(ctx, m.repo, m.base.checkout.Path, move{from: m.base.tip, to: m.result})
}

// refuseFilesInTheWay stops a merge that would overwrite a change, or a file that
// is not tracked, in the base's checkout.
func (m *merge) refuseFilesInTheWay(ctx context.Context) error {
	written, err := m.overwriteOfBase(ctx)
	if err != nil || len(written.changes) == 0 {
		return err
	}
	dir := written.dir
	if submodules := written.replacedSubmodules(); len(submodules) > 0 {
		return &Stop{
			Reason: InTheWay,
			Detail: "it puts files in place of a submodule that is checked out in " + dir,
			Remedy: "move out of the submodule what you want to keep, run `git -C " + display.Quote(dir) +
				" submodule deinit -- " + display.Quote(submodules...) + "`, and merge again",
			Paths: submodules,
		}
	}
	status, err := m.repo.Status(ctx, dir)
	if err != nil {
		return err
	}
	status.Changed = append(status.Changed, written.hiddenEdits(ctx)...)
	paths := filesInTheWay(dir, written.paths(), status)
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
