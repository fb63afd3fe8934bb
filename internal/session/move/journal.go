package move

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

var journalFormat = files.Format{Version: 1}

// folderPrefix starts the name of the folder that files are set aside in. It lies inside
// the worktree, since a rename cannot leave a file system. Each move has its own, so
// that a git which outlives a killed move writes into no later one.
const folderPrefix = ".shepherd-move-"

// journal is what a move writes down, in the worktree's git folder. Its paths are
// relative, so that it outlasts a move of the project, and bytes, since JSON's strings are Unicode.
type journal struct {
	Branch string          `json:"branch"`
	Reason string          `json:"reason"`
	Note   json.RawMessage `json:"note,omitempty"`
	Folder string          `json:"folder"`
	// Swapping reports that files of the worktree may have been renamed.
	Swapping bool `json:"swapping"`
	// Parts holds the worktree's own repository, and then each submodule that moves.
	Parts []*part `json:"parts"`
}

// part is one repository's share of a move.
type part struct {
	// Dir is empty for the worktree itself.
	Dir   []byte `json:"dir"`
	From  string `json:"from"`
	To    string `json:"to"`
	Files []file `json:"files"`
	// Index is the index that the new one was made from.
	Index stamp `json:"index"`
}

// file is a path that differs between the two commits.
type file struct {
	Path []byte `json:"path"`
	// Old is the file that is replaced, and New the file that takes its place. Either may be absent.
	Old stamp `json:"old,omitzero"`
	New stamp `json:"new,omitzero"`
	// Deleted reports that the new commit has no file here, and Submodule that it has a submodule.
	Deleted   bool `json:"deleted,omitempty"`
	Submodule bool `json:"submodule,omitempty"`

	oldBlob string
}

// stamp is what a write changes about a file, and a rename does not. A missing file has the zero stamp.
type stamp struct {
	Size     int64       `json:"size"`
	Modified int64       `json:"modified"`
	Mode     fs.FileMode `json:"mode"`
}

func (s stamp) absent() bool { return s == stamp{} }

// stampOf counts a folder as no file.
func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return stamp{}
	}
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: info.Mode()}
}

func (m *mover) writeJournal() error {
	data, err := journalFormat.Encode(m.journal, nil)
	if err != nil {
		return err
	}
	return files.Write(m.tree.MoveJournal(), data, 0o644)
}

func (m *mover) readJournal() error {
	path := m.tree.MoveJournal()
	if _, err := journalFormat.Read(path, &m.journal); err != nil {
		return err
	}
	ownFolder := strings.HasPrefix(m.Folder, folderPrefix) && filepath.Base(m.Folder) == m.Folder
	if len(m.Parts) == 0 || !ownFolder {
		return fmt.Errorf("%s is damaged; remove that file", path)
	}
	return nil
}

// makeFolder makes the folder that files are set aside in, and hides it from git.
func (m *mover) makeFolder() error {
	folder := filepath.Join(m.tree.Path, m.Folder)
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666)
}

// inWorktree returns where one of a part's paths is in the worktree.
func (m *mover) inWorktree(p *part, path string) string {
	return filepath.Join(m.tree.Path, string(p.Dir), path)
}

// newAside returns where a new file waits, and oldAside where the file that it replaces goes.
func (m *mover) newAside(p *part, path string) string { return m.aside("new", p, path) }
func (m *mover) oldAside(p *part, path string) string { return m.aside("old", p, path) }

func (m *mover) aside(side string, p *part, path string) string {
	return filepath.Join(m.tree.Path, m.Folder, side+strconv.Itoa(slices.Index(m.Parts, p)), path)
}
