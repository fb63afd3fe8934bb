package transcript

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// DigestOptions choose the conversations of a digest.
type DigestOptions struct {
	N               int    // at most MaxDigest; zero means DefaultDigest
	Except          string // the ID of the caller's own conversation
	IncludeHeadless bool
}

// Digest summarises the newest conversations started in dir.
// It opens files newest first, and none once it has enough.
func (s *Store) Digest(ctx context.Context, dir string, opts DigestOptions) (recalled.Digest, error) {
	all, skipped, err := s.In(dir)
	if err != nil {
		return recalled.Digest{}, err
	}
	digest, err := DigestOf(ctx, all, skipped, opts)
	digest.Dir = dir
	return digest, err
}

// DigestOf is [Store.Digest] for conversations that the caller chose, having skipped some.
func DigestOf(
	ctx context.Context, all []Conversation, skipped recalled.Skipped, opts DigestOptions,
) (recalled.Digest, error) {
	digest := recalled.Digest{Summaries: []recalled.Summary{}, Skipped: skipped}
	n, err := limit("the number of conversations", cmp.Or(opts.N, recalled.DefaultDigest), recalled.MaxDigest)
	if err != nil {
		return digest, err
	}
	unread := slices.DeleteFunc(slices.Clone(all), func(c Conversation) bool {
		return strings.EqualFold(c.ID, opts.Except)
	})
	wanted := func(info Info) bool { return opts.IncludeHeadless || !info.Headless() }
	for len(unread) > 0 && len(digest.Summaries) < n {
		batch := unread[:min(len(unread), n-len(digest.Summaries))]
		unread = unread[len(batch):]
		readings, err := readEach(ctx, batch, func(c Conversation) summarised { return c.summarise(ctx, wanted) })
		if err != nil {
			return digest, err
		}
		for _, r := range readings {
			digest.Skipped.Add(r.info.Skipped)
			switch {
			case !wanted(r.info):
				digest.HeadlessSkipped++
			case r.info.Turns > 0:
				digest.Summaries = append(digest.Summaries, r.Summary)
			case r.info.Skipped == recalled.Skipped{}: // else its damage is counted
				digest.Skipped.EmptyFiles++
			}
		}
	}
	digest.Unread = len(unread)
	digest.Truncated = len(unread) > 0
	digest.Total = len(digest.Summaries) + digest.Unread
	return digest, nil
}

// readsTranscripts reports that a tool is a necromancy tool, under any server's prefix.
func readsTranscripts(tool string) bool {
	return strings.HasPrefix(tool, "necromancy_") || strings.Contains(tool, "__necromancy_")
}

type summarised struct {
	recalled.Summary
	info Info
}

func (c Conversation) summarise(ctx context.Context, wanted func(Info) bool) summarised {
	var found collector
	var readTranscripts, edited bool
	info, _ := c.turnsWhile(ctx, wanted, func(turn recalled.Turn) bool { // an error is counted in info
		if turn.Role == recalled.RoleToolUse {
			readTranscripts = readTranscripts || readsTranscripts(turn.Tool)
			edited = edited || slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, turn.Tool)
		}
		return found.visit(turn)
	})
	return summarised{info: info, Summary: recalled.Summary{
		ID: c.ID, Written: c.written(), Turns: info.Turns,
		Ends: found.ends(), Anchors: found.lists(digestAnchorsKept),
		CatchUp: readTranscripts && !edited, Entrypoint: info.shownEntrypoint(),
	}}
}
