package transcript

import (
	"cmp"
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// Search returns the first matching turns, at most [recalled.MaxMatches].
func (c Conversation) Search(ctx context.Context, query Query, most int) (recalled.Matches, error) {
	most, limitErr := limit("limit", most, recalled.MaxMatches)
	p, err := query.compile()
	if err := errors.Join(limitErr, err); err != nil || query.Text == "" {
		return recalled.Matches{Matches: []recalled.Match{}}, err
	}
	found, _, err := c.search(ctx, p, most)
	return found, err
}

func (c Conversation) search(ctx context.Context, p pattern, most int) (recalled.Matches, Info, error) {
	found := recalled.Matches{Matches: []recalled.Match{}}
	info, err := c.Turns(ctx, func(turn recalled.Turn) bool {
		if bounds := p.find(turn.Text); bounds != nil {
			found.Total++
			if found.Total <= most {
				match := recalled.Match{Place: turn.Place, Snippet: snippet(turn.Text, bounds)}
				found.Matches = append(found.Matches, match)
			}
		}
		return true
	})
	found.Truncated = found.Total > most
	found.Skipped = info.Skipped
	return found, info, err
}

// SearchOptions bound a search of many conversations.
type SearchOptions struct {
	Dir     string // search only this space
	Limit   int    // conversations to report, at most MaxHits
	MaxScan int    // conversations to read, newest first; zero means MaxScanned
}

// Search returns the matching conversations, newest first. It decodes only the
// lines that may match, and then the whole of the files that it reports.
func (s *Store) Search(ctx context.Context, query Query, opts SearchOptions) (recalled.Hits, error) {
	return searchAmong(ctx, query, opts, func() ([]Conversation, recalled.Skipped, error) {
		return s.inOrAll(opts.Dir)
	})
}

// SearchIn is [Store.Search] for conversations that the caller chose.
func SearchIn(ctx context.Context, all []Conversation, query Query, opts SearchOptions) (recalled.Hits, error) {
	return searchAmong(ctx, query, opts, func() ([]Conversation, recalled.Skipped, error) {
		return all, recalled.Skipped{}, nil
	})
}

// lister lists conversations only when it is called, so that a bad query is refused first.
type lister func() ([]Conversation, recalled.Skipped, error)

func searchAmong(ctx context.Context, query Query, opts SearchOptions, list lister) (recalled.Hits, error) {
	result := recalled.Hits{Hits: []recalled.Hit{}}
	most, limitErr := limit("limit", opts.Limit, recalled.MaxHits)
	p, err := query.compile()
	if err := errors.Join(limitErr, notNegative("maxSessions", opts.MaxScan), err); err != nil {
		return result, err
	}
	all, skipped, err := list()
	if err != nil || query.Text == "" {
		return result, err
	}
	result.Skipped = skipped
	result.Scanned = min(len(all), cmp.Or(opts.MaxScan, recalled.MaxScanned))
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
			result.Skipped.Add(probe.skipped)
		}
	}
	result.Truncated = result.Total > most
	err = addHits(ctx, &result, reported, p)
	return result, err
}

func (s *Store) inOrAll(dir string) ([]Conversation, recalled.Skipped, error) {
	if dir != "" {
		return s.In(dir)
	}
	folders, err := s.folders()
	all, skipped := s.list(folders...)
	return all, skipped, err
}

type probe struct {
	matches bool
	skipped recalled.Skipped
}

// probe reads up to the first turn that matches.
func (c Conversation) probe(ctx context.Context, p pattern) (result probe) {
	var turns splitter
	result.skipped, _ = c.scan(ctx, 0, p.filter, func(r *record) bool { // an error is counted in skipped
		return turns.split(r, func(turn recalled.Turn) bool {
			result.matches = p.find(turn.Text) != nil
			return !result.matches
		})
	})
	return result
}

// addHits reads the whole of each conversation that is reported, to count its matches.
func addHits(ctx context.Context, h *recalled.Hits, reported []Conversation, p pattern) error {
	type reading struct {
		recalled.Matches
		info Info
	}
	readings, err := readEach(ctx, reported, func(c Conversation) reading {
		found, info, _ := c.search(ctx, p, 1) // an error is counted in info
		return reading{Matches: found, info: info}
	})
	for i, r := range readings {
		h.Skipped.Add(r.info.Skipped)
		if r.Total == 0 { // the file changed since it was probed
			continue
		}
		c := reported[i]
		h.Hits = append(h.Hits, recalled.Hit{
			Dir: cmp.Or(r.info.Dir, c.folder), ID: c.ID, MatchCount: r.Total, Match: r.Matches.Matches[0],
			Written: c.written(), Messages: r.info.Messages,
		})
	}
	return err
}
