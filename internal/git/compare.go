package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// IsExactly reports that the file at path has an index entry's type, mode and
// bytes. Unlike git status, it trusts no time, and applies no filter or setting.
func (r *Repo) IsExactly(path string, entry IndexEntry) (bool, error) {
	info, err := os.Lstat(path)
	if err != nil || ModeOf(info) != entry.Mode {
		return false, err
	}
	sum := r.newHash()
	if entry.Mode == ModeSymlink {
		target, err := os.Readlink(path)
		if err != nil {
			return false, err
		}
		fmt.Fprintf(sum, "blob %d\x00%s", len(target), target)
	} else {
		fmt.Fprintf(sum, "blob %d\x00", info.Size())
		if err := copyFileTo(sum, path); err != nil {
			return false, err
		}
	}
	return hex.EncodeToString(sum.Sum(nil)) == entry.ID, nil
}

// newHash returns the hash that the repository names its objects by.
func (r *Repo) newHash() hash.Hash {
	if r.SHA256 {
		return sha256.New()
	}
	return sha1.New()
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

func copyFileTo(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader := readers.Get().(*bufio.Reader)
	defer readers.Put(reader)
	// The wrapper hides the file's own WriteTo, which would allocate a buffer for each file.
	reader.Reset(struct{ io.Reader }{file})
	_, err = reader.WriteTo(w)
	return err
}

// ModeOf returns the mode that git would record for a file, or 0 if it would record none.
func ModeOf(info fs.FileInfo) uint32 {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return ModeSymlink
	case !info.Mode().IsRegular():
		return 0
	case info.Mode()&0o100 != 0:
		return ModeExecutable
	}
	return ModeFile
}

// Edited returns the paths of those entries whose files in dir differ from them,
// as git sees it. A file that is absent, as in a sparse checkout, holds no edit.
func (r *Repo) Edited(ctx context.Context, dir string, entries []IndexEntry) ([]string, error) {
	var edited []string
	var maybeConverted []IndexEntry
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Path)
		info, err := os.Lstat(path)
		if os.IsNotExist(err) {
			continue
		}
		exact := false
		if err == nil {
			exact, err = r.IsExactly(path, entry)
		}
		switch {
		case err != nil:
			return nil, err
		case exact:
			continue
		case info.Mode().IsRegular() && ModeOf(info) == entry.Mode:
			maybeConverted = append(maybeConverted, entry)
		default:
			edited = append(edited, entry.Path)
		}
	}
	differing, err := r.differAfterFilters(ctx, dir, maybeConverted)
	return append(edited, differing...), err
}

// differAfterFilters has git hash the files as it would add them.
func (r *Repo) differAfterFilters(ctx context.Context, dir string, entries []IndexEntry) ([]string, error) {
	const pathsEachCall = 500
	var differing []string
	for batch := range slices.Chunk(entries, pathsEachCall) {
		args := []string{"hash-object", "--"}
		for _, entry := range batch {
			args = append(args, entry.Path)
		}
		out, err := r.Git(args...).In(dir).Line(ctx)
		if err != nil {
			return nil, err
		}
		ids := strings.Fields(out)
		for i, entry := range batch {
			if i >= len(ids) || ids[i] != entry.ID {
				differing = append(differing, entry.Path)
			}
		}
	}
	return differing, nil
}
