package herdr

import (
	"context"
	"time"
)

// checkoutTime is allowed for writing or deleting a large checkout.
const checkoutTime = 2 * time.Minute

// Worktree is a checkout as herdr lists it.
type Worktree struct {
	Path            string `json:"path"`
	Branch          string `json:"branch,omitempty"`
	Bare            bool   `json:"is_bare"`
	Detached        bool   `json:"is_detached"`
	Prunable        bool   `json:"is_prunable"`
	Linked          bool   `json:"is_linked_worktree"`
	OpenWorkspaceID string `json:"open_workspace_id,omitempty"`
	// Label is the repository's name.
	Label string `json:"label"`
}

// Checkout ties a workspace to a worktree.
type Checkout struct {
	RepoKey  string `json:"repo_key"`
	RepoName string `json:"repo_name"`
	RepoRoot string `json:"repo_root"`
	Path     string `json:"checkout_path"`
	Linked   bool   `json:"is_linked_worktree"`
}

// Scope picks a repository, by a workspace or by a folder but not both. The
// zero value means that of the workspace in focus.
type Scope struct {
	WorkspaceID string
	Dir         string
}

// WorktreeOptions describes a worktree to create or open.
type WorktreeOptions struct {
	// Scope is the main checkout.
	Scope
	Branch string
	// Base is where a new branch starts. It is ignored if the branch exists.
	Base  string
	Path  string
	Label string
	Focus bool
}

// Worktrees lists a repository's worktrees.
func (c *Client) Worktrees(ctx context.Context, scope Scope) ([]Worktree, error) {
	return field[[]Worktree](ctx, c, worktreeCommand("list", scope), "worktree_list", "worktrees")
}

// CreateWorktree makes a worktree, and opens a workspace on it.
func (c *Client) CreateWorktree(ctx context.Context, opts WorktreeOptions) (Created, error) {
	cmd := opts.command("create").option("--base", opts.Base)
	cmd.wait = checkoutTime
	return result[Created](ctx, c, cmd, "worktree_created")
}

// OpenWorktree opens a workspace on the worktree with opts.Path or opts.Branch.
func (c *Client) OpenWorktree(ctx context.Context, opts WorktreeOptions) (Created, error) {
	cmd := opts.command("open")
	if (opts.Path == "") == (opts.Branch == "") {
		cmd.refuse("give either a path or a branch")
	}
	return result[Created](ctx, c, cmd, "worktree_opened")
}

// RemoveWorktree deletes a workspace's worktree, ignored files included, closes
// the workspace, and returns the path. It keeps the branch, and looks at no
// agent's status. With force, changes are deleted too.
func (c *Client) RemoveWorktree(ctx context.Context, workspaceID string, force bool) (string, error) {
	cmd := newCommand("worktree", "remove").add("--workspace").id("workspace", workspaceID)
	if force {
		cmd.add("--force")
	}
	cmd.wait = checkoutTime
	return field[string](ctx, c, cmd, "worktree_removed", "path")
}

func (o WorktreeOptions) command(action string) *command {
	return worktreeCommand(action, o.Scope).option("--branch", o.Branch).option("--path", o.Path).
		labelOption("--label", o.Label).focus(o.Focus)
}

func worktreeCommand(action string, scope Scope) *command {
	cmd := newCommand("worktree", action)
	if scope.WorkspaceID != "" && scope.Dir != "" {
		cmd.refuse("give a workspace or a folder, not both")
	}
	return cmd.idOption("--workspace", "workspace", scope.WorkspaceID).option("--cwd", scope.Dir)
}
