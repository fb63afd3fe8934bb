package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// ReplayRequest describes a rebase that is worked out in the object store alone.
type ReplayRequest struct {
	// Dir is the worktree whose attributes choose the merge drivers. Nothing in it changes.
	Dir string
	// Revisions select the commits to replay ("^" excludes).
	Revisions []string
	Onto      string
}

// Replayed is the result of Replay.
type Replayed struct {
	// Tip is "" if there are Conflicts, which are the paths of the first commit that had any.
	Tip       string
	Conflicts []string
	// Rewritten has a line "OLD NEW" for each commit, as git's post-rewrite hook gets it.
	Rewritten []string
}

// Replay makes the commits that `git rebase --reapply-cherry-picks` would, and changes no
// ref, index or file. Like that command, it leaves out merges and commits that become empty.
func (r *Repo) Replay(ctx context.Context, request ReplayRequest) (Replayed, error) {
	listed, err := r.Git("rev-list", "--reverse", "--topo-order", "--no-merges", "--stdin").
		StdinLines(request.Revisions).Line(ctx)
	if err != nil {
		return Replayed{}, err
	}
	// The user's config may differ by worktree and branch, as it does with includeIf.
	sign, err := r.Porcelain("config", "--type=bool", "--default=false", "commit.gpgSign").In(request.Dir).Line(ctx)
	if err != nil {
		return Replayed{}, err
	}
	p := &replayer{repo: r, dir: request.Dir, sign: sign == "true", objects: r.Objects(ctx)}
	defer p.objects.Close()
	p.head, _, err = p.read(request.Onto)
	if err != nil {
		return Replayed{}, err
	}
	var rewritten []string
	for id := range strings.FieldsSeq(listed) {
		before := p.head.ID
		conflicts, err := p.pick(ctx, id)
		if err != nil || len(conflicts) > 0 {
			return Replayed{Conflicts: conflicts}, err
		}
		if p.head.ID != before && p.head.ID != id {
			rewritten = append(rewritten, id+" "+p.head.ID)
		}
	}
	return Replayed{Tip: p.head.ID, Rewritten: rewritten}, nil
}

// replayer puts commits on top of head, one at a time.
type replayer struct {
	repo    *Repo
	dir     string
	sign    bool
	objects *ObjectReader
	head    Commit
}

// read returns a commit, and its text.
func (p *replayer) read(id string) (Commit, string, error) {
	objects, err := p.objects.Contents(id)
	if err != nil {
		return Commit{}, "", err
	}
	commit, ok := ParseCommit(objects[0])
	if !ok {
		return Commit{}, "", fmt.Errorf("cannot read the commit %s", Short(id))
	}
	return commit, string(objects[0].Data), nil
}

func (p *replayer) pick(ctx context.Context, id string) (conflicts []string, err error) {
	commit, text, err := p.read(id)
	if err != nil {
		return nil, err
	}
	parent := Commit{Tree: p.repo.EmptyTree()}
	if len(commit.Parents) > 0 {
		parent, _, err = p.read(commit.Parents[0])
		if err != nil {
			return nil, err
		}
	}
	if parent.ID == p.head.ID {
		p.head = commit
		return nil, nil
	}
	tree, conflicts, err := p.merge(ctx, commit)
	if err != nil || len(conflicts) > 0 {
		return conflicts, err
	}
	becameEmpty := tree == p.head.Tree && commit.Tree != parent.Tree
	if becameEmpty {
		return nil, nil
	}
	copied, err := p.commitLike(ctx, text, tree)
	p.head = Commit{ID: copied, Tree: tree}
	return nil, err
}

// merge applies a commit's change to head's tree.
func (p *replayer) merge(ctx context.Context, commit Commit) (tree string, conflicts []string, err error) {
	// Git 2.39 cannot be told a merge base. A stand-in for head that has the commit's own parent gives it that one.
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "one side of a merge", p.head.Tree}
	for _, parent := range commit.Parents {
		args = append(args, "-p", parent)
	}
	standIn, err := p.repo.Git(args...).Line(ctx)
	if err != nil {
		return "", nil, err
	}
	// This is no Git command, since a partial clone must fetch the files that it merges.
	out, err := p.repo.Porcelain("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z",
		"--allow-unrelated-histories", standIn, commit.ID).Env("GIT_NO_REPLACE_OBJECTS=1").In(p.dir).Output(ctx)
	fields := splitNUL(out)
	switch {
	case len(fields) == 0 || !IsID(fields[0]):
		return "", nil, cmp.Or(err, fmt.Errorf("git merge-tree: unexpected answer %q", out))
	case len(fields) > 1:
		return "", fields[1:], nil
	case err != nil:
		return "", nil, fmt.Errorf("the commit %s does not apply cleanly; rebase it by hand", Short(commit.ID))
	}
	return fields[0], nil, nil
}

// commitLike commits a tree on head, with the author and message of the commit that has the given text.
func (p *replayer) commitLike(ctx context.Context, text, tree string) (string, error) {
	header, message, _ := strings.Cut(text, "\n\n")
	args := []string{"commit-tree", "-p", p.head.ID, tree}
	if p.sign {
		args = append(args, "--gpg-sign")
	}
	cmd := p.repo.Git(args...).In(p.dir).Stdin([]byte(message)).Config("i18n.commitEncoding=UTF-8")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "author":
			name, rest, _ := strings.Cut(value, " <")
			email, date, _ := strings.Cut(rest, "> ")
			cmd.Env("GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email, "GIT_AUTHOR_DATE=@"+date)
		case "encoding":
			cmd.Config("i18n.commitEncoding=" + value)
		}
	}
	return cmd.Line(ctx)
}

// AskPreRebase runs the user's pre-rebase hook in a worktree, which may forbid a rebase.
func (r *Repo) AskPreRebase(ctx context.Context, dir, upstream string) error {
	if err := r.userHook(dir, "pre-rebase", "--", upstream).Run(ctx); err != nil {
		return fmt.Errorf("the pre-rebase hook refused (%w)", err)
	}
	return nil
}

// AnnounceRebase does what git does once a rebase has moved a worktree from one commit to
// another: it copies notes, and runs the user's hooks. As in git, their failures change nothing.
func (r *Repo) AnnounceRebase(ctx context.Context, dir, from string, replayed Replayed) {
	_ = r.userHook(dir, "post-checkout", "--", from, replayed.Tip, "1").Run(ctx)
	if len(replayed.Rewritten) == 0 {
		return
	}
	_ = r.Porcelain("notes", "copy", "--for-rewrite=rebase").In(dir).StdinLines(replayed.Rewritten).Run(ctx)
	// Git 2.39 cannot give a hook any input, and fails here.
	_ = r.userHook(dir, "--to-stdin=/dev/stdin", "post-rewrite", "--", "rebase").StdinLines(replayed.Rewritten).Run(ctx)
}
