package report

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// UndoCommand returns the command that undoes a run.
func UndoCommand(run, remote string) string {
	if remote == "" {
		return "git shepherd undo " + run
	}
	return "git shepherd undo " + run + " --remote " + display.Quote(remote)
}

// maxSummaryRows keeps each table well inside the 1 MiB that a job's summary may have.
const maxSummaryRows = 300

// AppendSummary adds a Markdown account of a remote's sweep to a CI job's summary file.
func AppendSummary(path string, o sweep.Outcome, dryRun bool, remote string) error {
	verb := "Deleted"
	if dryRun {
		verb = "Would delete"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "## git shepherd: %s\n\n%s %d, kept %d, failed %d.\n", asText(remote), verb, len(o.Reaped), len(o.Kept), len(o.Failed))
	if o.Run != "" {
		fmt.Fprintf(&text, "\nUndo from any clone:\n\n    %s\n", display.Safe(UndoCommand(o.Run, remote)))
	}
	writeTable(&text, "Failed", each(o.Failed, func(f sweep.Failure) [3]string { return [3]string{f.Branch, f.Tip, f.Err.Error()} }))
	writeTable(&text, verb, each(o.Reaped, func(e sweep.Entry) [3]string {
		return [3]string{e.Branch, e.Tip, fmt.Sprintf("%s, by %s at %s", e.Landed.Verdict, e.Landed.Proof, git.Short(e.Landed.Witness))}
	}))
	writeTable(&text, "Kept", each(o.Kept, func(e sweep.Entry) [3]string { return [3]string{e.Branch, e.Tip, e.Holds[0].Detail} }))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text.String() + "\n")
	return errors.Join(err, file.Close())
}

func writeTable(text *strings.Builder, title string, rows [][3]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(text, "\n### %s\n\n| Branch | Tip | Why |\n|---|---|---|\n", title)
	for _, row := range rows[:min(len(rows), maxSummaryRows)] {
		fmt.Fprintf(text, "| %s | %s | %s |\n", asText(row[0]), git.Short(row[1]), asText(row[2]))
	}
	if len(rows) > maxSummaryRows {
		fmt.Fprintf(text, "\nAnd %d more.\n", len(rows)-maxSummaryRows)
	}
}

// asText keeps a name from being read as Markdown or HTML.
func asText(name string) string {
	var text strings.Builder
	for _, c := range display.Safe(name) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(" /-.,;", c) {
			text.WriteRune(c)
		} else {
			fmt.Fprintf(&text, "&#%d;", c)
		}
	}
	return text.String()
}
