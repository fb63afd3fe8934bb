package landed

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// project plays a team at random, and remembers what is true of each commit.
type project struct {
	random  *rand.Rand
	commits []*modelCommit

	main *modelCommit
	// side is a line that main will merge, and sideBase the last commit of main that it has.
	side, sideBase *modelCommit
	tips           []*modelCommit
	// heads are the requests that got a reviewer's commit.
	heads []*modelCommit

	// mergedAs gives the commit of main or side that took a branch's commit in.
	mergedAs map[*modelCommit]*modelCommit
	// takesBack marks the commits that undo an earlier commit of their branch.
	takesBack map[*modelCommit]bool
	// squashes are the commits of main that may be reverted, and reverted those that were.
	squashes []*modelCommit
	reverted map[*modelCommit]bool
	// crowded marks the batches in which two branches touch one file, which no proof covers.
	crowded map[*modelCommit]bool
}

func newProject(seed uint64) *project {
	p := &project{
		random:    rand.New(rand.NewPCG(seed, 0)),
		mergedAs:  map[*modelCommit]*modelCommit{},
		takesBack: map[*modelCommit]bool{},
		reverted:  map[*modelCommit]bool{},
		crowded:   map[*modelCommit]bool{},
	}
	first := content{}
	for file := range modelFiles {
		first[slot{file: file, index: nameSlot}] = fmt.Sprint("file", file)
	}
	p.main = p.commit(first)
	return p
}

func (p *project) commit(c content, parents ...*modelCommit) *modelCommit {
	p.commits = append(p.commits, &modelCommit{mark: len(p.commits) + 1, parents: parents, content: c})
	return p.commits[len(p.commits)-1]
}

func pick[T any](p *project, list []T) T { return list[p.random.IntN(len(list))] }

// change sets a slot of a random file. It returns parent if that file is deleted.
func (p *project) change(parent *modelCommit, index int, value string) *modelCommit {
	file := p.random.IntN(modelFiles)
	if parent.content.path(file) == "" {
		return parent
	}
	return p.commit(parent.content.with(slot{file: file, index: index}, value), parent)
}

// edit writes a value that nobody else ever writes, so that no branch lands by chance.
func (p *project) edit(parent *modelCommit) *modelCommit {
	return p.change(parent, p.random.IntN(modelSlots), fmt.Sprint("edit ", len(p.commits)))
}

func (p *project) step() {
	if len(p.tips) == 0 {
		p.tips = append(p.tips, p.edit(p.main))
	}
	// Teams mostly work on their latest branches.
	recent := p.tips[max(len(p.tips)-4, 0):]
	tip := &recent[p.random.IntN(len(recent))]
	actions := []string{
		"branch", "branch", "branch", "stack", "commit", "commit", "commit", "take back", "update",
		"main", "main", "main", "squash", "squash", "batch", "batch", "batch", "rebase", "merge", "review", "revert",
		"side", "side", "side", "rare",
	}
	switch pick(p, actions) {
	case "branch":
		p.tips = append(p.tips, p.edit(p.main))
	case "stack":
		p.tips = append(p.tips, p.edit(*tip))
	case "commit":
		*tip = p.edit(*tip)
	case "take back":
		*tip = p.takeBack(*tip)
	case "update":
		*tip = p.update(*tip)
	case "main":
		p.main = p.edit(p.main)
	case "squash":
		p.main = p.squash(p.main, *tip)
	case "batch":
		p.main = p.squash(p.main, *tip, pick(p, recent))
	case "rebase":
		p.rebase(*tip)
	case "merge":
		p.merge(*tip)
	case "review":
		p.heads = append(p.heads, p.edit(*tip))
		p.main = p.squash(p.main, p.heads[len(p.heads)-1])
	case "revert":
		p.revert()
	case "side":
		p.stepSide(*tip)
	case "rare":
		// A branch deletes a file, and main moves one, which may be the same.
		// Both cause many conflicts, so they come late.
		if len(p.commits) > 20 {
			p.tips = append(p.tips, p.change(p.main, nameSlot, ""))
			p.main = p.change(p.main, nameSlot, fmt.Sprint("moved", len(p.commits)))
		}
	}
}

// own lists the commits on a tip's first-parent line that main lacks, newest first.
func (p *project) own(tip *modelCommit) []*modelCommit {
	inMain := p.main.history()
	var own []*modelCommit
	for c := tip; !inMain[c]; c = c.parents[0] {
		own = append(own, c)
	}
	return own
}

