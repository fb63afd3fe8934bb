package transcript

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// Info is what a pass over a transcript learned, as far as it read.
type Info struct {
	Dir        string // where the conversation was started
	Entrypoint string // how it was started; older versions do not say
	Title      string
	Records    int
	Messages   int
	Turns      int
	Skipped    recalled.Skipped
}

// Headless reports whether a program started the conversation, as `claude -p` does.
func (i Info) Headless() bool { return strings.HasPrefix(i.Entrypoint, "sdk-") }

// shownEntrypoint leaves out the usual one.
func (i Info) shownEntrypoint() string {
	if i.Entrypoint == "cli" {
		return ""
	}
	return i.Entrypoint
}

func (i *Info) note(r *record) {
	i.Records++
	if r.isMessage() {
		i.Messages++
	}
	if i.Dir == "" {
		i.Dir = strings.Clone(r.dir)
	}
	if i.Entrypoint == "" {
		i.Entrypoint = Clip(r.entrypoint, nameChars)
	}
	// The name that a person gave last outranks the first that was made up.
	madeUp := r.kind == "summary" || r.kind == "ai-title"
	if r.kind == "custom-title" || (madeUp && i.Title == "") {
		i.Title = Clip(r.title, previewChars)
	}
}

// Turns calls visit with each turn in file order, until it returns false.
// A turn's text keeps its whole line in memory: clone or clip what you keep.
func (c Conversation) Turns(ctx context.Context, visit func(recalled.Turn) bool) (Info, error) {
	return c.turnsWhile(ctx, func(Info) bool { return true }, visit)
}

// turnsWhile is Turns, given up as soon as what is known of the file is not wanted.
func (c Conversation) turnsWhile(
	ctx context.Context, wanted func(Info) bool, visit func(recalled.Turn) bool,
) (Info, error) {
	var info Info
	var turns splitter
	skipped, err := c.records(ctx, func(r *record) bool {
		info.note(r)
		return wanted(info) && turns.split(r, visit)
	})
	info.Turns = turns.count
	info.Skipped = skipped
	return info, err
}

func (c Conversation) records(ctx context.Context, visit func(*record) bool) (recalled.Skipped, error) {
	return c.scan(ctx, 0, nil, visit)
}

// scan passes visit the records from a byte offset on, of only the lines that filter lets through.
func (c Conversation) scan(
	ctx context.Context, offset int64, filter filter, visit func(*record) bool,
) (recalled.Skipped, error) {
	file, err := c.store.files.Open(c.name())
	if err != nil {
		return recalled.Skipped{Unreadable: 1}, fmt.Errorf("read conversation %s: %w", c.ID, err)
	}
	defer file.Close()
	var source io.Reader = file
	if at, ok := file.(io.ReaderAt); ok && offset > 0 {
		source = io.NewSectionReader(at, offset, 1<<62)
	}
	var skipped recalled.Skipped
	oversized, err := readBlocks(ctx, source, func(block []byte) bool {
		for line := range filter.lines(block) {
			if r, ok := parseRecord(line, &skipped); ok && !visit(&r) {
				return false
			}
		}
		return true
	})
	skipped.OversizedLines = oversized
	if err != nil {
		skipped.Unreadable++
		return skipped, fmt.Errorf("read conversation %s: %w", c.ID, err)
	}
	return skipped, nil
}

// readEach maps conversations through read on several cores, keeping their order.
func readEach[T any](ctx context.Context, all []Conversation, read func(Conversation) T) ([]T, error) {
	const maxReaders = 8
	results := make([]T, len(all))
	var next atomic.Int64
	var readers sync.WaitGroup
	for range min(len(all), runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(all)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				results[i] = read(all[i])
			}
		})
	}
	readers.Wait()
	return results, ctx.Err()
}
