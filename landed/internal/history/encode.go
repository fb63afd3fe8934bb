package history

import (
	"encoding/gob"
	"io"
	"slices"
	"strings"
	"sync/atomic"
)

// storedFacts is Facts as a few long strings and lists of numbers, which gob
// reads many times faster than it reads structs.
type storedFacts struct {
	Objects, Paths string // each name ends in a NUL

	Oldest, Base string
	CommitIDs    string  // for each commit: its ID, then the IDs of its parents
	Commits      []int64 // for each commit: its tree, its time, and its number of parents

	Diffs   []int32 // for each diff: its two trees, and its number of changes
	Changes []int32 // for each change: its path, then the blob and mode of each side

	Sizes   []int64
	Answers map[Question]bool
	Numbers map[Question][]int64
}

const (
	numbersPerCommit = 3
	numbersPerDiff   = 3
	numbersPerChange = 5
)

func (f *Facts) count() int {
	return len(f.walked.commits) + len(f.diffs) + len(f.answers.answers) + len(f.numbers.answers)
}

// WorthSaving reports that the facts have changed by enough to pay for writing
// them all again. Git finds a few facts sooner than that.
func (f *Facts) WorthSaving() bool {
	const fraction = 50
	return max(f.count()-f.loaded, f.loaded-f.count()) > f.loaded/fraction
}

// Encode writes the facts, apart from the reads that failed.
func (f *Facts) Encode(w io.Writer) error {
	stored := storedFacts{
		Objects: joinNames(f.objects.list),
		Paths:   joinNames(f.paths.list),
		Oldest:  f.walked.oldest,
		Base:    f.walked.base,
		Answers: f.answers.answers,
		Numbers: f.numbers.answers,
	}
	var commitIDs []string
	for id, c := range f.walked.commits {
		commitIDs = append(commitIDs, id)
		commitIDs = append(commitIDs, c.parents...)
		stored.Commits = append(stored.Commits, int64(c.tree), c.seconds, int64(len(c.parents)))
	}
	stored.CommitIDs = joinNames(commitIDs)

	for trees, diff := range f.diffs {
		if diff.Err != nil {
			continue
		}
		stored.Diffs = append(stored.Diffs, int32(trees.from), int32(trees.to), int32(len(diff.Changes)))
		for _, c := range diff.Changes {
			stored.Changes = append(stored.Changes,
				int32(c.Path), int32(c.From.Blob), int32(c.From.Mode), int32(c.To.Blob), int32(c.To.Mode))
		}
	}

	stored.Sizes = make([]int64, len(f.sizes))
	for i := range f.sizes {
		stored.Sizes[i] = max(f.sizes[i].Load(), 0) // a missing blob may be fetched
	}
	return gob.NewEncoder(w).Encode(stored)
}

// Decode reads what Encode wrote. The caller must have checked that it is intact.
func Decode(r io.Reader) (*Facts, error) {
	var stored storedFacts
	if err := gob.NewDecoder(r).Decode(&stored); err != nil {
		return nil, err
	}
	f := &Facts{
		objects: names{list: splitNames(stored.Objects)},
		paths:   names{list: splitNames(stored.Paths)},
		walked:  walked{commits: stored.commits(), oldest: stored.Oldest, base: stored.Base},
		diffs:   stored.diffs(),
		sizes:   make([]atomic.Int64, len(stored.Sizes)),
		answers: memo[bool]{answers: stored.Answers},
		numbers: memo[[]int64]{answers: stored.Numbers},
	}
	for i, size := range stored.Sizes {
		f.sizes[i].Store(size)
	}
	f.loaded = f.count()
	return f, nil
}

func (s *storedFacts) commits() map[string]commitFact {
	commits := make(map[string]commitFact, len(s.Commits)/numbersPerCommit)
	ids := splitNames(s.CommitIDs)
	for numbers := range slices.Chunk(s.Commits, numbersPerCommit) {
		end := 1 + numbers[2]
		commits[ids[0]] = commitFact{tree: ObjectID(numbers[0]), seconds: numbers[1], parents: ids[1:end]}
		ids = ids[end:]
	}
	return commits
}

func (s *storedFacts) diffs() map[treePair]*Diff {
	changes := make([]Change, 0, len(s.Changes)/numbersPerChange)
	for numbers := range slices.Chunk(s.Changes, numbersPerChange) {
		changes = append(changes, Change{
			Path: PathID(numbers[0]),
			From: Entry{Blob: ObjectID(numbers[1]), Mode: uint32(numbers[2])},
			To:   Entry{Blob: ObjectID(numbers[3]), Mode: uint32(numbers[4])},
		})
	}
	diffs := make(map[treePair]*Diff, len(s.Diffs)/numbersPerDiff)
	for numbers := range slices.Chunk(s.Diffs, numbersPerDiff) {
		trees := treePair{from: ObjectID(numbers[0]), to: ObjectID(numbers[1])}
		diffs[trees] = &Diff{trees: trees, Changes: changes[:numbers[2]]}
		changes = changes[numbers[2]:]
	}
	return diffs
}

func joinNames(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, "\x00") + "\x00"
}

func splitNames(joined string) []string {
	names := strings.Split(joined, "\x00")
	return names[:len(names)-1]
}
