package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// workLine is a session or a branch in the list by stage.
type workLine struct {
	report.Standing
	// notes name its agent and its pull request.
	notes []string
	size  *int64
	// depth counts the parents above it in its group.
	depth int
	// interrupted marks a session whose agent a crash ended.
	interrupted bool
}

// stageGroups are the groups of the list, in the order in which a person deals with them.
var stageGroups = []struct {
	stage report.Stage
	title string
	style display.Style
}{
	{stage: report.NeedsYou, title: "Needs you", style: display.Red},
	{stage: report.Working, title: "Working", style: display.Green},
	{stage: report.InReview, title: "In review", style: display.Cyan},
	{stage: report.Merged, title: "Merged", style: display.Yellow},
	{stage: report.Stale, title: "Stale", style: display.Bold},
	{stage: report.Elsewhere, title: "In other clones", style: display.Bold},
	{stage: report.Permanent, title: "Permanent", style: display.Bold},
}

// printByStage answers "what needs me?". Unless full is set, stale work takes one line, and the bases none.
func (p *program) printByStage(list *report.List, full bool) {
	lines := linesByStage(list)
	var groups []group
	for _, g := range stageGroups {
		if full || (g.stage != report.Stale && g.stage != report.Permanent) {
			groups = append(groups, workGroup(g.title, g.style, lines[g.stage]))
		}
	}
	p.printGroups(full, append(groups, detachedGroup(list))...)

	if stale := lines[report.Stale]; len(stale) > 0 {
		if !full {
			labels := make([]string, len(stale))
			for i, line := range stale {
				labels[i] = line.Row.Label
			}
			p.out.Styled(display.Bold, "Stale (%d): %s", len(stale), display.Few(labels, 2))
		}
		p.out.Line("To clear them, unless in review: git shepherd clean --older-than %dd", report.StaleAfterDays)
		p.out.Line("")
	}
	if len(lines[report.Permanent]) == len(list.Sessions)+len(list.Branches) {
		p.out.Line("No session or branch is in progress.")
	}
	p.out.Line("Base: %s. Next: git shepherd %s", list.Base, nextForWork(lines))
}

// linesByStage orders each stage's lines: sessions first, and then the most recent.
func linesByStage(list *report.List) map[report.Stage][]workLine {
	var all []workLine
	for _, session := range list.Sessions {
		notes := progressNotes(session.Progress)
		interrupted := session.Agent != nil && session.Agent.Status == report.AgentInterrupted
		line := workLine{Standing: session.Standing, notes: notes, size: session.Size, interrupted: interrupted}
		all = append(all, line)
	}
	for _, branch := range list.Branches {
		notes := progressNotes(report.Progress{Agent: branch.Agent, Request: branch.Request})
		line := workLine{Standing: branch.Standing, notes: notes}
		for _, tree := range list.Unadopted {
			if tree.Branch == branch.Branch {
				line.size = tree.Size
			}
		}
		all = append(all, line)
	}
	slices.SortStableFunc(all, func(a, b workLine) int { return compareRows(a.Row, b.Row) })
	lines := map[report.Stage][]workLine{}
	for _, line := range all {
		lines[line.Stage] = append(lines[line.Stage], line)
	}
	return lines
}

// underParents moves each stacked session to below its parent, where the group has both.
func underParents(lines []workLine) []workLine {
	present := map[string]bool{}
	for _, line := range lines {
		present[line.Row.Name] = line.Row.IsSession
	}
	children := map[string][]workLine{}
	var roots []workLine
	for _, line := range lines {
		if present[line.Parent] {
			children[line.Parent] = append(children[line.Parent], line)
		} else {
			roots = append(roots, line)
		}
	}
	var ordered []workLine
	var add func(siblings []workLine, depth int)
	add = func(siblings []workLine, depth int) {
		for _, line := range siblings {
			line.depth = depth
			ordered = append(ordered, line)
			if line.Row.IsSession {
				add(children[line.Row.Name], depth+1)
			}
		}
	}
	add(roots, 0)
	return ordered
}

func workGroup(title string, style display.Style, lines []workLine) group {
	g := group{title: title, style: style}
	now := time.Now()
	for _, line := range underParents(lines) {
		label := line.Row.Label
		notes := slices.Clone(line.notes)
		if line.depth > 0 {
			label = strings.Repeat("  ", line.depth-1) + "└ " + label
		} else if line.Parent != "" {
			notes = append(notes, "on "+line.Parent)
		}
		commits, changed := changeInWords(line.Change)
		g.rows = append(g.rows, []display.Cell{
			{Text: label},
			{Text: display.Age(line.Row.Active, now), Style: display.Faint, Right: true},
			{Text: commits, Right: true},
			{Text: changed, Style: display.Faint},
			{Text: sizeOf(line.size), Right: true},
			{Text: strings.Join(append(notes, line.Summary), "; ")},
		})
	}
	return g
}

func changeInWords(change *report.ChangeSize) (commits, lines string) {
	if change == nil {
		return "", ""
	}
	return fmt.Sprintf("↑%d", change.Commits), fmt.Sprintf("+%d -%d", change.Added, change.Removed)
}

// detachedGroup has the worktrees that no row stands for, since they have neither a lease nor a branch.
func detachedGroup(list *report.List) group {
	g := group{title: "Detached worktrees", style: display.Bold}
	for _, tree := range list.Unadopted {
		if tree.Branch == "" {
			size := display.Cell{Text: sizeOf(tree.Size), Right: true}
			g.rows = append(g.rows, []display.Cell{{Text: "(detached)"}, {}, {}, {}, size, {Text: tree.Path}})
		}
	}
	return g
}

// nextForWork never points at work that is in review.
func nextForWork(lines map[report.Stage][]workLine) string {
	first := func(stage report.Stage) string { return display.Quote(lines[stage][0].Row.Name) }
	switch {
	case slices.ContainsFunc(lines[report.NeedsYou], func(line workLine) bool { return line.interrupted }):
		return "resume --all"
	case len(lines[report.NeedsYou]) > 0:
		return "why " + first(report.NeedsYou)
	case slices.ContainsFunc(lines[report.Merged], func(line workLine) bool { return line.Cleanable }):
		return "clean"
	case len(lines[report.Working]) > 0:
		return "diff " + first(report.Working)
	case len(lines[report.Merged]) > 0:
		return "why " + first(report.Merged)
	}
	return "start NAME"
}
