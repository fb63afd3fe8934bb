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
	hidden, err := m.hiddenByFilters(ctx, written)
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

// hiddenByFilters returns the written files that hold more than git has, as a notebook
// does whose outputs a clean filter strips. Git calls such a file unchanged, and would overwrite it.
func (m *merge) hiddenByFilters(ctx context.Context, written []string) ([]string, error) {
	if !m.config.HasLossyFilter() {
		return nil, nil
	}
	dir := m.base.checkout.Path
	filtered, err := m.repo.FilteredFiles(ctx, dir)
	if err != nil {
		return nil, err
	}
	var hidden []string
	for _, name := range filtered {
		if _, isWritten := slices.BinarySearch(written, name); !isWritten || !isPresent(dir, name) {
			continue
		}
		content, readErr := os.ReadFile(filepath.Join(dir, name))
		known, showErr := m.repo.CheckedOutForm(ctx, dir, name, m.base.tip+":"+name)
		//safety:false a merge keeps what a filter hides
		if readErr != nil || showErr != nil || !bytes.Equal(content, known) {
			hidden = append(hidden, name)
		}
	}
	return hidden, nil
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
