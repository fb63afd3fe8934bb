package forge

import (
	"context"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// ForSweep returns the source in the form that a sweep of a remote takes.
func (s *Source) ForSweep() sweep.RequestSource { return sweepSource{source: s} }

type sweepSource struct {
	source *Source
}

func (s sweepSource) Open(ctx context.Context) ([]sweep.Request, error) {
	open, err := s.source.OpenRequests(ctx)
	return forSweep(open), err
}

func (s sweepSource) Numbered(ctx context.Context, numbers []int) ([]sweep.Request, error) {
	byNumber, err := s.source.lookUp(ctx, numbers, false)
	return forSweep(slices.Collect(maps.Values(byNumber))), err
}

func (s sweepSource) Merged(ctx context.Context) ([]sweep.Request, error) {
	requests, err := s.source.checked(s.source.backend.listMerged(ctx))
	return forSweep(slices.DeleteFunc(requests, func(r Request) bool { return r.State != ledger.PullMerged })), err
}

func forSweep(requests []Request) []sweep.Request {
	var converted []sweep.Request
	for _, request := range requests {
		converted = append(converted, sweep.Request{
			Number: request.Number,
			Head:   request.Head,
			Base:   request.Base,
			Fork:   request.Fork,
			Draft:  request.Draft,
			Author: request.Author,
		})
	}
	return converted
}
