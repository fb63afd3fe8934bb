package history

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// MaxBlobSize is the largest blob that is loaded.
const MaxBlobSize = 16 << 20

// Errors about a file's blobs. They read as the end of a sentence about the file.
var (
	ErrMissingBlob = errors.New("a version of it is not in this clone")
	ErrLargeBlob   = fmt.Errorf("it is over the limit of %d MiB for merging lines", MaxBlobSize>>20)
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
	expected   []ObjectID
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
		unknown = r.facts.AppendUnmeasured(unknown, e.Change)
	}
	return r.Measure(unknown...)
}

// AppendUnmeasured appends the blobs of a change that edits lines, unless their sizes are known.
func (f *Facts) AppendUnmeasured(blobs []ObjectID, c Change) []ObjectID {
	if c.EditsLines() && (f.sizes[c.From.Blob].Load() == 0 || f.sizes[c.To.Blob].Load() == 0) {
		return append(blobs, c.From.Blob, c.To.Blob)
	}
	return blobs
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

// maxRecentSize bounds the texts that a reader keeps, apart from those of one Load.
const maxRecentSize = 8 << 20

// Expect names blobs that will probably be loaded soon. The next Load gets them in the same exchange with git.
func (r *Reader) Expect(blobs ...ObjectID) { r.expected = append(r.expected, blobs...) }

// Load returns the blobs' texts. No object has the empty text.
func (r *Reader) Load(blobs ...ObjectID) ([]string, error) {
	if r.recentSize > maxRecentSize {
		clear(r.recent)
		r.recentSize = 0
	}
	unread, err := r.unread(blobs)
	if err != nil {
		return nil, err
	}
	found, err := r.objects.Contents(r.names(unread)...)
	if err != nil {
		return nil, r.fail(err)
	}
	for i, object := range found {
		if object.Missing() {
			return nil, r.fail(ErrMissingBlob)
		}
		r.recent[unread[i]] = string(object.Data)
		r.recentSize += len(object.Data)
	}
	texts := make([]string, len(blobs))
	for i, id := range blobs {
		texts[i] = r.recent[id]
	}
	return texts, nil
}

// unread returns what Load must ask git for: the blobs that are not recent, and with them some that are expected.
func (r *Reader) unread(blobs []ObjectID) ([]ObjectID, error) {
	expected := r.expected
	r.expected = nil
	if err := r.Measure(blobs...); err != nil {
		return nil, err
	}
	var unread []ObjectID
	isUnread := func(id ObjectID) bool {
		_, known := r.recent[id]
		return id != 0 && !known && !slices.Contains(unread, id)
	}
	for _, id := range blobs {
		size, err := r.Size(id)
		if err != nil {
			return nil, err
		}
		if size > MaxBlobSize {
			return nil, ErrLargeBlob
		}
		if isUnread(id) {
			unread = append(unread, id)
		}
	}
	if len(unread) == 0 {
		return nil, nil
	}
	const mostAtOnce = 128
	room := int64(maxRecentSize / 4)
	for _, id := range expected {
		size := r.facts.sizes[id].Load() - 1
		if size >= 0 && size < room && len(unread) < mostAtOnce && isUnread(id) {
			unread = append(unread, id)
			room -= size
		}
	}
	return unread, nil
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
