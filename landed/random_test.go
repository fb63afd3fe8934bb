package landed

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// moment is a base and the commits that exist beside it.
type moment struct {
	base        *modelCommit
	tips, heads []*modelCommit
}

func (m moment) judge(t *rapid.T, r *testrepo.Repo, cache bool) []Result {
	request := Request{
		Dir:      r.Dir,
		Bases:    []string{m.base.id},
		Tips:     idsOf(m.tips),
		Carriers: idsOf(m.heads),
		Cache:    cache,
	}
	results, err := Judge(context.Background(), request)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// playProject returns a finished project in a repository, and some of the moments on the way.
func playProject(t *rapid.T) (*project, *testrepo.Repo, []moment) {
	p := newProject(rapid.Uint64().Draw(t, "seed"))
	var moments []moment
	for range 4 {
		for range 15 {
			p.step()
		}
		moments = append(moments, moment{base: p.main, tips: slices.Clone(p.tips), heads: slices.Clone(p.heads)})
	}
	r := testrepo.Init(t)
	importCommits(r, p.commits)
	return p, r, moments
}

func TestRandomHistories(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		p, r, moments := playProject(t)
		now := moments[len(moments)-1]
		results := now.judge(t, r, false)
		confirm(r, results...)
		for i, result := range results {
			seen[result.Verdict.String()]++
			seen[string(result.Proof)]++
			if fault := p.fault(now.tips[i], result); fault != "" {
				t.Fatalf("c%d against c%d: %s: %+v", now.tips[i].mark, now.base.mark, fault, result)
			}
		}

		i := p.random.IntN(len(results))
		alone := moment{base: now.base, tips: now.tips[i : i+1], heads: now.heads}.judge(t, r, false)
		if !reflect.DeepEqual(alone[0], results[i]) {
			t.Fatalf("alone: %+v\namong others: %+v", alone[0], results[i])
		}
	})
	kinds := []string{"landed", "changed-since", "reverted", "not-landed"}
	for _, proof := range Proofs() {
		kinds = append(kinds, string(proof))
	}
	for _, kind := range kinds {
		if seen[kind] == 0 {
			t.Errorf("no history led to %q", kind)
		}
	}
	t.Log(seen)
}

// fault says what is wrong with a result, going by what the project did, or "".
func (p *project) fault(tip *modelCommit, result Result) string {
	inMain := p.main.history()
	own := p.own(tip)
	merged := len(own) == 0 || inMain[p.mergedAs[tip]]
	switch {
	case result.Verdict == Unknown:
		return "it has no verdict"
	case result.Verdict == Landed && len(own) > 0 && !p.mainHasNow(own):
		return "main does not have it now"
	case len(own) == 0 && result.Proof != ByAncestor:
		return "it is an ancestor"
	case result.Proof == ByCarried && !merged:
		return "no merged request has it"
	case result.Verdict.Proved() && !merged && p.hasUnlandedWork(own):
		return "it has work that main never got"
	case len(own) == 0 || !merged || !p.plainlyMerged(own):
		return ""
	}

	reverts := 0
	for _, c := range own {
		if p.reverted[p.mergedAs[c]] {
			reverts++
		}
	}
	switch {
	case result.Verdict == Reverted && p.takenOutOfMain(own):
		return ""
	case reverts == 0 && !result.Verdict.Proved():
		return "it was merged"
	case reverts == len(own) && result.Verdict.Proved():
		return "it was reverted"
	}
	return ""
}

// mainHasNow reports that main has what the tip's own last commit wrote.
func (p *project) mainHasNow(own []*modelCommit) bool {
	tip := own[0]
	if len(tip.parents) == 2 || p.takesBack[tip] {
		return true
	}
	changed := tip.content.differences(tip.parents[0].content)
	return !slices.ContainsFunc(changed, func(s slot) bool { return p.main.content[s] != tip.content[s] })
}

// takenOutOfMain reports that a commit of main undid one of the branch's changes, as a branch stacked on it may.
func (p *project) takenOutOfMain(own []*modelCommit) bool {
	for inMain := range p.main.history() {
		for _, c := range own {
			for _, s := range c.content.differences(c.parents[0].content) {
				hadIt := len(inMain.parents) > 0 && inMain.parents[0].content[s] == c.content[s]
				if hadIt && inMain.content[s] == c.parents[0].content[s] && p.main.content[s] != c.content[s] {
					return true
				}
			}
		}
	}
	return false
}

// hasUnlandedWork reports that the tip has a value that main never had, or that
// main has a value which the branch wrote and then took back.
func (p *project) hasUnlandedWork(own []*modelCommit) bool {
	tip := own[0]
	for _, c := range own {
		if len(c.parents) == 2 {
			continue
		}
		for _, s := range c.content.differences(c.parents[0].content) {
			everHad := false
			for inMain := range p.main.history() {
				everHad = everHad || inMain.content[s] == tip.content[s]
			}
			keepsDraft := !p.takesBack[c] && c.content[s] != tip.content[s] && c.content[s] == p.main.content[s]
			if !everHad || keepsDraft {
				return true
			}
		}
	}
	return false
}

// plainlyMerged reports that a proof must hold, since the branch was merged in none of the ways that have none.
func (p *project) plainlyMerged(own []*modelCommit) bool {
	parts := map[*modelCommit]bool{}
	updated := false
	for _, c := range own {
		if p.takesBack[c] || p.crowded[p.mergedAs[c]] {
			return false
		}
		parts[p.mergedAs[c]] = true
		updated = updated || len(c.parents) == 2
	}
	// A tip that was merged as part of a longer branch needs a carrier, which only reviewed requests have.
	for _, c := range p.commits {
		isLater := len(c.parents) > 0 && slices.Contains(own, c.parents[0]) && !slices.Contains(own, c)
		if isLater && p.mergedAs[c] == p.mergedAs[c.parents[0]] && !slices.Contains(p.heads, c) {
			return false
		}
	}
	return !updated || len(parts) == 1
}

func TestCachedEqualsFresh(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		p, r, moments := playProject(t)
		// After the base has advanced and reverted, it is rewritten to any commit at all, and then restored.
		now := moments[len(moments)-1]
		rewritten := moment{base: pick(p, p.commits), tips: now.tips, heads: now.heads}
		one := moment{base: moments[2].base, tips: now.tips[len(now.tips)-1:]}
		for _, m := range slices.Concat([]moment{one}, moments, []moment{rewritten, now}) {
			fresh := m.judge(t, r, false)
			for i, cached := range m.judge(t, r, true) {
				if !reflect.DeepEqual(cached, fresh[i]) {
					t.Fatalf("cached: %+v\nfresh: %+v", cached, fresh[i])
				}
			}
		}
	})
}
