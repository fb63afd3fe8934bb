package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Modes of tree and index entries.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeSymlink    = 0o120000
	ModeSubmodule  = 0o160000
)

// IndexEntry is a tracked path.
type IndexEntry struct {
	Path            string
	ID              string
	Mode            uint32
	SkipWorktree    bool
	AssumeUnchanged bool
	Unmerged        bool
}

// IndexEntries lists the index of the worktree in dir.
func (r *Repo) IndexEntries(ctx context.Context, dir string) ([]IndexEntry, error) {
	out, err := r.Git("ls-files", "-z", "-v", "--stage").In(dir).Output(ctx)
	if err != nil {
		return nil, err
	}
	return parseIndexEntries(out)
}

func parseIndexEntries(out []byte) ([]IndexEntry, error) {
	var entries []IndexEntry
	for _, record := range splitNUL(out) {
		meta, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(meta)
		if len(fields) != 4 || path == "" {
			return nil, fmt.Errorf("git ls-files: unexpected record %q", record)
		}
		mode, err := strconv.ParseUint(fields[1], 8, 32)
		if err != nil {
			return nil, fmt.Errorf("git ls-files: unexpected record %q", record)
		}
		tag := fields[0]
		entries = append(entries, IndexEntry{
			Path: path, ID: fields[2], Mode: uint32(mode), Unmerged: fields[3] != "0",
			SkipWorktree: tag == "S" || tag == "s", AssumeUnchanged: tag != strings.ToUpper(tag),
		})
	}
	return entries, nil
}

// PlainIndex reports, without starting git, that a worktree's index has no
// submodule and no entry that hides edits from status. False means "ask git".
func (r *Repo) PlainIndex(adminDir string) bool {
	data, err := os.ReadFile(filepath.Join(adminDir, "index"))
	return err == nil && plainIndex(data, len(r.EmptyTree())/2)
}

// plainIndex follows gitformat-index(5), versions 2 and 3.
func plainIndex(data []byte, idSize int) bool {
	const (
		header                = 12
		statSize              = 40
		modeOffset            = 24
		assumeValidOrExtended = 0xc000
	)
	if len(data) < header || string(data[:7]) != "DIRC\x00\x00\x00" || (data[7] != 2 && data[7] != 3) {
		return false
	}
	rest := data[header:]
	fixed := statSize + idSize + 2 // the part of an entry before its name
	for range binary.BigEndian.Uint32(data[8:]) {
		if len(rest) < fixed || binary.BigEndian.Uint16(rest[fixed-2:])&assumeValidOrExtended != 0 ||
			binary.BigEndian.Uint32(rest[modeOffset:]) == ModeSubmodule {
			return false
		}
		name := bytes.IndexByte(rest[fixed:], 0)
		size := (fixed + name + 8) &^ 7
		if name < 0 || size > len(rest) {
			return false
		}
		rest = rest[size:]
	}
	for len(rest) >= idSize+8 {
		// An extension in lower case, such as a split index, changes what the entries mean.
		size := 8 + int(binary.BigEndian.Uint32(rest[4:]))
		if rest[0] < 'A' || rest[0] > 'Z' || size > len(rest) || size < 8 {
			return false
		}
		rest = rest[size:]
	}
	return len(rest) == idSize
}

// Edited reports whether the file of an index entry differs from it. A file
// that is absent, as in a sparse checkout, holds no edit.
func (r *Repo) Edited(ctx context.Context, dir string, entry IndexEntry) (bool, error) {
	path := filepath.Join(dir, entry.Path)
	info, err := os.Lstat(path)
	if os.IsNotExist(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	hash := r.Git("hash-object", "--", entry.Path)
	switch {
	case entry.Mode == ModeSymlink && info.Mode()&os.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return false, err
		}
		hash = r.Git("hash-object", "--no-filters", "--stdin").Stdin([]byte(target))
	case !info.Mode().IsRegular() || (info.Mode()&0o100 != 0) != (entry.Mode == ModeExecutable):
		return true, nil
	}
	id, err := hash.In(dir).Line(ctx)
	return id != entry.ID, err
}
