package git

import (
	"context"
	"slices"
	"strings"
)

// FilteredFiles lists the files of the worktree in dir that git sees only through
// a clean filter, which may leave content out. Git LFS leaves none out.
func (r *Repo) FilteredFiles(ctx context.Context, dir string) ([]string, error) {
	keys, err := r.Git("config", "-z", "--name-only", "--get-regexp", `^filter\..+\.(clean|process)$`).
		In(dir).Output(ctx)
	if err != nil && !SaidNo(err) {
		return nil, err
	}
	lossy := map[string]bool{}
	for _, key := range splitNUL(keys) {
		if name := key[len("filter."):strings.LastIndexByte(key, '.')]; name != "lfs" {
			lossy[name] = true
		}
	}
	if len(lossy) == 0 {
		return nil, nil
	}
	// A pathspec could select by filter, but refuses names such as nb.strip.
	tracked, err := r.Git("ls-files", "-z").In(dir).Output(ctx)
	if err != nil {
		return nil, err
	}
	out, err := r.Git("check-attr", "-z", "--stdin", "filter").In(dir).Stdin(tracked).Output(ctx)
	if err != nil {
		return nil, err
	}
	var filtered []string
	for answer := range slices.Chunk(splitNUL(out), 3) { // a path, "filter", and its value
		if lossy[answer[len(answer)-1]] {
			filtered = append(filtered, answer[0])
		}
	}
	return filtered, nil
}

// CheckedOutForm returns a blob as a checkout in dir would write it at path.
func (r *Repo) CheckedOutForm(ctx context.Context, dir, path, blob string) ([]byte, error) {
	return r.Porcelain("cat-file", "--filters", "--path="+path, blob).In(dir).Output(ctx)
}
