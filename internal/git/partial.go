package git

import (
	"os"
	"path/filepath"
	"slices"
)

// Partial reports that the repository is a partial clone, which may lack objects that its history names.
func (r *Repo) Partial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}
