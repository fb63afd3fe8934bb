package git

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// checkoutNote is the file that says where the main checkout of a separate git folder is.
const checkoutNote = "main-checkout"

// checkoutElsewhere finds the main checkout of a git folder that does not lie inside it, as
// in a submodule or after --separate-git-dir. It returns CommonDir if there is none.
func (r *Repo) checkoutElsewhere(ctx context.Context) string {
	ask := &Cmd{
		dir:    r.CommonDir,
		env:    cleanEnv(),
		global: []string{"--git-dir=" + r.CommonDir},
		args:   []string{"config", "core.worktree"},
	}
	configured, _ := ask.Line(ctx)
	for _, path := range []string{configured, readLine(r.StateDir(checkoutNote))} {
		checkout := files.RealPath(resolveFrom(r.CommonDir, path))
		if path != "" && LinkedGitDir(checkout) == r.CommonDir {
			return checkout
		}
	}
	return r.CommonDir
}

// noteCheckout writes down where the main checkout of a separate git folder is.
// Git does not, so a linked worktree could not find it otherwise.
func (r *Repo) noteCheckout() error {
	if LinkedGitDir(r.Root) != r.CommonDir || readLine(r.StateDir(checkoutNote)) == r.Root {
		return nil
	}
	return files.Write(r.StateDir(checkoutNote), []byte(r.Root+"\n"), 0o644)
}

// HomeCheckout returns the checkout that new worktrees take after: the main one or, in a bare
// repository, the worktree of the branch that HEAD names. It returns "" if there is none.
func (r *Repo) HomeCheckout(ctx context.Context, config *Config) (string, error) {
	if branch := r.BareHead(ctx, config); branch != "" {
		return r.CheckedOutIn(ctx, branch)
	}
	if r.Root == r.CommonDir {
		return "", nil
	}
	return r.Root, nil
}

// CheckoutAround returns the top of the innermost checkout that holds dir, or "".
func CheckoutAround(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if files.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// shareGitCryptKeys lets git-crypt decrypt in a linked worktree, where it looks for its keys in
// the worktree's own git folder. A link leaves no copy of them behind after `git-crypt lock`.
func (r *Repo) shareGitCryptKeys(dir string) error {
	const keys = "git-crypt"
	link := filepath.Join(LinkedGitDir(dir), keys)
	if !files.Exists(filepath.Join(r.CommonDir, keys)) || files.Exists(link) {
		return nil
	}
	return os.Symlink(filepath.Join("..", "..", keys), link)
}