// unmerged returns the commits that merging a tip would bring, newest first, and the commit that they start from.
func (p *project) unmerged(tip *modelCommit) (commits []*modelCommit, from *modelCommit) {
	from = tip
	var lastUpdate *modelCommit
	for _, c := range p.own(tip) {
		if p.mergedAs[c] != nil {
			break
		}
		if len(c.parents) == 2 && lastUpdate == nil {
			lastUpdate = c.parents[1]
		}
		commits = append(commits, c)
		from = c.parents[0]
	}
	if lastUpdate != nil {
		from = lastUpdate
	}
	return commits, from
}

// untouched reports that none of a tip's commits has been merged.
func (p *project) untouched(tip *modelCommit) bool {
	commits, _ := p.unmerged(tip)
	return len(commits) > 0 && len(commits) == len(p.own(tip))
}

func (p *project) takeBack(tip *modelCommit) *modelCommit {
	own := p.own(tip)
	if len(own) == 0 {
		return tip
	}
	undone := pick(p, own)
	result, clean := tip.content.merged(undone.content, undone.parents[0].content)
	if !clean || len(undone.parents) == 2 || maps.Equal(result, tip.content) {
		return tip
	}
	tip = p.commit(result, tip)
	p.takesBack[tip] = true
	return tip
}

func (p *project) update(tip *modelCommit) *modelCommit {
	_, from := p.unmerged(tip)
	result, clean := tip.content.merged(from.content, p.main.content)
	if !clean || !p.untouched(tip) || from == p.main {
		return tip
	}
	return p.commit(result, tip, p.main)
}

// squash brings the tips into a line in one commit, and returns the line's head.
func (p *project) squash(line *modelCommit, tips ...*modelCommit) *modelCommit {
	result := line.content
	var brought []*modelCommit
	touchedBy := map[int]*modelCommit{}
	crowded := false
	for _, tip := range slices.Compact(tips) {
		commits, from := p.unmerged(tip)
		next, clean := result.merged(from.content, tip.content)
		if inLine := line.history(); !clean || (!inLine[from] && !inLine[p.mergedAs[from]]) {
			return line
		}
		for _, c := range commits {
			for _, s := range c.content.differences(c.parents[0].content) {
				crowded = crowded || (touchedBy[s.file] != nil && touchedBy[s.file] != tip)
				touchedBy[s.file] = tip
			}
		}
		result = next
		brought = append(brought, commits...)
	}
	if len(result.differences(line.content)) == 0 {
		return line
	}
	squash := p.commit(result, line)
	for _, c := range brought {
		p.mergedAs[c] = squash
	}
	p.crowded[squash] = crowded
	if line == p.main {
		p.squashes = append(p.squashes, squash)
	}
	return squash
}

func (p *project) rebase(tip *modelCommit) {
	commits, _ := p.unmerged(tip)
	if slices.ContainsFunc(commits, func(c *modelCommit) bool { return len(c.parents) == 2 }) {
		return
	}
	for _, c := range slices.Backward(commits) {
		p.main = p.squash(p.main, c)
	}
}

func (p *project) merge(tip *modelCommit) {
	commits, from := p.unmerged(tip)
	if result, clean := p.main.content.merged(from.content, tip.content); clean && p.untouched(tip) {
		p.main = p.commit(result, p.main, tip)
		for _, c := range commits {
			p.mergedAs[c] = p.main
		}
	}
}

func (p *project) revert() {
	if len(p.squashes) == 0 {
		return
	}
	squash := pick(p, p.squashes)
	result, clean := p.main.content.merged(squash.content, squash.parents[0].content)
	if clean && !p.reverted[squash] {
		p.main = p.commit(result, p.main)
		p.reverted[squash] = true
	}
}

func (p *project) stepSide(tip *modelCommit) {
	if p.side == nil {
		p.side = p.edit(p.main)
		p.sideBase = p.main
		return
	}
	both, clean := p.side.content.merged(p.sideBase.content, p.main.content)
	switch action := pick(p, []string{"squash", "squash", "update", "merge"}); {
	case action == "squash" && p.side != p.main:
		p.side = p.squash(p.side, tip)
	case action == "update" && clean && p.sideBase != p.main:
		p.side = p.commit(both, p.side, p.main)
		p.sideBase = p.main
	case action == "merge" && clean && p.side != p.sideBase:
		p.main = p.commit(both, p.main, p.side)
		p.side = nil
	}
}
