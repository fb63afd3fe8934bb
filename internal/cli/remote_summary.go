package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// maxSummaryRows keeps each table well inside the 1 MiB that a job's summary may have.
const maxSummaryRows = 300

// summaryRow is a branch in a table of the summary.
type summaryRow struct {
	item report.Item
	why  string
}

// appendJobSummary adds a Markdown account of a remote's sweep to a CI job's summary file.
func appendJobSummary(path string, reap *report.Reap) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(jobSummary(reap) + "\n")
	return errors.Join(err, file.Close())
}

func jobSummary(reap *report.Reap) string {
	verb := "Deleted"
	if reap.DryRun {
		verb = "Would delete"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "## git shepherd: %s\n\n%s %d, kept %d, failed %d.\n",
		asText(reap.Remote), verb, len(reap.Reaped), len(reap.Kept), len(reap.Failed))
	if reap.DryRun && len(reap.Reaped) > 0 {
		text.WriteString("\nThis was a dry run, and nothing was deleted.\n")
	}
	if reap.Run != "" {
		fmt.Fprintf(&text, "\nUndo from any clone:\n\n    %s\n",
			display.Safe(report.UndoCommand(reap.Run, reap.Remote)))
	}
	var failed, reaped, kept []summaryRow
	for _, failure := range reap.Failed {
		failed = append(failed, summaryRow{item: failure.Item, why: failure.Error})
	}
	for _, item := range reap.Reaped {
		why := fmt.Sprintf("%s, by %s at %s", item.Verdict, item.Proof, report.Short(item.Witness))
		reaped = append(reaped, summaryRow{item: item.Item, why: why})
	}
	for _, item := range reap.Kept {
		kept = append(kept, summaryRow{item: item.Item, why: item.Holds[0].Detail})
	}
	writeTable(&text, "Failed", failed)
	writeTable(&text, verb, reaped)
	writeRestoreLines(&text, reap)
	writeTable(&text, "Kept", kept)
	return text.String()
}

func writeTable(text *strings.Builder, title string, rows []summaryRow) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(text, "\n### %s\n\n| Branch | Request | Author | Tip | Why |\n|---|---|---|---|---|\n", title)
	for _, row := range rows[:min(len(rows), maxSummaryRows)] {
		item := row.item
		fmt.Fprintf(text, "| %s | %s | %s | %s | %s |\n", asText(item.Branch), requestsText(item.Requests),
			asText(item.Author), report.Short(item.Tip), asText(row.why))
	}
	if len(rows) > maxSummaryRows {
		fmt.Fprintf(text, "\nAnd %d more, which `--full` puts in the job's log.\n", len(rows)-maxSummaryRows)
	}
}

// writeRestoreLines writes an indented block, in which Markdown reads nothing as markup.
func writeRestoreLines(text *strings.Builder, reap *report.Reap) {
	if reap.DryRun || len(reap.Reaped) == 0 {
		return
	}
	text.WriteString("\nTo bring a branch back with plain git, in any clone:\n\n")
	for _, item := range reap.Reaped[:min(len(reap.Reaped), maxSummaryRows)] {
		fmt.Fprintf(text, "    %s\n", display.Safe(item.Restore))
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
