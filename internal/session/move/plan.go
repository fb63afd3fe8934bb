package move

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// plan adds the part for the repository in dir, and those of its submodules. It changes no file.
func (m *mover) plan(ctx context.Context, dir, from, to string, fetch bool) error {
	p := &part{Dir: []byte(dir), From: from, To: to}
	m.Parts = append(m.Parts, p)
	changes, err := m.repo.TreeChanges(ctx, m.inWorktree(p, ""), from, to)
	if err != nil {
		return err
	}
	replaced := map[string]bool{}
	for _, change := range changes {
		f := file{
			Path:      []byte(change.Path),
			oldBlob:   change.OldID,
			Deleted:   change.NewMode == 0,
			Submodule: change.NewMode == git.ModeSubmodule,
		}
		switch change.OldMode {
		case 0:
		case git.ModeSubmodule:
			if err := m.planSubmodule(ctx, p, change, fetch); err != nil {
				return err
			}
		default:
			f.Old = stampOf(m.inWorktree(p, change.Path))
			replaced[change.Path] = true
		}
		p.Files = append(p.Files, f)
	}
	for _, change := range changes {
		if change.NewMode == 0 || change.NewMode == change.OldMode {
			continue
		}
		//safety:false an update overwrites no ignored file
		if obstacle := findObstacle(m.inWorktree(p, ""), change.Path, replaced); obstacle != "" {
			return &Refusal{
				Reason: "the rebase would overwrite " + path.Join(dir, obstacle) + ", which git does not track",
				Remedy: "move that file away",
			}
		}
	}
	return nil
}

// planSubmodule moves a submodule too, if it is checked out. Left behind, the next `git add -A` would undo its bump.
func (m *mover) planSubmodule(ctx context.Context, p *part, change git.TreeChange, fetch bool) error {
	name := path.Join(string(p.Dir), change.Path)
	dir := m.inWorktree(p, change.Path)
	//safety:true an update moves submodules too
	if !files.Exists(filepath.Join(dir, ".git")) {
		return nil
	}
	if change.NewMode != git.ModeSubmodule {
		return &Refusal{
			Reason: "the rebase would remove the submodule " + name + ", which is checked out",
			Remedy: "in its worktree, run `git submodule deinit -- " + display.Quote(name) + "`",
		}
	}
	present, err := m.repo.ResolveIn(ctx, dir, change.NewID)
	if err != nil {
		return err
	}
	if present == "" && !fetch {
		return &Refusal{
			Reason: "the submodule " + name + " lacks the commit " + git.Short(change.NewID),
			Remedy: "run `git fetch` in that submodule",
		}
	}
	if present == "" {
		if err := m.repo.FetchSubmoduleCommit(ctx, dir, change.NewID); err != nil {
			return fmt.Errorf("the submodule %s: %w", name, err)
		}
	}
	return m.plan(ctx, name, change.OldID, change.NewID, fetch)
}

// findObstacle returns a file that git does not track, and that a new file at name would displace.
func findObstacle(root, name string, replaced map[string]bool) string {
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if replaced[parent] {
			return ""
		}
		if !stampOf(filepath.Join(root, parent)).absent() {
			return parent
		}
	}
	obstacle := ""
	_ = filepath.WalkDir(filepath.Join(root, name), func(found string, entry fs.DirEntry, _ error) error {
		relative := strings.TrimPrefix(found, root+"/")
		if entry == nil || entry.IsDir() || replaced[relative] || isReplacedInAnotherCase(root, relative, replaced) {
			return nil
		}
		obstacle = relative
		return fs.SkipAll
	})
	return obstacle
}

// isReplacedInAnotherCase recognises a rename such as a.txt to A.txt, on a disk that takes the two for one.
func isReplacedInAnotherCase(root, name string, replaced map[string]bool) bool {
	for other := range replaced {
		if strings.EqualFold(name, other) && files.Same(filepath.Join(root, name), filepath.Join(root, other)) {
			return true
		}
	}
	return false
}
