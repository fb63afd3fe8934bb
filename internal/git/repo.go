// Package git is the only code that runs git. It hides the traps of doing so:
// inherited environments, replace refs, lazy fetches and unpinned ref writes.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Repo is an open repository. It is safe for concurrent use.
type Repo struct {
	// CommonDir is the git folder that all worktrees share.
	CommonDir string
	// GitDir is the git folder of the worktree that Open was called in.
	GitDir string
	// Root is the main checkout, or CommonDir if the repository has none.
	Root string
	// SHA256 reports that object IDs have 64 digits.
	SHA256 bool

	// scratch is the folder that takes new objects, for a Repo that Scratch returned.
	scratch string
}

// Open finds the repository that contains dir. An empty dir means the working
// directory, and only then do GIT_DIR and its relatives count.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if known, ok := opened.Load(dir); ok && known.(openedRepo).current() {
		repo := known.(openedRepo).repo
		return &repo, nil
	}
	var checking errgroup.Group
	checking.Go(func() error {
		_, err := runningVersion(ctx)
		return err
	})
	repo, err := Locate(ctx, dir)
	if err := cmp.Or(checking.Wait(), err); err != nil {
		opened.Clear() // The next Open must not pass for having met this repository.
		return nil, err
	}
	return repo, nil
}

// opened saves a process each time that one package hands a CommonDir to another.
var opened sync.Map

type openedRepo struct {
	repo   Repo
	config os.FileInfo
}

// remember notes what Open would find from inside CommonDir.
func (r *Repo) remember() {
	config, err := os.Stat(filepath.Join(r.CommonDir, "config"))
	if err != nil {
		return
	}
	fromInside := *r
	fromInside.GitDir = r.CommonDir
	opened.Store(r.CommonDir, openedRepo{repo: fromInside, config: config})
}

// current reports that no other repository has taken this one's place.
func (o openedRepo) current() bool {
	now, err := os.Stat(filepath.Join(o.repo.CommonDir, "config"))
	return err == nil && os.SameFile(now, o.config) && now.ModTime().Equal(o.config.ModTime())
}

// Locate is Open without the check of git's version, for a caller in a hurry that will only read names.
func Locate(ctx context.Context, dir string) (*Repo, error) {
	if dir != "" {
		return locate(ctx, dir)
	}
	here, _ := os.Getwd() // Without one, git fails too.
	return memoized(ctx, "the repository here", here, func() (*Repo, error) { return locate(ctx, "") })
}

func locate(ctx context.Context, dir string) (*Repo, error) {
	find := &Cmd{dir: dir, env: cleanEnv(), args: []string{
		"rev-parse", "--path-format=absolute",
		"--git-common-dir", "--git-dir", "--show-object-format", "--is-inside-work-tree", "--show-cdup",
	}}
	if dir == "" {
		find.env = append(os.Environ(), "LC_ALL=C")
	}
	// A git folder that was met before is named outright: safe.bareRepository may forbid finding it from inside.
	_, isGitDir := opened.Load(dir)
	if isGitDir {
		find.global = []string{"--git-dir=" + dir}
	}
	out, err := find.Output(ctx)
	if errors.Is(err, ErrNotRepository) {
		return nil, ErrNotRepository
	}
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(out), "\n")
	if len(lines) < 5 || (lines[2] != "sha1" && lines[2] != "sha256") {
		return nil, fmt.Errorf(
			"cannot read git's description of the repository (%q); does its path contain a line break?", out)
	}
	r := &Repo{CommonDir: files.RealPath(lines[0]), GitDir: files.RealPath(lines[1]), SHA256: lines[2] == "sha256"}
	// Git takes the working directory for the checkout of a git folder that is named outright.
	insideWorktree := lines[3] == "true" && !isGitDir
	upToTop := lines[4]
	switch {
	case filepath.Base(r.CommonDir) == ".git":
		r.Root = filepath.Dir(r.CommonDir)
	case r.GitDir == r.CommonDir && insideWorktree:
		r.Root = files.RealPath(filepath.Join(files.RealPath(dir), upToTop))
	default:
		r.Root = r.checkoutElsewhere(ctx)
	}
	r.remember()
	return r, nil
}

// StateDir returns a path under the folder that holds git-shepherd's files.
func (r *Repo) StateDir(parts ...string) string {
	return filepath.Join(append([]string{r.CommonDir, "shepherd"}, parts...)...)
}

// EmptyTree returns the ID of the tree with no entries, which git always has.
func (r *Repo) EmptyTree() string {
	if r.SHA256 {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

// Shallow returns the commits at which a shallow clone's history is cut.
func (r *Repo) Shallow() ([]string, error) {
	data, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return strings.Fields(string(data)), err
}

// IsID reports whether s is a full object ID, and not the all-zero one.
func IsID(s string) bool {
	if len(s) != 40 && len(s) != 64 {
		return false
	}
	isHex := strings.TrimLeft(s, "0123456789abcdef") == ""
	return isHex && strings.TrimLeft(s, "0") != ""
}

// Short abbreviates an object ID for a message.
func Short(id string) string { return id[:min(len(id), 10)] }

// readLine returns a one-line file of git's without its line ending, or "".
func readLine(parts ...string) string {
	data, _ := os.ReadFile(filepath.Join(parts...))
	return strings.TrimRight(string(data), "\r\n")
}
