package landed

import (
	"path"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// The base may move a file in two commits: one adds the copy, and another deletes the original.
// Unrelated files can be alike too, as licences are, so one copy among many files is no move.

// nearby is how many commits may lie between the two halves of a move, unless the copy came first
// and has the original's content or name.
const nearby = 3

// movedInSteps reports that one of the commits which made the deletions, up to c, was half of a move.
func (j *judge) movedInSteps(w *work, deletions []history.Event, c *history.Commit) (bool, error) {
	j.followedMove = true
	byCommit := map[*history.Commit][]history.Change{}
	var commits []*history.Commit
	for _, deletion := range deletions {
		byCommit[deletion.Commit] = append(byCommit[deletion.Commit], deletion.Change)
		commits = append(commits, deletion.Commit)
	}
	for _, deleter := range oldestFirst(commits) {
		files := sample(j.withContent(byCommit[deleter]))
		added := j.addedAround(w, deleter, c)
		copied := 0
		for _, file := range files {
			found, err := j.hasCopy(file, added)
			if err != nil {
				return false, j.aboutFile(file.Path, err)
			}
			if found {
				copied++
			}
		}
		if 2*copied > len(files) {
			return true, nil
		}
	}
	return false, nil
}

// maxSample bounds the deleted files of one commit whose copies are looked for.
const maxSample = 100

// sample picks files evenly from a long list.
func sample(files []history.Change) []history.Change {
	picked := make([]history.Change, min(len(files), maxSample))
	for i := range picked {
		picked[i] = files[i*len(files)/len(picked)]
	}
	return picked
}

// withContent leaves out the changes that add or delete an empty file, which is like every other.
func (j *judge) withContent(changes []history.Change) []history.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change history.Change) bool {
		return j.facts.IsEmpty(change.From.Blob) || j.facts.IsEmpty(change.To.Blob)
	})
}

// newFiles are files that the base added at other paths than a work's.
type newFiles struct {
	blobs  map[history.ObjectID]bool
	byName map[string][]history.Entry
	// near has those that came within a few commits of the deletion.
	near []history.Entry
}

// addedAround returns the files that the base added between the merge-base and a
// deleting commit, if c still has them, and those that it added just after that commit.
func (j *judge) addedAround(w *work, deleter, c *history.Commit) newFiles {
	added := newFiles{blobs: map[history.ObjectID]bool{}, byName: map[string][]history.Entry{}}
	note := func(commit, keeper *history.Commit, isNear bool) {
		for _, change := range commit.Diff.Changes {
			if !change.Adds() || w.path(change.Path) != nil || j.index.At(keeper, change.Path, change.To).Absent() {
				continue
			}
			added.blobs[change.To.Blob] = true
			name := j.baseName(change.Path)
			added.byName[name] = append(added.byName[name], change.To)
			if isNear {
				added.near = append(added.near, change.To)
			}
		}
	}
	distance := 0
	for earlier := deleter; earlier != nil && !w.oldestMergeBase().Contains(earlier); earlier = earlier.FirstParent() {
		note(earlier, c, distance <= nearby)
		distance++
	}
	later := j.mainlineAfter(deleter)
	for _, commit := range later[:min(len(later), nearby)] {
		note(commit, commit, true)
	}
	return added
}

// mainlineAfter lists the commits of the base's first-parent line that come after c, oldest first.
func (j *judge) mainlineAfter(c *history.Commit) []*history.Commit {
	var later []*history.Commit
	for next := j.head; next != nil && next.Order > c.Order; next = next.FirstParent() {
		later = append(later, next)
	}
	slices.Reverse(later)
	return later
}

func (j *judge) baseName(id history.PathID) string { return path.Base(j.facts.Path(id)) }

// maxLookalikes bounds the files that are compared with one deleted file.
const maxLookalikes = 50

func (j *judge) hasCopy(deletion history.Change, added newFiles) (bool, error) {
	if added.blobs[deletion.From.Blob] || !deletion.From.IsFile() {
		return added.blobs[deletion.From.Blob], nil
	}
	others := slices.Concat(added.byName[j.baseName(deletion.Path)], added.near)
	others = slices.DeleteFunc(others, func(other history.Entry) bool { return !other.IsFile() })
	others = others[:min(len(others), maxLookalikes)]
	if err := j.reader.Measure(textBlobs(others...)...); err != nil {
		return false, err
	}
	j.comparisonsLeft = max(j.comparisonsLeft, maxLookalikes)
	for _, other := range others {
		if similar, err := j.similar(deletion.From, other); similar || err != nil {
			return similar, err
		}
	}
	return false, nil
}

// livesOnInCopies reports that a witness only added files, and that the base now has each at another path.
func (j *judge) livesOnInCopies(wit *witness) bool {
	edits := j.landedEdits(wit)
	if slices.ContainsFunc(edits, func(edit history.Change) bool { return !edit.Adds() }) {
		return false
	}
	j.followedMove = true
	lacking := map[history.ObjectID]bool{}
	for _, edit := range j.withContent(edits) {
		lacking[edit.To.Blob] = true
	}
	if len(lacking) == 0 {
		return false
	}
	for _, commit := range j.mainlineAfter(wit.commit) {
		for _, change := range commit.Diff.Changes {
			isCopy := change.Adds() && lacking[change.To.Blob] && wit.brought.path(change.Path) == nil
			if isCopy && !j.index.At(j.head, change.Path, change.To).Absent() {
				delete(lacking, change.To.Blob)
			}
		}
	}
	return len(lacking) == 0
}
