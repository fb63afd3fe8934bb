package testrepo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Template is a clone and its Origin that are made once, and copied for each
// test. That takes no process, and processes are most of the suite's time.
type Template struct {
	// Make must add no linked worktree.
	Make func(T) *Repo

	mu   sync.Mutex
	made *Repo
}

// lasting keeps its folders until Main ends.
type lasting struct{ T }

func (lasting) Cleanup(func()) {}

func (p *Template) original(t T) *Repo {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.made == nil {
		p.made = p.Make(lasting{t})
	}
	return p.made
}

// Copy returns a clone, with an Origin of its own.
func (p *Template) Copy(t T) *Repo {
	t.Helper()
	return p.CopyTo(t, filepath.Join(TempDir(t), "repo"), filepath.Join(TempDir(t), "repo"))
}

// CopyTo is Copy into the given folders.
func (p *Template) CopyTo(t T, dir, originDir string) *Repo {
	t.Helper()
	original := p.original(t)
	err := errors.Join(os.CopyFS(dir, os.DirFS(original.Dir)), os.CopyFS(originDir, os.DirFS(original.Origin.Dir)))
	if err != nil {
		t.Fatalf("%v", err)
	}
	r := &Repo{T: t, Dir: dir, Origin: &Repo{T: t, Dir: originDir}}
	r.Write(".git/config", strings.ReplaceAll(r.Read(".git/config"), original.Origin.Dir, originDir))
	r.Git("update-index", "-q", "--refresh")
	return r
}
