package hooks

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// findInFolder looks at the file that git runs for a hook, and at the hook manager that may own it.
func findInFolder(repo *git.Repo, dir, name string) *hook {
	h := &hook{file: filepath.Join(dir, name)}
	if _, renamedByPreCommit := withoutBlock(readScript(h.file + legacySuffix)); renamedByPreCommit {
		if isPreCommits(readScript(h.file)) {
			h.file += legacySuffix
		}
	}
	h.Name = name
	h.Path = h.file
	script := readScript(h.file)
	_, hasBlock := withoutBlock(script)
	if hasBlock && h.inGitFolder(repo) {
		h.outdated = !bytes.Equal(script, withCurrentBlock(script, name))
	} else {
		h.findManager(repo, script)
	}
	info, err := os.Stat(h.file)
	executable := err == nil && info.Mode()&0o100 != 0
	h.Installed = (executable && h.calledBy(script)) || h.calledBy(readScript(h.AddTo))
	return h
}

// inGitFolder reports that the hook's file is this clone's own, and not shared with others.
func (h *hook) inGitFolder(repo *git.Repo) bool {
	return files.Within(files.RealPath(filepath.Dir(h.file)), repo.CommonDir)
}

// readScript reads as much of a file as a script could be. A file that cannot be read is empty.
func readScript(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return data
}

// calledBy reports that a script or a manager's config runs the hook, in a line that is no comment.
func (h *hook) calledBy(script []byte) bool {
	for line := range strings.Lines(string(script)) {
		code, _, _ := strings.Cut(line, "#")
		if strings.Contains(code, "shepherd hook "+h.Name) || strings.Contains(code, "git-shepherd-"+h.Name) {
			return true
		}
	}
	return false
}

// aside returns where the hook's earlier file goes if it cannot be edited.
func (h *hook) aside() string {
	return filepath.Join(filepath.Dir(filepath.Dir(h.file)), asideDir, h.Name)
}

func (h *hook) addToFolder() error {
	h.noteChange(true)
	if info, err := os.Lstat(h.file); err == nil {
		script, readErr := os.ReadFile(h.file)
		if _, hasBlock := withoutBlock(script); hasBlock {
			return files.Write(h.file, withCurrentBlock(script, h.Name), info.Mode().Perm()|0o100)
		}
		edited, isShell := withBlock(script, h.Name)
		if readErr == nil && isShell && info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
			return files.Write(h.file, edited, info.Mode().Perm())
		}
		if err := h.moveAside(); err != nil {
			return err
		}
	}
	if files.Exists(h.aside()) {
		return files.Write(h.file, wrapperScript(h.Name), 0o755)
	}
	return files.Write(h.file, ownScript(h.Name), 0o755)
}

func (h *hook) moveAside() error {
	if files.Exists(h.aside()) {
		return fmt.Errorf("%s is in the way; move it", h.aside())
	}
	if target, _ := os.Readlink(h.file); slices.Contains(names, filepath.Clean(target)) {
		return fmt.Errorf("it is a link to %s; make it a copy", target)
	}
	if err := os.MkdirAll(filepath.Dir(h.aside()), 0o777); err != nil {
		return err
	}
	return os.Rename(h.file, h.aside())
}

func (h *hook) removeFromFolder(ctx context.Context, repo *git.Repo) error {
	info, err := os.Lstat(h.file)
	if err != nil || !info.Mode().IsRegular() || !h.inGitFolder(repo) {
		return files.IgnoreMissing(err)
	}
	script, err := os.ReadFile(h.file)
	if err != nil {
		return err
	}
	rest, hadBlock := withoutBlock(script)
	if !hadBlock {
		return nil
	}
	h.noteChange(false)
	wrapped := string(rest) == ownHeader+callAside(h.Name)
	switch {
	case wrapped && files.Exists(h.aside()):
		err := os.Rename(h.aside(), h.file)
		removeAside(filepath.Dir(h.aside()))
		return err
	// Our script took the place of git-lfs's hook, and a push must go on sending the large files.
	case string(rest) == ownHeader && h.Name == prePush && usesLFS(ctx, repo):
		return files.Write(h.file, []byte(lfsOwnPrePush), info.Mode().Perm())
	case wrapped, string(rest) == ownHeader:
		return os.Remove(h.file)
	}
	return files.Write(h.file, rest, info.Mode().Perm())
}

// usesLFS reports that git-lfs has worked in this clone, and has not been removed from the machine
// since: its hook would then fail every push. If the config cannot be read, it may be in use.
func usesLFS(ctx context.Context, repo *git.Repo) bool {
	config, err := repo.Config(ctx)
	if err != nil {
		return true
	}
	objects, _ := os.ReadDir(filepath.Join(repo.CommonDir, "lfs", "objects"))
	hasWorked := config.Get(lfsMark) != "" || len(objects) > 0
	_, missing := exec.LookPath("git-lfs")
	return hasWorked && (missing == nil || config.Get("filter.lfs.clean") != "")
}

// removeAside removes the links that callAside made, and then the folder, unless the other hook is in it.
func removeAside(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink && !slices.Contains(names, entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.Remove(dir)
}
