package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/app"
)

type worktreeArgs struct {
	workspaceArgs
	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty" jsonschema:"where a new branch starts"`
	Path   string `json:"path,omitempty"`
	Force  bool   `json:"force,omitempty"`
}

func worktreeTool() tool[worktreeArgs] {
	return herdrTool(tool[worktreeArgs]{
		name: "herdr_worktree", title: "Manage worktrees in herdr",
		description: "Manage git worktrees as herdr workspaces. " +
			"workspaceId or cwd picks the repository, by its main checkout; " +
			"with neither it is the focused workspace's. " +
			"For a worktree that is cleaned up safely, use shepherd_session.",
	}, []herdrAction[worktreeArgs]{
		{name: "list", help: "the repository's worktrees", run: listWorktrees},
		{
			name: "create",
			help: "make a worktree and open a workspace on it; takes branch, base, path, label and focus",
			run:  createWorktree,
		},
		{
			name: "open",
			help: "open a workspace on the worktree with this path or branch; takes label and focus",
			run:  openWorktree,
		},
		{
			name: "remove",
			args: "workspaceId",
			help: "delete that workspace's worktree; force deletes changes and ignored files too, with no undo. " +
				"A shepherd session's worktree goes only if shepherd_reap would take it, whatever force says",
			run: removeWorktree,
		},
	})
}

func (in worktreeArgs) options() herdr.WorktreeOptions {
	return herdr.WorktreeOptions{
		Scope:  herdr.Scope{WorkspaceID: in.WorkspaceID, Dir: in.Dir},
		Branch: in.Branch, Base: in.Base, Path: in.Path, Label: in.Label, Focus: in.Focus,
	}
}

func listWorktrees(ctx context.Context, c *herdr.Client, in worktreeArgs) (reply, error) {
	all, err := c.Worktrees(ctx, in.options().Scope)
	return reply{
		Worktrees: views(all, viewWorktree),
		Hint:      `herdr_worktree{action:"open"} with a "path" opens a workspace on one`,
	}, err
}

func createWorktree(ctx context.Context, c *herdr.Client, in worktreeArgs) (reply, error) {
	made, err := c.CreateWorktree(ctx, in.options())
	return created(made), err
}

func openWorktree(ctx context.Context, c *herdr.Client, in worktreeArgs) (reply, error) {
	if in.Path == "" && in.Branch == "" {
		return reply{}, invalidf(`herdr_worktree{action:"open"} requires "path" or "branch"`)
	}
	opened, err := c.OpenWorktree(ctx, in.options())
	return created(opened), err
}

func removeWorktree(ctx context.Context, c *herdr.Client, in worktreeArgs) (reply, error) {
	request := app.RemoveWorktreeRequest{Herdr: c, WorkspaceID: in.WorkspaceID, Force: in.Force}
	removed, err := app.RemoveWorktree(ctx, request)
	if err != nil {
		return reply{}, err
	}
	if removed.Reap == nil {
		return reply{Path: removed.Path, Hint: "its branch is kept; shepherd_reap removes that once it has landed"}, nil
	}
	return reply{
		document: removed.Reap,
		partial:  len(removed.Reap.Failed) > 0,
		Path:     removed.Path,
		Notes:    removed.Notes,
		Hint:     reapHint(removed.Reap),
	}, nil
}
