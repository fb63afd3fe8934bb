package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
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

// IndexSummary is what a worktree's index shows without starting git. The zero value means "ask git".
type IndexSummary struct {
	// Plain reports that there is no submodule, and no entry that hides edits from status.
	Plain bool
	// racy counts the files that were written in the same second as the index, or
	// later. Their times prove nothing, so every status reads them in full.
	racy    int
	written time.Time
	data    []byte
}

// SummarizeIndex reads the index in a worktree's git folder.
func (r *Repo) SummarizeIndex(adminDir string) IndexSummary {
	file, err := os.Open(filepath.Join(adminDir, "index"))
	if err != nil {
		return IndexSummary{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return IndexSummary{}
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return IndexSummary{}
	}
	return summarizeIndex(data, len(r.EmptyTree())/2, info.ModTime())
}

// summarizeIndex follows gitformat-index(5), versions 2 and 3.
func summarizeIndex(data []byte, idSize int, written time.Time) IndexSummary {
	const (
		header                = 12
		statSize              = 40
		mtimeOffset           = 8
		modeOffset            = 24
		assumeValidOrExtended = 0xc000
	)
	if len(data) < header || string(data[:7]) != "DIRC\x00\x00\x00" || (data[7] != 2 && data[7] != 3) {
		return IndexSummary{}
	}
	summary := IndexSummary{Plain: true, written: written, data: data}
	rest := data[header:]
	fixed := statSize + idSize + 2 // the part of an entry before its name
	for range binary.BigEndian.Uint32(data[8:]) {
		if len(rest) < fixed || binary.BigEndian.Uint16(rest[fixed-2:])&assumeValidOrExtended != 0 {
			return IndexSummary{}
		}
		if binary.BigEndian.Uint32(rest[modeOffset:]) == ModeSubmodule {
			summary.Plain = false
		}
		if int64(binary.BigEndian.Uint32(rest[mtimeOffset:])) >= written.Unix() {
			summary.racy++
		}
		name := bytes.IndexByte(rest[fixed:], 0)
		size := (fixed + name + 8) &^ 7
		if name < 0 || size > len(rest) {
			return IndexSummary{}
		}
		rest = rest[size:]
	}
	for len(rest) >= idSize+8 {
		// An extension in lower case, such as a split index, changes what the entries mean.
		size := 8 + int(binary.BigEndian.Uint32(rest[4:]))
		if rest[0] < 'A' || rest[0] > 'Z' || size > len(rest) || size < 8 {
			return IndexSummary{}
		}
		rest = rest[size:]
	}
	if len(rest) != idSize {
		return IndexSummary{}
	}
	return summary
}
