package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// fileHeader starts each file's part of a patch. No other line can, since a patch marks every line of content.
const fileHeader = "diff --git "

// diffText opens with the commits and a line for each file, and goes on with the patch.
func diffText(diff *report.Diff) string {
	if diff == nil {
		return "It has no branch here."
	}
	if len(diff.Commits) == 0 && len(diff.Files) == 0 {
		return "It has no change that " + diff.Against + " lacks."
	}
	lines := []string{fmt.Sprintf("Against %s: %s, %s (] and [ jump between them)",
		diff.Against, display.Count(len(diff.Commits), "commit"), display.Count(len(diff.Files), "file"))}
	for _, commit := range slices.Backward(diff.Commits) {
		lines = append(lines, "  "+report.Short(commit.ID)+" "+display.Safe(commit.Subject))
	}
	lines = append(lines, diffStat(diff.Files)...)
	lines = append(lines, "", diff.Patch)
	if diff.PatchCut {
		name := display.Quote(cmp.Or(diff.Session, diff.Branch))
		lines = append(lines, "… cut here; `git shepherd diff "+name+"` shows all of it")
	}
	return strings.Join(lines, "\n")
}

func diffStat(files []report.DiffFile) []string {
	lines := make([]string, len(files))
	for i, file := range files {
		size := fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		if file.Binary {
			size = "binary"
		}
		name := file.Path
		if file.OldPath != "" {
			name = file.OldPath + " → " + file.Path
		}
		lines[i] = fmt.Sprintf("  %10s %s", size, display.Safe(name))
	}
	return lines
}

// nextFile scrolls the diff to the start of the next file.
func (p *pane) nextFile() {
	for _, start := range p.fileStarts() {
		if start > p.scroll {
			p.scroll = start
			return
		}
	}
}

// previousFile is the reverse of nextFile. Before the first file comes the summary.
func (p *pane) previousFile() {
	previous := 0
	for _, start := range p.fileStarts() {
		if start < p.scroll {
			previous = start
		}
	}
	p.scroll = previous
}

func (p *pane) fileStarts() []int {
	if p.tab != diffTab {
		return nil
	}
	var starts []int
	for i, line := range strings.Split(p.text, "\n") {
		if strings.HasPrefix(line, fileHeader) {
			starts = append(starts, i)
		}
	}
	return starts
}
