package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// bin is one session's folder in the trash. A worktree is taken apart into it by
// renames alone, so that until the refs go, every step can be taken back.
type bin string

func (b bin) manifest() string { return filepath.Join(string(b), "worktree.json") }
func (b bin) files() string    { return filepath.Join(string(b), "files") }
func (b bin) admin() string    { return filepath.Join(string(b), "admin") }
func (b bin) local() string    { return filepath.Join(string(b), "local") }

func (s *Sweeper) runDir(run string) string { return s.repo.StateDir("trash", run) }

func (s *Sweeper) bin(run, session string) bin { return bin(filepath.Join(s.runDir(run), session)) }

const manifestVersion = 1

// manifest says where a bin's worktree was.
type manifest struct {
	Version int     `json:"version"`
	Path    rawText `json:"path"`
	// Aside is where the folder waits for the refs to go.
	Aside rawText `json:"aside"`
	// Admin is the name of its git folder.
	Admin rawText `json:"admin"`
	// Missing marks a worktree whose folder was not there.
	Missing bool `json:"missing,omitempty"`
	// Deleted lists tracked files that were not on disk.
	Deleted []rawText `json:"deleted,omitempty"`
	// Copies lists ignored files that were the same as in the main checkout.
	Copies []rawText `json:"copies,omitempty"`
}

func (m manifest) adminDir(repo *git.Repo) string {
	return filepath.Join(repo.CommonDir, "worktrees", string(m.Admin))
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

func (b bin) write(m manifest) error {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(b.manifest(), append(data, '\n'), 0o600)
}

// read returns nil if the session had no worktree.
func (b bin) read() (*manifest, error) {
	data, err := os.ReadFile(b.manifest())
	if os.IsNotExist(err) {
		return nil, nil
	}
	var m manifest
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &m)
	}
	if err == nil && m.Version != manifestVersion {
		err = fmt.Errorf("it has format version %d, and this git-shepherd reads %d", m.Version, manifestVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", b.manifest(), err)
	}
	return &m, nil
}

var errStirred = errors.New("its worktree changed during the sweep")

func asidePath(sub *subject, run string) string {
	return filepath.Join(filepath.Dir(sub.Worktree), ".reaping-"+run+"-"+sub.Session.ID)
}

// takeApart moves a worktree aside, and what must be saved into the bin. Before
// is the worktree's fingerprint from before it was last checked.
func (b bin) takeApart(sub *subject, run string, before uint64) error {
	c, tree := sub.contents, sub.tree
	aside := asidePath(sub, run)
	m := manifest{Version: manifestVersion, Path: rawText(tree.Path), Aside: rawText(aside), Admin: rawText(filepath.Base(tree.AdminDir)), Missing: c.missing}
	for _, name := range c.copies {
		m.Copies = append(m.Copies, rawText(name))
	}
	var saving []string
	for _, name := range slices.Concat(c.saved, c.unseen, c.status.Untracked, c.status.Changed) {
		full := filepath.Join(tree.Path, name)
		if _, err := os.Lstat(full); os.IsNotExist(err) || errors.Is(err, syscall.ENOTDIR) || files.RealPath(filepath.Dir(full)) != filepath.Dir(full) {
			m.Deleted = append(m.Deleted, rawText(name))
		} else {
			saving = append(saving, name)
		}
	}
	if err := b.write(m); err != nil {
		return err
	}
	if !c.missing {
		if err := os.Rename(tree.Path, aside); err != nil {
			return err
		}
	}
	// Nothing can reach the files by their old path now, so if they are as they were, they stay so.
	if after, err := fingerprint(aside, tree.AdminDir); err != nil || after != before {
		return errors.Join(errStirred, err)
	}
	for _, name := range saving {
		if err := moveOut(aside, b.files(), name); err != nil {
			return err
		}
	}
	return os.Rename(tree.AdminDir, b.admin())
}

// fingerprint changes if any of a worktree's files does, but for its reflog, which git gc rewrites.
func fingerprint(dir, adminDir string) (uint64, error) {
	sum := fnv.New64a()
	logs, headLock := filepath.Join(adminDir, "logs"), filepath.Join(adminDir, "HEAD.lock")
	for _, folder := range []string{dir, adminDir} {
		err := filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case name == folder && os.IsNotExist(err):
				return nil
			case err != nil:
				return err
			case name == logs && entry.IsDir():
				return fs.SkipDir
			case entry.IsDir(), name == headLock:
				return nil
			}
			info, err := entry.Info()
			if err == nil {
				fmt.Fprintln(sum, name[len(folder):], info.Size(), info.Mode(), info.ModTime().UnixNano())
			}
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return sum.Sum64(), nil
}
