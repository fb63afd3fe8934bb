package git

import (
	"context"
	"strconv"
	"strings"
)

// Span is the work between two commits.
type Span struct{ From, To string }

// LineCount is how many lines a span adds and removes. A binary file counts for none.
type LineCount struct{ Added, Removed int }

// CountLines measures spans in one process, in the order given.
func (r *Repo) CountLines(ctx context.Context, spans []Span) ([]LineCount, error) {
	if len(spans) == 0 {
		return nil, nil
	}
	input := make([]string, len(spans))
	for i, span := range spans {
		input[i] = span.To + " " + span.From // Git takes the second commit for the parent of the first.
	}
	diff := r.Git("diff-tree", "--stdin", "--always", "-r", "--numstat", "--find-renames", "--no-textconv")
	out, err := diff.StdinLines(input).Output(ctx)
	if err != nil {
		return nil, err
	}
	counts := make([]LineCount, len(spans))
	at := -1
	// Each span prints its commit, and then a line for each file: "ADDED\tREMOVED\tPATH".
	for line := range strings.Lines(string(out)) {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) < 3 {
			at++
			continue
		}
		added, _ := strconv.Atoi(fields[0])
		removed, _ := strconv.Atoi(fields[1])
		counts[at].Added += added
		counts[at].Removed += removed
	}
	return counts, nil
}
