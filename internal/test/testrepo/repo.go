package testrepo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Repo is a folder to run commands in: a clone, a worktree or a bare repository.
type Repo struct {
	T   T
	Dir string
	// Env is added to every command's environment.
	Env []string
	// Origin is the bare remote of a clone.
	Origin *Repo

	// user is who runs the commands, if that is not the test's own user.
	user *syscall.SysProcAttr
}

// Init makes a repository with no remote and no commit. Flags go to git init.
func Init(t T, flags ...string) *Repo {
	t.Helper()
	r := &Repo{T: t, Dir: TempDir(t)}
	r.Git(slices.Concat([]string{"init", "-q"}, flags, []string{"repo"})...)
	return r.At(filepath.Join(r.Dir, "repo"))
}

// New makes a clone whose bare Origin has one commit on main.
func New(t T) *Repo {
	t.Helper()
	return plain.Copy(t)
}

var plain = Template{Make: makePlain}

func makePlain(t T) *Repo {
	r := Init(t)
	r.Origin = Init(t, "--bare")
	r.Commit("first", "README", "hello\n", ".gitignore", ".env\nnode_modules/\nignored/\n")
	r.Git("remote", "add", "origin", r.Origin.Dir)
	r.Git("push", "-q", "-u", "origin", "main")
	r.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
	return r
}

// Clone makes another clone of the same Origin. Flags go to git clone.
func (r *Repo) Clone(flags ...string) *Repo {
	r.T.Helper()
	dir := filepath.Join(TempDir(r.T), "repo")
	r.Git(slices.Concat([]string{"clone", "-q"}, flags, []string{"file://" + r.Origin.Dir, dir})...)
	return r.At(dir)
}

// At returns the same repository, seen from another folder.
func (r *Repo) At(dir string) *Repo {
	moved := *r
	moved.Dir = dir
	return &moved
}

// With returns the same repository, with more "NAME=value" variables.
func (r *Repo) With(env ...string) *Repo {
	changed := *r
	changed.Env = slices.Concat(r.Env, env)
	return &changed
}

// WithGitShim returns the same repository, where a shell script runs before each git. $git is the real one.
func (r *Repo) WithGitShim(script string) *Repo {
	r.T.Helper()
	dir := TempDir(r.T)
	WriteScript(r.T, filepath.Join(dir, "git"), "git="+r.Sh("command -v git")+"\n"+script+"\nexec \"$git\" \"$@\"\n")
	return r.With("PATH=" + dir + string(filepath.ListSeparator) + os.Getenv("PATH"))
}

// Command prepares a command in the folder.
func (r *Repo) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = r.Dir
	cmd.Env = append(os.Environ(), r.Env...)
	cmd.SysProcAttr = r.user
	return cmd
}

func (r *Repo) must(cmd *exec.Cmd) string {
	r.T.Helper()
	result := Run(r.T, cmd)
	if result.Code != 0 {
		r.T.Fatalf("%v in %s: %s", cmd.Args, r.Dir, result)
	}
	return strings.TrimSuffix(result.Stdout, "\n")
}

// Git runs git, which must succeed, and returns its output without the last newline.
func (r *Repo) Git(args ...string) string {
	r.T.Helper()
	return r.must(r.Command("git", args...))
}

// GitWith is Git with input.
func (r *Repo) GitWith(input string, args ...string) string {
	r.T.Helper()
	cmd := r.Command("git", args...)
	cmd.Stdin = strings.NewReader(input)
	return r.must(cmd)
}

// TryGit runs git, which may fail.
func (r *Repo) TryGit(args ...string) Result {
	r.T.Helper()
	return Run(r.T, r.Command("git", args...))
}

// Sh runs a shell script, which must succeed.
func (r *Repo) Sh(script string) string {
	r.T.Helper()
	return r.must(r.Command("sh", "-ec", script))
}

// Shepherd runs the real binary, which must succeed.
func (r *Repo) Shepherd(args ...string) string {
	r.T.Helper()
	return r.must(r.Command(Binary(r.T), args...))
}

// Try runs the real binary, which may fail.
func (r *Repo) Try(args ...string) Result {
	r.T.Helper()
	return Run(r.T, r.Command(Binary(r.T), args...))
}

// Path returns a path in the folder.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// Write writes files, given as pairs of path and content.
func (r *Repo) Write(files ...string) {
	r.T.Helper()
	for pair := range slices.Chunk(files, 2) {
		path := r.Path(pair[0])
		err := errors.Join(
			os.MkdirAll(filepath.Dir(path), 0o777),
			os.WriteFile(path, []byte(pair[1]), 0o644),
			r.ownWritten(path),
		)
		if err != nil {
			r.T.Fatalf("%v", err)
		}
	}
}

// Read returns a file's content, or "" if there is none.
func (r *Repo) Read(name string) string {
	data, _ := os.ReadFile(r.Path(name))
	return string(data)
}

// Commit writes files as Write does, commits everything, and returns the commit's ID.
func (r *Repo) Commit(message string, files ...string) string {
	r.T.Helper()
	r.Write(files...)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Tip returns where a branch is, or "" if there is none.
func (r *Repo) Tip(branch string) string {
	return strings.TrimSpace(r.TryGit("rev-parse", "--quiet", "--verify", "refs/heads/"+branch).Stdout)
}

// Branch makes a pushed branch from main with one commit, and returns to main.
func (r *Repo) Branch(name string, files ...string) string {
	r.T.Helper()
	r.Git("switch", "-q", "-c", name, "main")
	tip := r.Commit("work on "+name, files...)
	r.Git("push", "-q", "-u", "origin", "refs/heads/"+name)
	r.Git("switch", "-q", "main")
	return tip
}

// OnMain commits on main, which must be checked out, and pushes.
func (r *Repo) OnMain(message string, files ...string) string {
	r.T.Helper()
	commit := r.Commit(message, files...)
	r.Git("push", "-q", "origin", "main")
	return commit
}

// Squash does what a forge does to a pushed branch: it squashes it into main,
// which must be checked out, and deletes it on the remote.
func (r *Repo) Squash(branch string) string {
	r.T.Helper()
	r.Git("merge", "-q", "--squash", "refs/heads/"+branch)
	commit := r.Commit("squash " + branch)
	r.Git("push", "-q", "origin", "main", ":refs/heads/"+branch)
	return commit
}

// Snapshot describes every file under dir by its mode and content.
func Snapshot(t T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = fmt.Sprintf("%x", sha256.Sum256(data))
		}
		files[filepath.ToSlash(path[len(dir)+1:])] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return files
}

// Corpus unpacks one of the shared pull-request corpora.
func Corpus(t Skipper, name string) *Repo {
	t.Helper()
	tool := Shared(t, "corpus", "corpus")
	if _, err := exec.LookPath("python3"); err != nil {
		Missing(t, "the corpus tool needs python3")
	}
	r := &Repo{T: t, Dir: TempDir(t)}
	r.must(r.Command(tool, "unpack", name, "repo"))
	return r.At(r.Path("repo"))
}
