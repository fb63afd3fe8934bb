package git

import (
	"context"
	"fmt"
	"strings"
)

// Summary is what a log says of a commit.
type Summary struct {
	ID      string
	Parents []string
	Author  string // a name, without the address
	Email   string
	Subject string
}

// Summaries describes the commits, by ID.
func (r *Repo) Summaries(ctx context.Context, ids []string) (map[string]Summary, error) {
	summaries, err := r.summaries(ctx, "--no-walk=unsorted", ids)
	byID := map[string]Summary{}
	for _, summary := range summaries {
		byID[summary.ID] = summary
	}
	return byID, err
}

// Merges describes every merge commit in the history of the tips, newest first.
func (r *Repo) Merges(ctx context.Context, tips []string) ([]Summary, error) {
	return r.summaries(ctx, "--merges", tips)
}

func (r *Repo) summaries(ctx context.Context, selection string, revisions []string) ([]Summary, error) {
	if len(revisions) == 0 {
		return nil, nil
	}
	const format = "--format=%H%x00%P%x00%an%x00%ae%x00%s"
	cmd := r.Git("rev-list", selection, "--no-commit-header", "--encoding=UTF-8", format, "--stdin")
	out, err := cmd.StdinLines(revisions).Output(ctx)
	if err != nil {
		return nil, err
	}
	var summaries []Summary
	for line := range strings.Lines(string(out)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 5)
		if len(fields) != 5 || !IsID(fields[0]) {
			return nil, fmt.Errorf("git rev-list: unexpected line %q", line)
		}
		summaries = append(summaries, Summary{
			ID:      fields[0],
			Parents: strings.Fields(fields[1]),
			Author:  fields[2],
			Email:   fields[3],
			Subject: fields[4],
		})
	}
	return summaries, nil
}

// Independent returns those of the commits that are in the history of no other.
func (r *Repo) Independent(ctx context.Context, ids []string) ([]string, error) {
	out, err := r.Git(append([]string{"merge-base", "--independent"}, ids...)...).Line(ctx)
	return strings.Fields(out), err
}
