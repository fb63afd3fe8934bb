package transcript

import (
	"io/fs"
	"path"
	"strings"
	"sync"
)

// Opens records the files that a store opens, and can refuse some.
type Opens struct {
	confined
	mu     sync.Mutex
	Names  []string
	Refuse string // a file or folder, by its base name
}

// Watched returns the store in dir with a record of what it opens.
func Watched(dir string) (*Store, *Opens) {
	opens := &Opens{confined: confined(dir)}
	return &Store{dir: dir, files: opens}, opens
}

func (o *Opens) Open(name string) (fs.File, error) {
	o.note(name)
	if path.Base(name) == o.Refuse {
		return nil, fs.ErrPermission
	}
	return o.confined.Open(name)
}

func (o *Opens) Stat(name string) (fs.FileInfo, error) {
	o.note("stat " + name)
	return o.confined.Stat(name)
}

func (o *Opens) note(name string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.Names = append(o.Names, name)
}

// Conversations returns the IDs of the transcripts that were opened.
func (o *Opens) Conversations() (ids []string) {
	for _, name := range o.Names {
		if id, ok := strings.CutSuffix(path.Base(name), extension); ok && !strings.HasPrefix(name, "stat ") {
			ids = append(ids, id)
		}
	}
	return ids
}
