package landed

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Screen is Check for a caller that runs again and again, and acts only on a
// verdict of least or better. It remembers the tips that fell short, and judges
// one again only when the base's new commits could have lifted it. So a result
// below least may date from an earlier base; one that reaches least never does.
func Screen(ctx context.Context, dir, base string, tips []string, least Verdict) ([]Result, error) {
	return checkWith(ctx, dir, base, tips, func(repo *git.Repo) map[string]*branch {
		earlier := loadCache(repo)
		byTip := map[string]*branch{}
		if since, ok := readNews(ctx, repo, earlier.Base, base); ok {
			for _, s := range earlier.Shortfalls {
				if s.Verdict < least && !since.mayLift(s) {
					byTip[s.Tip] = &branch{Result: s.Result, prospects: s.Prospects}
				}
			}
		}
		open := slices.DeleteFunc(slices.Clone(tips), func(tip string) bool { return byTip[tip] != nil })
		maps.Copy(byTip, judgeAll(ctx, repo, base, open, (*judge).noteProspects))
		now := cache{Base: base}
		for _, tip := range slices.Compact(slices.Sorted(slices.Values(tips))) {
			if b := byTip[tip]; b.Verdict != Unknown && b.Verdict < least {
				now.Shortfalls = append(now.Shortfalls, shortfall{b.Result, b.prospects})
			}
		}
		if ctx.Err() == nil {
			now.save(repo, earlier)
		}
		return byTip
	})
}

// shortfall is a verdict that was not good enough, and what could change it.
type shortfall struct {
	Result
	Prospects prospects
}

type prospects struct {
	// Awaited has the keys of what the tip and the witness have at the branch's paths.
	Awaited []uint64
	// Unchanged lists the paths that the branch touched, and left as they were.
	Unchanged []string
	// Undone marks a branch that had a witness which a later commit undid.
	Undone bool
}

func arrivalKey(path string, e entry) uint64 {
	sum := fnv.New64a()
	sum.Write(append(binary.BigEndian.AppendUint32(e.blob[:], e.mode), path...))
	return sum.Sum64()
}

func (j *judge) noteProspects() {
	hope := &j.branch.prospects
	for i := range j.paths.list {
		p := &j.paths.list[i]
		name := j.names[p.path]
		hope.Awaited = append(hope.Awaited, arrivalKey(name, p.to))
		if w := j.branch.witness; w != nil && j.index.at(w, p) != p.to {
			hope.Awaited = append(hope.Awaited, arrivalKey(name, j.index.at(w, p)))
		}
		if !p.changed() {
			hope.Unchanged = append(hope.Unchanged, name)
		}
	}
}

// news is what a base has gained.
type news struct {
	commits  map[string]bool
	arrivals map[uint64]bool
	// touches lists, for each path, the paths of each new commit that changed it.
	touches map[string][][]string
}

// readNews reports false unless base is old, or has only added to it.
func readNews(ctx context.Context, repo *git.Repo, old, base string) (news, bool) {
	n := news{map[string]bool{}, map[uint64]bool{}, map[string][][]string{}}
	if old == base || !git.IsID(old) {
		return n, old == base
	}
	g, err := readGraph(ctx, repo, base, []string{old})
	if err != nil || !g.node(old).mainline {
		return n, false
	}
	d, fresh := newDiffs(repo), g.base[g.node(old).order+1:]
	for _, c := range fresh {
		c.diff = d.want(c.firstParent(), c)
	}
	d.read(ctx)
	for _, c := range fresh {
		if n.commits[c.id] = true; c.cut || c.diff.err != nil {
			return n, false
		}
		paths := make([]string, len(c.diff.changes))
		for i, changed := range c.diff.changes {
			paths[i] = d.paths[changed.path]
			n.arrivals[arrivalKey(paths[i], changed.to)] = true
			n.touches[paths[i]] = append(n.touches[paths[i]], paths)
		}
	}
	return n, true
}

// mayLift reports whether the news could give a better verdict.
func (n news) mayLift(s shortfall) bool {
	if slices.ContainsFunc(s.Commits, func(id string) bool { return n.commits[id] }) ||
		slices.ContainsFunc(s.Prospects.Awaited, func(key uint64) bool { return n.arrivals[key] }) {
		return true
	}
	// Only a commit that keeps to the branch's paths can be a replay of it.
	keepsToPaths := func(paths []string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { _, own := slices.BinarySearch(s.Paths, path); return !own })
	}
	some, all := false, true
	for _, path := range s.Paths {
		if s.Prospects.Undone && len(n.touches[path]) > 0 {
			return true
		}
		replayed := slices.ContainsFunc(n.touches[path], keepsToPaths)
		some, all = some || replayed, all && (replayed || slices.Contains(s.Prospects.Unchanged, path))
	}
	// A witness that stands gives way to a replay only after a revert, and that replay brings every change again.
	return some && (all || s.Verdict != ChangedSince)
}
