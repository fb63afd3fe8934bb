package session

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// BranchName returns a free name for a session's branch, by shepherd.branchFormat or else shepherd.prefix.
// Refs must hold the branches and the remote-tracking branches.
func BranchName(config *git.Config, refs git.Refs, id, name string) (string, error) {
	prefix, err := settings.Prefix.Read(config)
	if err != nil {
		return "", err
	}
	format, err := settings.BranchFormat.Read(config)
	if err != nil {
		return "", err
	}
	branch := prefix + folderName(id, name)
	setting := settings.Prefix.Key
	if format != "" {
		branch = freeBranch(config, refs, formatBranch(config, format, id, name))
		setting = settings.BranchFormat.Key
	}
	if blocking := branchInTheWay(refs, branch); blocking != "" {
		return "", fmt.Errorf("the branch %s is in the way of names that start with %[1]s/; rename it, or set %s",
			blocking, setting)
	}
	return branch, nil
}

func formatBranch(config *git.Config, format, id, name string) string {
	if name == "" && !strings.Contains(format, "{id}") {
		name = id
	}
	if name == "" {
		format = strings.NewReplacer("-{name}", "", "/{name}", "", "{name}-", "", "{name}/", "").Replace(format)
	}
	mailbox, _, _ := strings.Cut(config.Get("user.email"), "@")
	return strings.NewReplacer(
		"{id}", id,
		"{name}", name,
		"{user}", git.Slug(cmp.Or(mailbox, os.Getenv("USER"), "user")),
		"{date}", time.Now().Format(time.DateOnly),
	).Replace(format)
}

// freeBranch adds a number to a name that this clone or a remote has, so that a push meets nobody's work.
func freeBranch(config *git.Config, refs git.Refs, wanted string) string {
	taken := func(branch string) bool {
		isFolder := len(refs.Under(git.Heads+branch+"/")) > 0
		return isFolder || refs.Get(git.Heads+branch).ID != "" || len(onRemotes(config, refs, branch)) > 0
	}
	branch := wanted
	for n := 2; taken(branch); n++ {
		branch = fmt.Sprintf("%s-%d", wanted, n)
	}
	return branch
}

// onRemotes returns the remote-tracking branches that have a branch's name.
func onRemotes(config *git.Config, refs git.Refs, branch string) []git.Ref {
	var found []git.Ref
	for _, remote := range config.Remotes() {
		if ref := refs.Get(git.Remotes + remote + "/" + branch); ref.ID != "" {
			found = append(found, ref)
		}
	}
	return found
}

// branchInTheWay returns a branch, such as "shepherd", beside which git cannot have "shepherd/bk79".
func branchInTheWay(refs git.Refs, branch string) string {
	for dir := path.Dir(branch); dir != "."; dir = path.Dir(dir) {
		if refs.Get(git.Heads+dir).ID != "" {
			return dir
		}
	}
	return ""
}
