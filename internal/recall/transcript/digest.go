package transcript

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// DigestOptions choose the conversations of a digest.
type DigestOptions struct {
	N               int    // at most MaxDigest; zero means DefaultDigest
	Except          string // the ID of the caller's own conversation
	IncludeHeadless bool
}

// Summary is one conversation of a digest.
type Summary struct {
	ID string `json:"sessionId"`
	Written
	Turns int `json:"turnCount"`
	Ends
	Anchors AnchorLists `json:"anchors"`
	// CatchUp marks a conversation that read transcripts and edited nothing.
	CatchUp    bool   `json:"catchUp,omitempty"`
	Entrypoint string `json:"entrypoint,omitempty"`
}

// Digest is the newest conversations of a space.
type Digest struct {
	Dir       string    `json:"cwd"`
	Summaries []Summary `json:"sessions"`
	// Total adds Unread to the summaries, though some of those may be headless or without turns.
	Total     int  `json:"total"`
	Truncated bool `json:"truncated"`
	// Unread counts the older files, which were not opened.
	Unread          int     `json:"unread"`
	HeadlessSkipped int     `json:"headlessSkipped"`
	Skipped         Skipped `json:"skipped,omitzero"`
}

// Digest summarises the newest conversations started in dir.
// It opens files newest first, and none once it has enough.
func (s *Store) Digest(ctx context.Context, dir string, opts DigestOptions) (Digest, error) {
	all, skipped, err := s.In(dir)
	if err != nil {
		return Digest{}, err
	}
	digest, err := DigestOf(ctx, all, skipped, opts)
	digest.Dir = dir
	return digest, err
}

// DigestOf is [Store.Digest] for conversations that the caller chose, having skipped some.
func DigestOf(ctx context.Context, all []Conversation, skipped Skipped, opts DigestOptions) (Digest, error) {
	digest := Digest{Summaries: []Summary{}, Skipped: skipped}
	n, err := limit("the number of conversations", cmp.Or(opts.N, DefaultDigest), MaxDigest)
	if err != nil {
		return digest, err
	}
	unread := slices.DeleteFunc(slices.Clone(all), func(c Conversation) bool { return strings.EqualFold(c.ID, opts.Except) })
	wanted := func(info Info) bool { return opts.IncludeHeadless || !info.Headless() }
	for len(unread) > 0 && len(digest.Summaries) < n {
		batch := unread[:min(len(unread), n-len(digest.Summaries))]
		unread = unread[len(batch):]
		readings, err := readEach(ctx, batch, func(c Conversation) summarised { return c.summarise(ctx, wanted) })
		if err != nil {
			return digest, err
		}
		for _, r := range readings {
			digest.Skipped.add(r.info.Skipped)
			switch {
			case !wanted(r.info):
				digest.HeadlessSkipped++
			case r.info.Turns > 0:
				digest.Summaries = append(digest.Summaries, r.Summary)
			case r.info.Skipped == Skipped{}: // else its damage is counted
				digest.Skipped.EmptyFiles++
			}
		}
	}
	digest.Unread, digest.Truncated = len(unread), len(unread) > 0
	digest.Total = len(digest.Summaries) + digest.Unread
	return digest, nil
}

type summarised struct {
	Summary
	info Info
}

func (c Conversation) summarise(ctx context.Context, wanted func(Info) bool) summarised {
	var found collector
	var readTranscripts, edited bool
	info, _ := c.turnsWhile(ctx, wanted, func(turn Turn) bool { // an error is counted in info
		if turn.Role == RoleToolUse {
			readTranscripts = readTranscripts || strings.HasPrefix(turn.Tool, "necromancy_") || strings.Contains(turn.Tool, "__necromancy_")
			edited = edited || slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, turn.Tool)
		}
		return found.visit(turn)
	})
	return summarised{info: info, Summary: Summary{
		ID: c.ID, Written: c.written(), Turns: info.Turns,
		Ends: found.ends(), Anchors: found.lists(digestAnchorsKept),
		CatchUp: readTranscripts && !edited, Entrypoint: info.shownEntrypoint(),
	}}
}
