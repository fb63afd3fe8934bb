package testrepo

import (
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
	original := p.original(t)
	copyOf := func(from *Repo) *Repo {
		r := &Repo{T: t, Dir: filepath.Join(TempDir(t), "repo")}
		if err := os.CopyFS(r.Dir, os.DirFS(from.Dir)); err != nil {
			t.Fatalf("%v", err)
		}
		return r
	}
	r := copyOf(original)
	r.Origin = copyOf(original.Origin)
	r.Write(".git/config", strings.ReplaceAll(r.Read(".git/config"), original.Origin.Dir, r.Origin.Dir))
	r.Git("update-index", "-q", "--refresh")
	return r
}
