package conflict

import (
	"path"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// footprint is the part of the tree that some work has changed. Two footprints that do not
// overlap cannot conflict, which spares most pairs a merge.
type footprint struct {
	files map[string]bool
	// deleted is the part of files that is gone, or has moved.
	deleted map[string]bool
	// grown and shrunk are the folders that have gained or lost a file, at any depth.
	grown, shrunk map[string]bool
}

func footprintOf(changes []git.PathChange) footprint {
	f := footprint{
		files:   map[string]bool{},
		deleted: map[string]bool{},
		grown:   map[string]bool{},
		shrunk:  map[string]bool{},
	}
	for _, change := range changes {
		f.files[change.Path] = true
		if change.Added {
			addFolders(f.grown, change.Path)
		}
		if change.Deleted {
			f.deleted[change.Path] = true
			addFolders(f.shrunk, change.Path)
		}
	}
	return f
}

func addFolders(folders map[string]bool, file string) {
	for folder := path.Dir(file); folder != "." && !folders[folder]; folder = path.Dir(folder) {
		folders[folder] = true
	}
}

// overlaps reports that the two have a file in common, that one has a file where
// the other has a folder, or that one adds to a folder which the other may have moved.
func (f footprint) overlaps(other footprint) bool {
	fileForFolder := intersect(f.files, other.grown) || intersect(f.grown, other.files)
	return intersect(f.files, other.files) || fileForFolder || f.mayMoveFolderOf(other)
}

func (f footprint) mayMoveFolderOf(other footprint) bool {
	return intersect(f.shrunk, other.grown) || intersect(f.grown, other.shrunk)
}

func (f footprint) touches(file string) bool { return f.files[file] || f.grown[file] }

// bothCaused reports that a conflict at a path is between the two, and not one that either has inherited.
func (f footprint) bothCaused(other footprint, file string) bool {
	if f.touches(file) || other.touches(file) {
		return f.touches(file) && other.touches(file)
	}
	// Git names a file that was added to a moved folder by where it would move to.
	return f.mayMoveFolderOf(other)
}

func intersect(a, b map[string]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for name := range a {
		if b[name] {
			return true
		}
	}
	return false
}
