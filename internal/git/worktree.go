package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Worktree is one checkout of the repository.
type Worktree struct {
	Path       string // with symlinks resolved
	AdminDir   string // its own git folder
	Head       string // "" on a branch with no commit
	Branch     string // "" when detached
	Main       bool
	Locked     bool
	LockReason string
	// Session is the ID that Mark left in its git folder.
	Session string
	// busyWith has a line for each branch that it is rebasing or bisecting. A string keeps Worktree comparable.
	busyWith string
}

const markFile = "shepherd-session"

// Mark ties the linked worktree with that git folder to a session.
func Mark(adminDir, id string) error {
	return files.Write(filepath.Join(adminDir, markFile), []byte(id+"\n"), 0o644)
}

// MarkIn returns the session that Mark tied a git folder to, or "".
func MarkIn(adminDir string) string { return readLine(adminDir, markFile) }

// Worktrees lists the checkouts. A bare repository has no main one.
func (r *Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.Git("worktree", "list", "--porcelain", "-z").Output(ctx)
	// Git dies if it meets an entry that another git is still writing.
	for try := 0; try < 20 && errors.Is(err, errWorktreeHalfMade); try++ {
		time.Sleep(10 * time.Millisecond)
		out, err = r.Git("worktree", "list", "--porcelain", "-z").Output(ctx)
	}
	if err != nil {
		return nil, err
	}
	worktrees, err := parseWorktrees(out)
	admins := r.adminDirs()
	for i := range worktrees {
		w := &worktrees[i]
		if w.Main {
			w.Path = r.Root
			w.AdminDir = r.CommonDir
		} else {
			w.Path = files.RealPath(w.Path)
			w.AdminDir = admins[w.Path]
		}
		if !w.Main && w.AdminDir != "" {
			w.Session = MarkIn(w.AdminDir)
		}
		w.busyWith = busyWith(w.AdminDir)
	}
	return worktrees, err
}

func parseWorktrees(out []byte) ([]Worktree, error) {
	var worktrees []Worktree
	var current Worktree
	first := true
	bare := false
	for _, line := range splitNUL(out) {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "worktree":
			current = Worktree{Path: value, Main: first}
			bare = false
		case "HEAD":
			if IsID(value) {
				current.Head = value
			}
		case "branch":
			current.Branch = strings.TrimPrefix(value, Heads)
		case "locked":
			current.Locked = true
			current.LockReason = value
		case "bare":
			bare = true
		case "":
			if current.Path != "" && !bare {
				worktrees = append(worktrees, current)
			}
			current = Worktree{}
			first = false
		}
	}
	if first || current.Path != "" {
		return nil, fmt.Errorf("git worktree: unexpected listing %q", out)
	}
	return worktrees, nil
}

// adminDirs maps the path of each linked worktree to its git folder.
func (r *Repo) adminDirs() map[string]string {
	admins := map[string]string{}
	root := filepath.Join(r.CommonDir, "worktrees")
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		admin := filepath.Join(root, entry.Name())
		if link := readLine(admin, "gitdir"); link != "" {
			admins[files.RealPath(filepath.Dir(resolveFrom(admin, link)))] = admin
		}
	}
	return admins
}

func resolveFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// LinkedGitDir returns the git folder that dir's .git file names, or "".
func LinkedGitDir(dir string) string {
	link, ok := strings.CutPrefix(readLine(dir, ".git"), "gitdir: ")
	if !ok {
		return ""
	}
	return files.RealPath(resolveFrom(dir, link))
}

// HeadRef names a linked worktree's HEAD from any other worktree.
func (w Worktree) HeadRef() string { return "worktrees/" + filepath.Base(w.AdminDir) + "/HEAD" }

// MoveJournal returns the file that exists while an update moves the worktree, and after one was killed.
func (w Worktree) MoveJournal() string { return filepath.Join(w.AdminDir, "shepherd-move.json") }

// operationSigns are the files that git leaves in a worktree's git folder while an operation is unfinished.
var operationSigns = []struct{ file, operation string }{
	{file: "rebase-merge", operation: "rebase"},
	{file: "rebase-apply/applying", operation: "am"},
	{file: "rebase-apply", operation: "rebase"},
	{file: "MERGE_HEAD", operation: "merge"},
	{file: "CHERRY_PICK_HEAD", operation: "cherry-pick"},
	{file: "REVERT_HEAD", operation: "revert"},
	{file: "sequencer", operation: "cherry-pick"},
	{file: "BISECT_LOG", operation: "bisect"},
}

// Operation names the unfinished operation in the worktree, or is "".
func (r *Repo) Operation(ctx context.Context, w Worktree) string {
	for _, sign := range operationSigns {
		if files.Exists(filepath.Join(w.AdminDir, sign.file)) {
			return sign.operation
		}
	}
	// With reftable these two are no files.
	if files.Exists(filepath.Join(w.AdminDir, "reftable")) {
		for ref, operation := range map[string]string{"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"} {
			if !SaidNo(r.Git("rev-parse", "--quiet", "--verify", ref).at(w.AdminDir).Run(ctx)) {
				return operation
			}
		}
	}
	return ""
}

// Branches lists the branches that the worktree has checked out, or is rebasing or bisecting.
func (w Worktree) Branches() []string {
	branches := strings.Split(w.Branch+w.busyWith, "\n")
	return slices.DeleteFunc(branches, func(branch string) bool { return branch == "" || IsID(branch) })
}

// CheckedOutIn returns the path of a worktree that has branch among its Branches, or "".
func (r *Repo) CheckedOutIn(ctx context.Context, branch string) (string, error) {
	worktrees, err := r.Worktrees(ctx)
	for _, w := range worktrees {
		if slices.Contains(w.Branches(), branch) {
			return w.Path, err
		}
	}
	return "", err
}

func busyWith(adminDir string) string {
	branches := "\n" + readLine(adminDir, "BISECT_START")
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "rebase-merge/update-refs"} {
		for line := range strings.SplitSeq(readLine(adminDir, file), "\n") {
			//safety:false a rebased branch is held
			if branch, ok := strings.CutPrefix(line, Heads); ok {
				branches += "\n" + branch
			}
		}
	}
	return branches
}

// Unmoved reports that a worktree's HEAD and lock are still as w has them.
func (r *Repo) Unmoved(ctx context.Context, w Worktree) (bool, error) {
	head, err := r.Git("rev-parse", "--quiet", "--verify", "HEAD").at(w.AdminDir).Line(ctx)
	if SaidNo(err) {
		err = nil
	}
	return head == w.Head && files.Exists(filepath.Join(w.AdminDir, "locked")) == w.Locked, err
}
