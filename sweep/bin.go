package sweep

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Files in a run's folder.
const (
	runningFile = "running" // the run has not been finished
	untidyFile  = "untidy"  // it is finished, but its branches' config is still to be removed
	configFile  = "config"  // its branches' sections of the repository's config
)

// runDir returns a run's folder. For "" it returns the folder of all runs.
func (s *Sweeper) runDir(run string) string { return s.repo.StateDir("trash", run) }

// bin is one session's folder in the trash. A worktree is taken apart into it by
// renames, so that until the refs go, every step can be taken back.
type bin string

func (s *Sweeper) bin(run, session string) bin { return bin(filepath.Join(s.runDir(run), session)) }

func (b bin) run() string { return filepath.Base(filepath.Dir(string(b))) }

func (b bin) exists() bool { return files.Exists(string(b)) }

// manifest is the file that says where the worktree was.
func (b bin) manifest() string { return filepath.Join(string(b), "worktree.json") }

// files has the saved files, each at its path in the worktree.
func (b bin) files() string { return filepath.Join(string(b), "files") }

// copies has included files, each named by its SHA-256.
func (b bin) copies() string { return filepath.Join(string(b), "copies") }

func (b bin) copyOf(sum string) string { return filepath.Join(b.copies(), filepath.Base(sum)) }

// admin is the worktree's git folder. It moves last, so once it is here, all the rest is.
func (b bin) admin() string { return filepath.Join(string(b), "admin") }

// local is the session's private folder.
func (b bin) local() string { return filepath.Join(string(b), "local") }

var manifestFormat = files.Format{Version: 1}

// manifest says where a bin's worktree was, and what undo cannot tell from its index.
type manifest struct {
	Path rawText `json:"path"`
	// Aside is where the folder waits for the refs to go.
	Aside rawText `json:"aside"`
	// Admin is the name of its git folder.
	Admin rawText `json:"admin"`
	// Root is where the repository was. The first release did not write it.
	Root rawText `json:"root,omitempty"`
	// Missing marks a worktree whose folder was not there.
	Missing bool `json:"missing,omitempty"`
	// Deleted lists tracked files that were not on disk.
	Deleted []rawText `json:"deleted,omitempty"`
	// Copies lists ignored files that were the same as in the main checkout, and Sums has the SHA-256 of each.
	// The first release did not write Sums.
	Copies []rawText `json:"copies,omitempty"`
	Sums   []string  `json:"sums,omitempty"`

	// moved reports that Path and Aside have followed a move of the repository.
	moved bool
}

func (m *manifest) adminDir(repo *git.Repo) string {
	return filepath.Join(repo.CommonDir, "worktrees", string(m.Admin))
}

// readManifest returns nil if the session had no worktree.
func (s *Sweeper) readManifest(b bin) (*manifest, error) {
	var m manifest
	found, err := manifestFormat.Read(b.manifest(), &m)
	if !found {
		return nil, err
	}
	if path := m.pathAfterMove(s.repo.Root); path != string(m.Path) && !m.Missing {
		m.Path = rawText(path)
		m.Aside = rawText(filepath.Join(filepath.Dir(path), filepath.Base(string(m.Aside))))
		m.moved = true
	}
	return &m, nil
}

// pathAfterMove returns where the worktree belongs now that the repository is at root.
// A worktree that lay in or beside the repository follows it, unless its parent folder stayed behind.
func (m *manifest) pathAfterMove(root string) string {
	path := string(m.Path)
	parent := filepath.Dir(path)
	oldRoot := string(m.Root)
	if usual, isUsual := strings.CutSuffix(parent, ".worktrees"); oldRoot == "" && isUsual && !files.Exists(usual) {
		oldRoot = usual
	}
	if oldRoot == "" || oldRoot == root || !files.Within(path, filepath.Dir(oldRoot)) {
		return path
	}
	// If the old repository is still there, this one is a copy, and must not use its folders.
	stayedBehind := files.Exists(parent) && !files.Exists(oldRoot)
	relative, err := filepath.Rel(oldRoot, path)
	if err != nil || stayedBehind {
		return path
	}
	return filepath.Join(root, relative)
}

// rawText is a path. JSON would spoil one that is not UTF-8, so it is written with Go's escapes.
type rawText string

func (t rawText) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(t))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

func (t *rawText) UnmarshalText(text []byte) error {
	plain, err := strconv.Unquote(`"` + string(text) + `"`)
	*t = rawText(plain)
	return err
}
