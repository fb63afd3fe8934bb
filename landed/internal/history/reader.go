package history

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// maxBlobSize is the largest blob that is loaded.
const maxBlobSize = 16 << 20

// Errors about a file's blobs. They read as the end of a sentence about the file.
var (
	ErrMissingBlob = errors.New("a version of it is not in this clone")
	ErrLargeBlob   = fmt.Errorf("it is over the limit of %d MiB for merging lines", maxBlobSize>>20)
)

// missingSize marks, in Facts.sizes, a blob that the repository lacks.
const missingSize = -1

// Reader reads objects through one git process, which it starts on first use.
// Several readers may share one Facts, but each is for one goroutine.
type Reader struct {
	facts   *Facts
	objects *git.ObjectReader
	// recent holds the texts that were loaded last, and recentSize their total size.
	recent     map[ObjectID]string
	recentSize int
	// Failures counts the reads that git could not serve, and that might succeed another time.
	Failures int
}

// NewReader returns a reader. Close it.
func NewReader(ctx context.Context, repo *git.Repo, facts *Facts) *Reader {
	return &Reader{facts: facts, objects: repo.Objects(ctx), recent: map[ObjectID]string{}}
}

// Close ends the git process.
func (r *Reader) Close() { r.objects.Close() }

func (r *Reader) fail(err error) error {
	r.Failures++
	return err
}

func (r *Reader) names(ids []ObjectID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = r.facts.objects.list[id]
	}
	return names
}

// Measure learns the sizes of several blobs in one exchange with git, which
// knows a size without unpacking the blob.
func (r *Reader) Measure(blobs ...ObjectID) error {
	var unknown []ObjectID
	for _, id := range blobs {
		if id != 0 && r.facts.sizes[id].Load() == 0 {
			unknown = append(unknown, id)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	slices.Sort(unknown)
	unknown = slices.Compact(unknown)
	found, err := r.objects.Info(r.names(unknown)...)
	if err != nil {
		return r.fail(err)
	}
	for i, object := range found {
		stored := object.Size + 1
		if object.Missing() {
			stored = missingSize
		}
		r.facts.sizes[unknown[i]].Store(stored)
	}
	return nil
}

// MeasureEvents is Measure for both sides of the events that edit lines, and for some other blobs.
func (r *Reader) MeasureEvents(events []Event, others ...ObjectID) error {
	unknown := others
	for _, e := range events {
		if e.EditsLines() && (r.facts.sizes[e.From.Blob].Load() == 0 || r.facts.sizes[e.To.Blob].Load() == 0) {
			unknown = append(unknown, e.From.Blob, e.To.Blob)
		}
	}
	return r.Measure(unknown...)
}

// Size returns a blob's size. No object has size 0.
func (r *Reader) Size(blob ObjectID) (int64, error) {
	if blob == 0 {
		return 0, nil
	}
	if r.facts.sizes[blob].Load() == 0 {
		if err := r.Measure(blob); err != nil {
			return 0, err
		}
	}
	stored := r.facts.sizes[blob].Load()
	if stored == missingSize {
		return 0, r.fail(ErrMissingBlob)
	}
	return stored - 1, nil
}

// Growth returns by how many bytes a change grows its file.
func (r *Reader) Growth(c Change) (int64, error) {
	before, err := r.Size(c.From.Blob)
	if err != nil {
		return 0, err
	}
	after, err := r.Size(c.To.Blob)
	return after - before, err
}

// Load returns the blobs' texts. No object has the empty text.
func (r *Reader) Load(blobs ...ObjectID) ([]string, error) {
	const maxRecentSize = 8 << 20
	if r.recentSize > maxRecentSize {
		clear(r.recent)
		r.recentSize = 0
	}
	if err := r.Measure(blobs...); err != nil {
		return nil, err
	}
	var unknown []ObjectID
	for _, id := range blobs {
		size, err := r.Size(id)
		if err != nil {
			return nil, err
		}
		if size > maxBlobSize {
			return nil, ErrLargeBlob
		}
		if _, known := r.recent[id]; !known && id != 0 && !slices.Contains(unknown, id) {
			unknown = append(unknown, id)
		}
	}

	found, err := r.objects.Contents(r.names(unknown)...)
	if err != nil {
		return nil, r.fail(err)
	}
	for i, object := range found {
		if object.Missing() {
			return nil, r.fail(ErrMissingBlob)
		}
		r.recent[unknown[i]] = string(object.Data)
		r.recentSize += len(object.Data)
	}
	texts := make([]string, len(blobs))
	for i, id := range blobs {
		texts[i] = r.recent[id]
	}
	return texts, nil
}

// LostFolder reports whether one of the folders is in the tree before, and not in the tree after.
func (r *Reader) LostFolder(folders []string, before, after ObjectID) (bool, error) {
	trees := r.names([]ObjectID{before, after})
	var names []string
	for _, folder := range folders {
		names = append(names, trees[0]+":"+folder, trees[1]+":"+folder)
	}
	found, err := r.objects.Info(names...)
	if err != nil {
		return false, r.fail(err)
	}
	for pair := range slices.Chunk(found, 2) {
		//safety:false a replay gives up on emptied folders
		if pair[0].Type == "tree" && pair[1].Type != "tree" {
			return true, nil
		}
	}
	return false, nil
}
