package git

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// maxPointerSize is the most that a Git LFS pointer may have, by its specification.
const maxPointerSize = 1024

// LFSPointer is what git stores in place of a file that Git LFS keeps.
type LFSPointer struct {
	// OID is the SHA-256 of the file.
	OID  string
	Size int64
}

// PathIn returns the object's place in a folder that is laid out as Git LFS's own.
func (p LFSPointer) PathIn(store string) string {
	return filepath.Join(store, p.OID[:2], p.OID[2:4], p.OID)
}

// LFSStore returns the folder of this clone's LFS objects. It need not exist.
func (r *Repo) LFSStore(config *Config) string {
	return filepath.Join(resolveFrom(r.CommonDir, cmp.Or(config.Get("lfs.storage"), "lfs")), "objects")
}

var pointerText = regexp.MustCompile(`\Aversion https://\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\nsize (\d{1,18})\n`)

// LFSPointers returns, by ID, those of the objects that are LFS pointers.
func (r *Repo) LFSPointers(ctx context.Context, ids []string) (map[string]LFSPointer, error) {
	objects := r.Objects(ctx)
	defer objects.Close()
	blobs, err := objects.Read(maxPointerSize, ids...)
	pointers := map[string]LFSPointer{}
	for _, blob := range blobs {
		if match := pointerText.FindSubmatch(blob.Data); match != nil {
			size, _ := strconv.ParseInt(string(match[2]), 10, 64) // the pattern admits only numbers that fit
			pointers[blob.ID] = LFSPointer{OID: string(match[1]), Size: size}
		}
	}
	return pointers, err
}

// BlobsBeyond lists the blobs of the commits that tips reach and others do not. It leaves out missing ones.
func (r *Repo) BlobsBeyond(ctx context.Context, tips, others []string) ([]string, error) {
	revisions := append([]string(nil), tips...)
	for _, other := range others {
		revisions = append(revisions, "^"+other)
	}
	if len(tips) == 0 {
		return nil, nil
	}
	out, err := r.Git("rev-list", "--objects", "--no-object-names", "--missing=allow-any",
		"--filter=object:type=blob", "--filter-provided-objects", "--stdin").StdinLines(revisions).Line(ctx)
	return strings.Fields(out), err
}
