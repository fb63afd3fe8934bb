package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

const extension = ".jsonl"

// Store is a transcripts folder. It holds one folder, a space, for each
// directory that Claude Code was started in. It is safe for concurrent use.
type Store struct {
	dir   string
	files fs.FS
}

// Default returns Claude Code's own store, which need not exist.
func Default() *Store {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return At(filepath.Join(dir, "projects"))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = "~" // no such folder, and the error will read well
	}
	return At(filepath.Join(home, ".claude", "projects"))
}

// At returns the store in dir. No link is followed out of dir.
func At(dir string) *Store { return &Store{dir: dir, files: confined(dir)} }

// Conversation is one transcript file, not yet opened.
type Conversation struct {
	ID       string
	Modified time.Time

	store  *Store
	folder string
	size   int64
}

// Path returns where the transcript lies.
func (c Conversation) Path() string { return filepath.Join(c.store.dir, c.name()) }

func (c Conversation) name() string { return path.Join(c.folder, c.ID+extension) }

func (c Conversation) written() recalled.Written {
	return recalled.Written{Millis: c.Modified.UnixMilli(), Time: c.Modified.UTC().Truncate(time.Second)}
}

// IsID reports whether s has the form of a conversation ID: a UUID in either case.
func IsID(s string) bool {
	if len(s) != 36 {
		return false
	}
	for i, r := range s {
		if i == 8 || i == 13 || i == 18 || i == 23 {
			if r != '-' {
				return false
			}
		} else if !strings.ContainsRune("0123456789abcdefABCDEF", r) {
			return false
		}
	}
	return true
}

// Find returns the conversation with this ID. It looks in the space of dir
// first, then in every other; dir may be empty.
func (s *Store) Find(id, dir string) (Conversation, error) {
	if !IsID(id) {
		return Conversation{}, errorf(CodeInvalidID, "%q is not a conversation ID: give the whole UUID",
			Clip(id, nameChars))
	}
	if dir != "" {
		if err := checkSpace(dir); err != nil {
			return Conversation{}, err
		}
		if c, ok := s.lookIn(Slug(dir), id); ok {
			return c, nil
		}
	}
	folders, err := s.folders()
	if err != nil {
		return Conversation{}, err
	}
	for _, folder := range folders {
		if c, ok := s.lookIn(folder, id); ok {
			return c, nil
		}
	}
	return Conversation{}, errorf(CodeNotFound,
		"no conversation %s in %s: it is empty, was never saved or was cleaned up", id, s.dir)
}

func (s *Store) lookIn(folder, id string) (Conversation, bool) {
	for _, id := range slices.Compact([]string{strings.ToLower(id), id}) {
		c := Conversation{ID: id, store: s, folder: folder}
		if info, err := fs.Stat(s.files, c.name()); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			c.Modified = info.ModTime()
			c.size = info.Size()
			return c, true
		}
	}
	return Conversation{}, false
}

// In lists the conversations started in dir, newest first, without opening them.
func (s *Store) In(dir string) ([]Conversation, recalled.Skipped, error) {
	folders, err := s.foldersOf(dir)
	if err != nil {
		return nil, recalled.Skipped{}, err
	}
	all, skipped := s.list(folders...)
	return all, skipped, nil
}

func (s *Store) folders() ([]string, error) {
	entries, err := fs.ReadDir(s.files, ".")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errorf(CodeNoTranscripts,
			"no Claude Code transcripts at %s: if they are elsewhere, "+
				"set CLAUDE_CONFIG_DIR to the folder that holds projects/", s.dir)
	}
	if err != nil {
		return nil, fmt.Errorf("list transcripts in %s: %w", s.dir, err)
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// list returns the conversations in folders, newest first.
func (s *Store) list(folders ...string) (all []Conversation, skipped recalled.Skipped) {
	for _, folder := range folders {
		entries, err := fs.ReadDir(s.files, folder)
		if err != nil {
			skipped.Unreadable++
		}
		for _, entry := range entries {
			id, ok := strings.CutSuffix(entry.Name(), extension)
			if !ok || !IsID(id) {
				continue
			}
			switch info, err := entry.Info(); {
			case err != nil || !info.Mode().IsRegular():
				skipped.Unreadable++
			case info.Size() == 0:
				skipped.EmptyFiles++
			default:
				c := Conversation{ID: id, Modified: info.ModTime(), store: s, folder: folder, size: info.Size()}
				all = append(all, c)
			}
		}
	}
	return NewestFirst(all), skipped
}

// NewestFirst sorts conversations in place, and drops repeats, as from a space that links to another.
func NewestFirst(all []Conversation) []Conversation {
	slices.SortFunc(all, func(a, b Conversation) int {
		return cmp.Or(b.Modified.Compare(a.Modified), strings.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(all, func(a, b Conversation) bool { return a.ID == b.ID && a.Modified.Equal(b.Modified) })
}

// confined is a directory as a file system that no name or link can leave.
// Unlike an os.Root it holds nothing open, and the directory may appear later.
type confined string

func (dir confined) Open(name string) (fs.File, error) {
	return os.OpenInRoot(string(dir), name)
}

// Stat exists so that a FIFO is seen without being opened, which would block.
func (dir confined) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Stat(name)
}
