package landed

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
)

// maxMerges bounds the line merges spent on one branch.
const maxMerges = 2000

// replay finds the earliest commit that is the tip merged into its parent, or
// the end of a run of commits that is the tip merged into the run's start.
func (j *judge) replay(after *commit) (witness, error) {
	b := j.branch
	var doubt error
	j.blobs.mergesLeft = maxMerges
	for _, c := range j.candidates(after, func(p *branchPath, e event) bool { return p.changed() && j.withinPaths(e.commit) }) {
		last := c
		for range max(len(b.steps), 1) {
			onto := last.firstParent()
			if onto == nil || !j.withinPaths(last) || !b.follows(onto) {
				break
			}
			same, err := j.replays(onto, c)
			if same {
				return witness{proof: ByReplay, commit: c, onto: onto}, nil
			}
			if doubt == nil {
				doubt = err
			}
			last = onto
		}
	}
	return witness{}, doubt
}

// replays reports whether git, merging the tip into onto, would give the tree of
// result. The two differ only at the branch's paths.
func (j *judge) replays(onto, result *commit) (bool, error) {
	merges := j.merges[:0]
	defer func() { j.merges = merges }()
	moved := false
	for i := range j.paths.list {
		p := &j.paths.list[i]
		m := fileMerge{path: p.path, base: p.from, ours: j.index.at(onto, p), theirs: p.to, want: j.index.at(result, p)}
		switch m.settle() {
		case mismatch:
			return false, nil
		case needsLines:
			merges = append(merges, m)
		case match:
		}
		moved = moved || m.ours != m.want
	}
	if !moved {
		return false, nil
	}
	// Cheap refusals first: most candidates fail one, and none then costs a merge.
	for _, check := range []func(fileMerge) (bool, error){j.blobs.sizesAllow, j.blobs.mergesTo} {
		for _, m := range merges {
			if ok, err := check(m); err != nil {
				return false, fmt.Errorf("%s: %w", j.names[m.path], err)
			} else if !ok {
				return false, nil
			}
		}
	}
	if len(j.branch.mergeBases) > 1 {
		return false, errors.New("it has several merge-bases with the base, so its merge cannot be replayed")
	}
	return j.safeFromRenames(onto, result)
}

// fileMerge asks whether merging theirs into ours gives want.
type fileMerge struct {
	path                     pathID
	base, ours, theirs, want entry
}

type outcome int

const (
	mismatch outcome = iota
	match
	needsLines
)

// pick merges one value that only one side may change.
func pick[T comparable](base, ours, theirs T) (merged T, clean bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

// settle answers as far as modes and IDs can.
func (m fileMerge) settle() outcome {
	if merged, clean := pick(m.base, m.ours, m.theirs); clean {
		if merged == m.want {
			return match
		}
		return mismatch
	}
	mode, clean := pick(m.base.mode, m.ours.mode, m.theirs.mode)
	if !m.base.isFile() || !m.ours.isFile() || !m.theirs.isFile() || !clean || mode != m.want.mode {
		return mismatch
	}
	switch blob, clean := pick(m.base.blob, m.ours.blob, m.theirs.blob); {
	case !clean:
		return needsLines
	case blob == m.want.blob:
		return match
	}
	return mismatch
}

// safeFromRenames refuses the merges in which git's rename detection could
// find a conflict that a path-by-path merge does not see.
func (j *judge) safeFromRenames(onto, result *commit) (bool, error) {
	b := j.branch
	gained, lost := map[string]bool{}, map[string]bool{}
	for i := range j.paths.list {
		p := &j.paths.list[i]
		switch {
		case !p.changed():
		case p.from.absent():
			addFolders(gained, j.names[p.path])
		case p.to.absent() && j.index.at(onto, p).absent():
			return false, nil // each side may have renamed it to another name
		case p.to.absent():
			addFolders(lost, j.names[p.path])
		}
	}
	// Git moves a new file into a folder's new place when the other side emptied that folder.
	if emptied, err := j.anyFolder(gained, b.mergeBases[0], onto); emptied || err != nil {
		return false, err
	}
	emptied, err := j.anyFolder(lost, result, b.tip)
	return !emptied && err == nil, err
}

func addFolders(folders map[string]bool, file string) {
	for dir := path.Dir(file); dir != "." && dir != "/" && !folders[dir]; dir = path.Dir(dir) {
		folders[dir] = true
	}
}

// anyFolder reports whether one of the folders is in one commit and not in the other.
func (j *judge) anyFolder(folders map[string]bool, in, notIn *commit) (bool, error) {
	var names []string
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		names = append(names, in.tree+":"+dir, notIn.tree+":"+dir)
	}
	found, err := j.blobs.objects.Info(names...)
	for i := 0; i < len(found); i += 2 {
		if found[i].Type == "tree" && found[i+1].Type != "tree" {
			return true, nil
		}
	}
	return false, err
}
