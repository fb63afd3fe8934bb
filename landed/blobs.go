package landed

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// maxBlobSize is the largest file that is compared line by line.
const maxBlobSize = 16 << 20

var (
	errMissingBlob = errors.New("a version of it is not in this clone")
	errLargeBlob   = fmt.Errorf("it is over the limit of %d MiB for merging lines", maxBlobSize>>20)
)

// blobFacts is what all judges have learnt about blobs.
type blobFacts struct {
	mu    sync.Mutex
	sizes map[blobID]int64 // negative if the blob is missing
	// sums holds the sum of each blob's line hashes. The difference of two sums
	// identifies the lines that an edit added and removed, wherever they are.
	sums map[blobID]uint64
	seed maphash.Seed
}

func newBlobFacts() *blobFacts {
	return &blobFacts{sizes: map[blobID]int64{}, sums: map[blobID]uint64{}, seed: maphash.MakeSeed()}
}

// blobs answers questions about files' content, for one judge.
type blobs struct {
	*blobFacts
	objects    *git.ObjectReader
	idSize     int
	recent     map[blobID][]byte
	recentSize int
	growths    map[[2]blobID][]int64
	mergesLeft int
}

func newBlobs(objects *git.ObjectReader, sha256 bool, known *blobFacts) *blobs {
	b := &blobs{blobFacts: known, objects: objects, idSize: 20, recent: map[blobID][]byte{}, growths: map[[2]blobID][]int64{}}
	if sha256 {
		b.idSize = 32
	}
	return b
}

func (b *blobs) names(ids []blobID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = hex.EncodeToString(id[:b.idSize])
	}
	return names
}

// measure returns the blobs' sizes, which git knows without unpacking them.
func (b *blobs) measure(ids ...blobID) ([]int64, error) {
	sizes := make([]int64, len(ids))
	var unknown []blobID
	var places []int
	b.mu.Lock()
	for i, id := range ids {
		var known bool
		if sizes[i], known = b.sizes[id]; !known {
			unknown, places = append(unknown, id), append(places, i)
		}
	}
	b.mu.Unlock()
	found, err := b.objects.Info(b.names(unknown)...)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, object := range found {
		if object.Missing() {
			object.Size = -1
		}
		sizes[places[i]], b.sizes[unknown[i]] = object.Size, object.Size
	}
	if slices.Contains(sizes, -1) {
		return nil, errMissingBlob
	}
	return sizes, nil
}

// measureEvents learns in one exchange the sizes that comparing edit with the events needs.
func (b *blobs) measureEvents(edit change, events []event) error {
	ids := []blobID{edit.from.blob, edit.to.blob}
	for _, e := range events {
		if e.from.isFile() && e.to.isFile() {
			ids = append(ids, e.from.blob, e.to.blob)
		}
	}
	_, err := b.measure(slices.Compact(ids)...)
	return err
}

// load returns the blobs' content.
func (b *blobs) load(ids ...blobID) ([][]byte, error) {
	const recentLimit = 8 << 20
	sizes, err := b.measure(ids...)
	if err != nil {
		return nil, err
	}
	if slices.Max(sizes) > maxBlobSize {
		return nil, errLargeBlob
	}
	if b.recentSize > recentLimit {
		clear(b.recent)
		b.recentSize = 0
	}
	var unknown []blobID
	for _, id := range ids {
		if _, known := b.recent[id]; !known && !slices.Contains(unknown, id) {
			unknown = append(unknown, id)
		}
	}
	found, err := b.objects.Contents(b.names(unknown)...)
	if err != nil {
		return nil, err
	}
	for i, object := range found {
		if object.Missing() {
			return nil, errMissingBlob
		}
		b.recent[unknown[i]] = object.Data
		b.recentSize += len(object.Data)
	}
	contents := make([][]byte, len(ids))
	for i, id := range ids {
		contents[i] = b.recent[id]
	}
	return contents, nil
}

func (b *blobs) lineSums(ids ...blobID) ([]uint64, error) {
	sums := make([]uint64, len(ids))
	var unknown []blobID
	var places []int
	b.mu.Lock()
	for i, id := range ids {
		var known bool
		if sums[i], known = b.sums[id]; !known {
			unknown, places = append(unknown, id), append(places, i)
		}
	}
	b.mu.Unlock()
	if len(unknown) == 0 {
		return sums, nil
	}
	contents, err := b.load(unknown...)
	for i, content := range contents {
		for line := range bytes.Lines(content) {
			sums[places[i]] += maphash.Bytes(b.seed, line)
		}
		b.mu.Lock()
		b.sums[unknown[i]] = sums[places[i]]
		b.mu.Unlock()
	}
	return sums, err
}

// sameEdit reports whether two changes add and remove the same lines of one file.
// It only ever leads to a hold, so a hash is evidence enough.
func (b *blobs) sameEdit(x, y change) (bool, error) {
	if x == y {
		return true, nil
	}
	if x.path != y.path || !x.from.isFile() || !x.to.isFile() || !y.from.isFile() || !y.to.isFile() {
		return false, nil
	}
	ids := []blobID{x.from.blob, x.to.blob, y.from.blob, y.to.blob}
	sizes, err := b.measure(ids...)
	if err != nil || sizes[1]-sizes[0] != sizes[3]-sizes[2] || slices.Max(sizes) > maxBlobSize {
		return false, err
	}
	sums, err := b.lineSums(ids...)
	return err == nil && sums[0] != sums[1] && sums[1]-sums[0] == sums[3]-sums[2], err
}

// includesEdit reports whether whole makes every hunk of part, among others.
func (b *blobs) includesEdit(whole, part change) (bool, error) {
	if !whole.from.isFile() || !whole.to.isFile() {
		return false, nil
	}
	texts, err := b.load(whole.from.blob, whole.to.blob, part.from.blob, part.to.blob)
	if errors.Is(err, errLargeBlob) {
		return false, nil
	}
	return err == nil && includesHunks(texts[0], texts[1], texts[2], texts[3]), err
}

// sizesAllow rules out a merge from sizes alone. A clean merge adds to ours some
// of the hunks of theirs, and all of them unless both sides made the same one.
func (b *blobs) sizesAllow(m fileMerge) (bool, error) {
	sizes, err := b.measure(m.base.blob, m.theirs.blob, m.ours.blob, m.want.blob)
	if err != nil {
		return false, err
	}
	growth := sizes[3] - sizes[2]
	if growth == 0 || growth == sizes[1]-sizes[0] {
		return true, nil
	}
	edit := [2]blobID{m.base.blob, m.theirs.blob}
	hunks, known := b.growths[edit]
	if !known {
		texts, err := b.load(edit[:]...)
		if err != nil {
			return false, err
		}
		if hunks, err = growths(texts[0], texts[1]); err != nil {
			return false, err
		}
		b.growths[edit] = hunks
	}
	return someSumTo(hunks, growth), nil
}

// mergesTo merges the lines, and reports whether that is clean and gives what m wants.
func (b *blobs) mergesTo(m fileMerge) (bool, error) {
	if b.mergesLeft--; b.mergesLeft < 0 {
		return false, fmt.Errorf("it took more than the limit of %d merges to compare", maxMerges)
	}
	texts, err := b.load(m.base.blob, m.ours.blob, m.theirs.blob, m.want.blob)
	if err != nil {
		return false, err
	}
	merged, clean, err := mergeLines(texts[0], texts[1], texts[2])
	return clean && bytes.Equal(merged, texts[3]), err
}
