//go:build unix

package standin

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type repoInfo struct {
	Key  string `json:"repo_key"`
	Name string `json:"repo_name"`
	Root string `json:"repo_root"`
}

type checkoutInfo struct {
	repoInfo
	Path   string `json:"checkout_path"`
	Linked bool   `json:"is_linked_worktree"`
}

type sourceInfo struct {
	repoInfo
	Path string `json:"source_checkout_path"`
}

type worktreeInfo struct {
	Path     string `json:"path"`
	Branch   string `json:"branch,omitempty"`
	Bare     bool   `json:"is_bare"`
	Detached bool   `json:"is_detached"`
	Prunable bool   `json:"is_prunable"`
	Linked   bool   `json:"is_linked_worktree"`
	OpenIn   string `json:"open_workspace_id,omitempty"`
	Label    string `json:"label"`
}

func git(dir string, args ...string) (string, error) {
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// onRepo finds the repository of a command's scope before it runs.
func onRepo(run func(*server, sourceInfo, request) any) func(*server, request) any {
	return func(s *server, r request) any {
		dir := r.flag("--cwd")
		if dir == "" {
			w := s.workspace(r.flag("--workspace"))
			if w == nil {
				return notFound("workspace", r.flag("--workspace"))
			}
			dir = w.active.focused.dir
		}
		out, err := git(dir, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-toplevel")
		if err != nil {
			return fail("not_git_worktree", "%s is not in a git worktree", dir)
		}
		common, top, _ := strings.Cut(out, "\n")
		root := filepath.Dir(common)
		repo := repoInfo{Key: common, Name: filepath.Base(root), Root: root}
		return run(s, sourceInfo{repoInfo: repo, Path: top}, r)
	}
}

func (s *server) worktrees(repo repoInfo) []*worktreeInfo {
	out, _ := git(repo.Root, "worktree", "list", "--porcelain")
	var trees []*worktreeInfo
	for i, entry := range strings.Split(out, "\n\n") {
		fields := map[string]string{}
		for line := range strings.Lines(entry) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
			fields[name] = value
		}
		tree := &worktreeInfo{
			Path: fields["worktree"], Branch: strings.TrimPrefix(fields["branch"], "refs/heads/"),
			Detached: fields["branch"] == "", Prunable: fields["prunable"] != "", Linked: i > 0, Label: repo.Name,
		}
		if w := s.workspaceOn(tree.Path); w != nil {
			tree.OpenIn = w.id
		}
		trees = append(trees, tree)
	}
	return trees
}

func (s *server) workspaceOn(path string) *workspace {
	return first(s.workspaces, func(w *workspace) bool { return w.tabs[0].panes[0].dir == path })
}

func (s *server) worktreeList(source sourceInfo, _ request) any {
	return result{Type: "worktree_list", Source: &source, Worktrees: s.worktrees(source.repoInfo)}
}

func (s *server) worktreeCreate(source sourceInfo, r request) any {
	if source.Path != source.Root {
		return linkedSource()
	}
	branch := cmp.Or(r.flag("--branch"), fmt.Sprintf("worktree/calm-field-%04x", s.created))
	path := cmp.Or(r.flag("--path"),
		filepath.Join(os.Getenv("HOME"), ".herdr", "worktrees", source.Name, strings.ReplaceAll(branch, "/", "-")))
	args := []string{"worktree", "add", "-b", branch, path, cmp.Or(r.flag("--base"), "HEAD")}
	if _, err := git(source.Root, "show-ref", "--verify", "refs/heads/"+branch); err == nil {
		args = []string{"worktree", "add", path, branch}
	}
	if _, err := git(source.Root, args...); err != nil {
		return fail("worktree_create_failed", "%v", err)
	}
	return s.openWorktree(source.repoInfo, "", branch, r, result{Type: "worktree_created"})
}

func (s *server) worktreeOpen(source sourceInfo, r request) any {
	if source.Path != source.Root {
		return linkedSource()
	}
	return s.openWorktree(
		source.repoInfo,
		r.flag("--path"),
		r.flag("--branch"),
		r,
		result{Type: "worktree_opened", AlreadyOpen: new(bool)},
	)
}

func linkedSource() *apiError { return fail("linked_worktree_source", "start from the main checkout") }

// openWorktree opens workspaces on a worktree and on its main checkout, as one group.
func (s *server) openWorktree(repo repoInfo, path, branch string, r request, answer result) any {
	tree := first(
		s.worktrees(repo),
		func(t *worktreeInfo) bool { return t.Path == path || (branch != "" && t.Branch == branch) },
	)
	if tree == nil {
		return fail("worktree_not_found", "no such worktree")
	}
	if answer.AlreadyOpen != nil {
		*answer.AlreadyOpen = tree.OpenIn != ""
	}
	for _, dir := range []string{repo.Root, tree.Path} {
		if s.workspaceOn(dir) == nil {
			if _, err := s.open(
				s.addWorkspace(cmp.Or(r.flag("--label"), filepath.Base(dir))).addTab(""),
				dir,
				r,
			); err != nil {
				return fail("worktree_open_failed", "%v", err)
			}
		}
		s.workspaceOn(dir).checkout = &checkoutInfo{repoInfo: repo, Path: dir, Linked: dir != repo.Root}
	}
	opened := s.opened(answer.Type, s.workspaceOn(tree.Path).tabs[0].panes[0])
	tree.OpenIn = opened.Workspace.ID
	opened.Worktree = tree
	opened.AlreadyOpen = answer.AlreadyOpen
	return opened
}

func (s *server) worktreeRemove(w *workspace, r request) any {
	if w.checkout == nil || !w.checkout.Linked {
		return fail("not_linked_worktree", "workspace %s is not on a linked worktree", w.id)
	}
	force := r.has("--force")
	args := []string{"worktree", "remove", w.checkout.Path}
	if force {
		s.close(w.panes()...)
		args = append(args, "--force")
	}
	if _, err := git(w.checkout.Root, args...); err != nil {
		return fail("dirty_worktree_requires_force", "%v", err)
	}
	s.close(w.panes()...)
	return result{Type: "worktree_removed", WorkspaceID: w.id, Path: w.checkout.Path, Forced: &force}
}
