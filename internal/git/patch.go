package git

import (
	"bytes"
	"context"
	"fmt"
)

// Patch returns the diff of paths between two commits, for a person to read. It
// is cut at limit bytes, and reports whether it was.
func (r *Repo) Patch(
	ctx context.Context, from, to string, paths []string, limit int,
) (patch []byte, cut bool, err error) {
	// Git loads an added file whole, even to say that it is binary.
	const maxFileSize = 16 << 20
	var names, small []string
	for _, path := range paths {
		names = append(names, from+":"+path, to+":"+path)
	}
	objects := r.Objects(ctx)
	defer objects.Close()
	found, err := objects.Info(names...)
	if err != nil {
		return nil, false, err
	}
	for i, path := range paths {
		if max(found[2*i].Size, found[2*i+1].Size) > maxFileSize {
			patch = fmt.Appendf(patch, "%s differs, and is too large to show\n", path)
		} else {
			small = append(small, path)
		}
	}
	if len(small) == 0 {
		return patch, false, nil
	}
	args := []string{
		"diff-tree", "-r", "-p", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color",
		"--ignore-submodules=none", from, to, "--",
	}
	diff := r.Git(append(args, small...)...).Config("core.quotePath=false").Env("GIT_LITERAL_PATHSPECS=1")
	text, cut, err := diff.outputUpTo(ctx, limit)
	if cut {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	return append(patch, text...), cut, err
}
