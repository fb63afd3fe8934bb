package move

import (
	"context"
	"os"
	"path"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// checkNothingHidden refuses to replace a file that git could not bring back byte for byte,
// as a notebook whose outputs a clean filter strips. Git status calls such a file unchanged.
func (m *mover) checkNothingHidden(ctx context.Context, p *part) error {
	converted, err := m.unlikeTheirBlobs(p)
	if err != nil || len(converted) == 0 {
		return err
	}
	// Line endings and Git LFS differ from their blobs too, but a checkout gives those files again.
	if err := m.repo.CheckOutCopies(ctx, m.inWorktree(p, ""), m.aside("known", p, ""), converted); err != nil {
		return err
	}
	for _, name := range converted {
		same, err := files.SameContent(m.inWorktree(p, name), m.aside("known", p, name))
		if err != nil {
			return err
		}
		//safety:false an update keeps what a filter hides
		if !same {
			name = path.Join(string(p.Dir), name)
			return &Refusal{
				Reason: "the rebase would replace " + name + ", which holds more than git has of it",
				Remedy: "move that file out of the worktree, and run `git restore -- " + display.Quote(name) + "`",
			}
		}
	}
	return nil
}

// unlikeTheirBlobs lists the files to be replaced whose bytes are not those of their blobs.
func (m *mover) unlikeTheirBlobs(p *part) ([]string, error) {
	var names []string
	for _, f := range p.Files {
		if f.Old.absent() {
			continue
		}
		name := string(f.Path)
		info, err := os.Lstat(m.inWorktree(p, name))
		if err != nil {
			return nil, err
		}
		// The file's own mode is given, since some disks have no modes to compare.
		exact, err := m.repo.IsExactly(m.inWorktree(p, name), git.IndexEntry{ID: f.oldBlob, Mode: git.ModeOf(info)})
		if err != nil {
			return nil, err
		}
		if !exact {
			names = append(names, name)
		}
	}
	return names, nil
}
