package transcript

import (
	"cmp"
	"context"
	"errors"
)

// Match is a turn that holds what was searched for.
type Match struct {
	Place
	Snippet string `json:"snippet"`
}

// Matches is the result of searching one conversation.
type Matches struct {
	Matches   []Match `json:"matches"`
	Total     int     `json:"total"`
	Truncated bool    `json:"truncated"`
	Skipped   Skipped `json:"skipped,omitzero"`
}

// Search returns the first matching turns, at most [MaxMatches].
func (c Conversation) Search(ctx context.Context, query Query, most int) (Matches, error) {
	most, limitErr := limit("limit", most, MaxMatches)
	p, err := query.compile()
	if err := errors.Join(limitErr, err); err != nil || query.Text == "" {
		return Matches{Matches: []Match{}}, err
	}
	found, _, err := c.search(ctx, p, most)
	return found, err
}

func (c Conversation) search(ctx context.Context, p pattern, most int) (Matches, Info, error) {
	found := Matches{Matches: []Match{}}
	info, err := c.Turns(ctx, func(turn Turn) bool {
		if bounds := p.find(turn.Text); bounds != nil {
			if found.Total++; found.Total <= most {
				found.Matches = append(found.Matches, Match{turn.Place, snippet(turn.Text, bounds)})
			}
		}
		return true
	})
	found.Truncated, found.Skipped = found.Total > most, info.Skipped
	return found, info, err
}

// SearchOptions bound a search of many conversations.
type SearchOptions struct {
	Dir     string // search only this space
	Limit   int    // conversations to report, at most MaxHits
	MaxScan int    // conversations to read, newest first; zero means MaxScanned
}

// Hit is a matching conversation, with its first match.
type Hit struct {
	Dir        string `json:"cwd"`
	ID         string `json:"sessionId"`
	MatchCount int    `json:"matchCount"`
	Match
	Written
	Messages int `json:"messageCount"`
}

// Hits is the result of searching many conversations.
type Hits struct {
	Hits          []Hit   `json:"sessions"`
	Total         int     `json:"total"`
	Truncated     bool    `json:"truncated"`
	Scanned       int     `json:"scanned"`
	ScanTruncated bool    `json:"scanTruncated"`
	Skipped       Skipped `json:"skipped,omitzero"`
}

// Search returns the matching conversations, newest first. It decodes only the
// lines that may match, and then the whole of the files that it reports.
func (s *Store) Search(ctx context.Context, query Query, opts SearchOptions) (Hits, error) {
	return searchAmong(ctx, query, opts, func() ([]Conversation, Skipped, error) { return s.inOrAll(opts.Dir) })
}

// SearchIn is [Store.Search] for conversations that the caller chose.
func SearchIn(ctx context.Context, all []Conversation, query Query, opts SearchOptions) (Hits, error) {
	return searchAmong(ctx, query, opts, func() ([]Conversation, Skipped, error) { return all, Skipped{}, nil })
}

func searchAmong(ctx context.Context, query Query, opts SearchOptions, list func() ([]Conversation, Skipped, error)) (Hits, error) {
	result := Hits{Hits: []Hit{}}
	most, limitErr := limit("limit", opts.Limit, MaxHits)
	p, err := query.compile()
	if err := errors.Join(limitErr, notNegative("maxSessions", opts.MaxScan), err); err != nil {
		return result, err
	}
	all, skipped, err := list()
	if err != nil || query.Text == "" {
		return result, err
	}
	result.Skipped = skipped
	result.Scanned = min(len(all), cmp.Or(opts.MaxScan, MaxScanned))
	result.ScanTruncated = result.Scanned < len(all)

	probes, err := readEach(ctx, all[:result.Scanned], func(c Conversation) probe { return c.probe(ctx, p) })
	if err != nil {
		return result, err
	}
	var reported []Conversation
	for i, probe := range probes {
		if probe.matches {
			result.Total++
		}
		if probe.matches && result.Total <= most {
			reported = append(reported, all[i])
		} else {
			result.Skipped.add(probe.skipped)
		}
	}
	result.Truncated = result.Total > most
	err = result.describe(ctx, reported, p)
	return result, err
}

func (s *Store) inOrAll(dir string) ([]Conversation, Skipped, error) {
	if dir != "" {
		return s.In(dir)
	}
	folders, err := s.folders()
	all, skipped := s.list(folders...)
	return all, skipped, err
}

type probe struct {
	matches bool
	skipped Skipped
}

// probe reads up to the first turn that matches.
func (c Conversation) probe(ctx context.Context, p pattern) (result probe) {
	var turns splitter
	result.skipped, _ = c.scan(ctx, 0, p.filter, func(r *record) bool { // an error is counted in skipped
		return turns.split(r, func(turn Turn) bool {
			result.matches = p.find(turn.Text) != nil
			return !result.matches
		})
	})
	return result
}

func (h *Hits) describe(ctx context.Context, reported []Conversation, p pattern) error {
	type reading struct {
		Matches
		info Info
	}
	readings, err := readEach(ctx, reported, func(c Conversation) reading {
		found, info, _ := c.search(ctx, p, 1) // an error is counted in info
		return reading{found, info}
	})
	for i, r := range readings {
		h.Skipped.add(r.info.Skipped)
		if r.Total == 0 { // the file changed since it was probed
			continue
		}
		c := reported[i]
		h.Hits = append(h.Hits, Hit{
			Dir: cmp.Or(r.info.Dir, c.folder), ID: c.ID, MatchCount: r.Total, Match: r.Matches.Matches[0],
			Written: c.written(), Messages: r.info.Messages,
		})
	}
	return err
}
