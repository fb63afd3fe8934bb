package files

import (
	"cmp"
	"os"
	"path/filepath"
)

// UserDir returns git-shepherd's folder among one kind of the user's files. That kind
// lies where an XDG variable says, or else in the folder fallback of the home folder.
func UserDir(variable, fallback string) string {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		home, _ := os.UserHomeDir()
		dir = filepath.Join(cmp.Or(home, os.TempDir()), fallback)
	}
	return filepath.Join(dir, "git-shepherd")
}

// PathsIn returns the path of each entry of a folder. A folder that cannot be read has none.
func PathsIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}
