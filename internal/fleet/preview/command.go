// Package preview finds a checkout's dev server: the command that starts it,
// and the port that it serves.
package preview

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

var (
	usualFolders = []string{"ui", "app", "web", "frontend", "client"}
	lockfiles    = []struct{ name, manager string }{
		{name: "bun.lock", manager: "bun"},
		{name: "bun.lockb", manager: "bun"},
		{name: "pnpm-lock.yaml", manager: "pnpm"},
		{name: "yarn.lock", manager: "yarn"},
		{name: "package-lock.json", manager: "npm"},
	}
)

// Command is how to start a dev server.
type Command struct {
	Line string
	// Dir is where to run it, relative to the checkout. Empty means its top.
	Dir string
}

// FindCommand returns the "dev" script of the checkout's package.json. Failing that,
// exactly one of the usual subfolders or workspaces must have such a script.
func FindCommand(checkout string) (Command, error) {
	project := os.DirFS(checkout)
	root, err := readPackage(project, ".")
	if err != nil {
		return Command{}, err
	}
	if root.Scripts.Dev != "" {
		return Command{Line: devLine(project, ".")}, nil
	}
	var dirs []string
	for _, pattern := range slices.Concat(usualFolders, root.Workspaces) {
		matches, _ := fs.Glob(project, path.Clean(pattern))
		for _, dir := range matches {
			if p, _ := readPackage(project, dir); p.Scripts.Dev != "" && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	switch len(dirs) {
	case 0:
		return Command{}, errors.New(`no package.json has a "dev" script`)
	case 1:
		return Command{Line: devLine(project, dirs[0]), Dir: dirs[0]}, nil
	}
	return Command{}, fmt.Errorf(`several folders have a "dev" script (%s)`, strings.Join(dirs, ", "))
}

type packageFile struct {
	Scripts    struct{ Dev string }
	Workspaces workspaces
}

// workspaces is written as a list, or as an object that holds the list.
type workspaces []string

func (w *workspaces) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, &struct{ Packages *[]string }{(*[]string)(w)})
	}
	return json.Unmarshal(data, (*[]string)(w))
}

func readPackage(project fs.FS, dir string) (packageFile, error) {
	var p packageFile
	data, err := fs.ReadFile(project, path.Join(dir, "package.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err == nil {
		err = json.Unmarshal(files.TrimBOM(data), &p)
	}
	if err != nil {
		return p, fmt.Errorf("package.json can't be read: %w", err)
	}
	return p, nil
}

func devLine(project fs.FS, dir string) string {
	for _, folder := range []string{dir, "."} {
		for _, lockfile := range lockfiles {
			if _, err := fs.Stat(project, path.Join(folder, lockfile.name)); err == nil {
				return lockfile.manager + " run dev"
			}
		}
	}
	return "npm run dev"
}
