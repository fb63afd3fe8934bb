package sweep

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/charlievieth/fastwalk"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// asidePrefix starts the name of a worktree's folder while it waits for its refs to go.
const asidePrefix = ".reaping-"

func asidePath(sub *subject, run string) string {
	return filepath.Join(filepath.Dir(sub.Worktree), asidePrefix+run+"-"+sub.Session.ID)
}

// takeApart moves a worktree aside, and what must be saved into its bin. It deletes
// nothing. Before is the worktree's fingerprint from before it was last checked.
func (s *Sweeper) takeApart(sub *subject, run string, before uint64) error {
	b := s.bin(run, sub.Session.ID)
	aside := asidePath(sub, run)
	m := manifest{
		Path:    rawText(sub.tree.Path),
		Aside:   rawText(aside),
		Admin:   rawText(filepath.Base(sub.tree.AdminDir)),
		Root:    rawText(s.repo.Root),
		Missing: sub.contents.missing,
	}
	for _, name := range sub.contents.absent {
		m.Deleted = append(m.Deleted, rawText(name))
	}
	if err := b.noteCopies(&m, sub.contents.copies); err != nil {
		return err
	}
	if err := manifestFormat.Write(b.manifest(), m); err != nil {
		return err
	}
	if !m.Missing {
		if err := os.Rename(sub.tree.Path, aside); err != nil {
			return err
		}
	}

	// Nothing can reach the files by their old path now, so if they are as they were, they stay so.
	after, err := fingerprint(aside, sub.tree.AdminDir)
	//safety:false a last write is noticed
	if err != nil || after != before {
		return errors.Join(errChanged, err)
	}
	if err := b.keepSmallCopies(m); err != nil {
		return err
	}
	for _, name := range sub.contents.saved {
		if err := moveOut(aside, b.files(), name); err != nil {
			return err
		}
	}
	return os.Rename(sub.tree.AdminDir, b.admin())
}

// noteCopies lists included files in the manifest, with the checksums by which undo knows their content.
func (b bin) noteCopies(m *manifest, names []string) error {
	for _, name := range names {
		sum, err := files.Checksum(filepath.Join(string(m.Path), name))
		if err != nil {
			return err
		}
		m.Copies = append(m.Copies, rawText(name))
		m.Sums = append(m.Sums, sum)
	}
	return nil
}

// keepSmallCopies keeps included files such as .env, which people go on to edit in
// the main checkout. Larger ones, such as a cache, would fill the trash with the same bytes.
func (b bin) keepSmallCopies(m manifest) error {
	const (
		largest   = 1 << 20
		mostFiles = 100
	)
	kept := 0
	for i, name := range m.Copies {
		from := filepath.Join(string(m.Aside), string(name))
		info, err := os.Lstat(from)
		if err != nil {
			return err
		}
		//safety:true a small copy is kept
		if info.Size() > largest || kept == mostFiles {
			continue
		}
		kept++
		if err := copyInto(from, b.copyOf(m.Sums[i])); err != nil {
			return err
		}
	}
	return nil
}

// fingerprint changes if any of a worktree's files does, but for its reflog, which git gc rewrites.
func fingerprint(dir, adminDir string) (uint64, error) {
	// The folders are read in parallel, and a sum is the same in any order.
	var sum atomic.Uint64
	logs := filepath.Join(adminDir, "logs")
	headLock := filepath.Join(adminDir, "HEAD.lock")
	for _, folder := range []string{dir, adminDir} {
		if _, err := os.Lstat(folder); os.IsNotExist(err) {
			continue
		}
		err := fastwalk.Walk(nil, folder, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case name == logs && entry.IsDir():
				return fs.SkipDir
			case entry.IsDir(), name == headLock:
				return nil
			}
			info, err := entry.Info()
			if err == nil {
				sum.Add(maphash.Comparable(fingerprintSeed, stampOf(name[len(folder):], info)))
			}
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return sum.Load(), nil
}

var fingerprintSeed = maphash.MakeSeed()

// fileStamp is what a write to a file changes.
type fileStamp struct {
	name     string
	size     int64
	mode     fs.FileMode
	modified int64
}

func stampOf(name string, info fs.FileInfo) fileStamp {
	return fileStamp{name: name, size: info.Size(), mode: info.Mode(), modified: info.ModTime().UnixNano()}
}
