package landed

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// record is the verdict on one commit, judged alone against one base. Its exported fields are cached.
type record struct {
	Result Result
	// Restored lists the Paths that the branch touched, and then left as they were.
	Restored []string
	// FollowsMove marks a verdict that also depends on a path to which the base moved one of the files.
	FollowsMove bool
	// provisional marks a verdict that could change with no new commit, as when a missing object is fetched.
	provisional bool
}

// records holds a record for each commit, by its ID.
type records map[string]*record

// source gives verdicts from the cache if there is one, and otherwise from a pass over history.
type source struct {
	repo  *git.Repo
	cache *cache // nil if the request has none
	// The passes for several bases share the facts. With a cache, they are nil until a pass needs them.
	facts *history.Facts
}

// startingFacts returns what an earlier call under the same context has read, or else no facts.
func startingFacts(ctx context.Context, repo *git.Repo) *history.Facts {
	if facts, found := git.TakeOver[*history.Facts](ctx, repo); found {
		return facts
	}
	return history.NewFacts()
}

// results judges the tips against one base.
func (s *source) results(ctx context.Context, base string, tips, carriers []string) []Result {
	if len(tips) == 0 {
		return nil
	}
	var judged records
	if s.cache != nil {
		judged = s.cachedRecords(ctx, base, slices.Concat(tips, carriers))
	} else {
		judged = s.freshRecords(ctx, base, tips, carriers)
	}
	results := make([]Result, len(tips))
	for i, tip := range tips {
		results[i] = judged[tip].Result
		if judged[tip].provisional && results[i].Verdict == Unknown && s.repo.Partial() {
			results[i].Reason += "; this is a partial clone, and `git shepherd list --fetch` gets what it lacks"
		}
	}
	carry(ctx, s.repo, results, judged, carriersByCommit(judged, carriers))
	return results
}

func (s *source) freshRecords(ctx context.Context, base string, tips, carriers []string) records {
	p := newPass(ctx, s.repo, s.facts, base, slices.Concat(tips, carriers))
	p.skipIdleCarriers(tips, carriers)
	p.run(ctx, (*judge).giveVerdict)
	return p.records()
}

// cachedRecords judges only the commits that have no cached verdict which holds for this base.
func (s *source) cachedRecords(ctx context.Context, base string, commits []string) records {
	judged := s.cache.loadVerdicts(base)
	moved := len(judged) == 0
	if moved {
		// Some branch nearly always needs the facts, so they load while git is asked what is new.
		var both sync.WaitGroup
		both.Go(s.loadFacts)
		judged = s.outlastingRecords(ctx, base)
		both.Wait()
	}
	missing := slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return judged[id] != nil })
	if len(missing) > 0 {
		s.loadFacts()
		maps.Copy(judged, s.freshRecords(ctx, base, missing, nil))
	}
	learnt := slices.ContainsFunc(missing, func(id string) bool { return !judged[id].provisional })
	if (learnt || moved) && ctx.Err() == nil {
		s.cache.saveVerdicts(base, judged)
	}
	return judged
}

func (s *source) loadFacts() {
	if s.facts == nil {
		s.facts = s.cache.loadFacts()
	}
}

func (s *source) saveFacts() {
	if s.cache != nil && s.facts != nil && s.facts.WorthSaving() {
		s.cache.saveFacts(s.facts)
	}
}
