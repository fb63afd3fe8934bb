package ui

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

func TestTheDiffOpensWithASummaryAndJumpsBetweenFiles(t *testing.T) {
	is := is.New(t)
	p := &pane{tab: diffTab, text: diffText(&report.Diff{
		Against: "main",
		Commits: []report.DiffCommit{{ID: "1234567890ab", Subject: "Explain"}},
		Files:   []report.DiffFile{{Path: "one", Added: 1}, {Path: "two", OldPath: "old", Binary: true}},
		Patch:   "diff --git a/one b/one\n+diff --git is no header here\ndiff --git a/old b/two\n",
	})}
	lines := strings.Split(p.text, "\n")
	is.Equal(lines[1:4], []string{"  1234567890 Explain", "       +1 -0 one", "      binary old → two"})

	p.nextFile()
	is.Equal(lines[p.scroll], "diff --git a/one b/one")
	p.nextFile()
	p.nextFile() // there is none
	is.Equal(lines[p.scroll], "diff --git a/old b/two")
	p.previousFile()
	p.previousFile()
	is.Equal(p.scroll, 0)
}
