package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is a commit's place in history.
type Commit struct {
	ID      string
	Tree    string
	Time    time.Time // when it was committed
	Parents []string
}

// Walk visits the history that revisions select ("^" excludes), newest first,
// until visit returns false.
func (r *Repo) Walk(ctx context.Context, revisions []string, visit func(Commit) bool) error {
	if len(revisions) == 0 {
		return nil
	}
	cmd := r.Git("rev-list", "--no-commit-header", "--encoding=none", "--format=%H %T %ct %P", "--stdin").
		Env("GIT_FLUSH=0").StdinLines(revisions)
	return cmd.stream(ctx, func(out *bufio.Reader) error {
		for {
			line, err := out.ReadString('\n')
			if errors.Is(err, io.EOF) && line == "" {
				return nil
			}
			if err != nil {
				return err
			}
			commit, err := parseCommitLine(line)
			if err != nil {
				return err
			}
			if !visit(commit) {
				return errStop
			}
		}
	})
}

func parseCommitLine(line string) (Commit, error) {
	fields := strings.Split(strings.TrimRight(line, " \n"), " ")
	if len(fields) < 2 || !IsID(fields[0]) || !IsID(fields[1]) {
		return Commit{}, fmt.Errorf("unexpected line %q", line)
	}
	commit := Commit{ID: fields[0], Tree: fields[1]}
	if len(fields) > 2 {
		seconds, _ := strconv.ParseInt(fields[2], 10, 64) // git prints nothing for a malformed date
		commit.Time = time.Unix(seconds, 0)
		commit.Parents = fields[3:]
	}
	if slices.ContainsFunc(commit.Parents, func(id string) bool { return !IsID(id) }) {
		return Commit{}, fmt.Errorf("unexpected line %q", line)
	}
	return commit, nil
}

// ParseCommit reads a commit object's header. It serves both object formats.
func ParseCommit(object Object) (Commit, bool) {
	commit := Commit{ID: object.ID}
	header, _, _ := strings.Cut(string(object.Data), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "tree" && IsID(value):
			commit.Tree = value
		case key == "parent" && IsID(value):
			commit.Parents = append(commit.Parents, value)
		case key == "committer":
			stamp, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			seconds, _ := strconv.ParseInt(stamp, 10, 64)
			commit.Time = time.Unix(seconds, 0)
		}
	}
	return commit, object.Type == "commit" && commit.Tree != ""
}

// Describe returns a commit's subject and commit time.
func (r *Repo) Describe(ctx context.Context, id string) (string, time.Time, error) {
	line, err := r.Git("rev-list", "--no-commit-header", "--max-count=1", "--encoding=UTF-8", "--format=%ct %s",
		id, "--").Line(ctx)
	stamp, subject, _ := strings.Cut(line, " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return subject, time.Unix(seconds, 0), err
}

// IsAncestor reports whether commit is in the history of descendant.
func (r *Repo) IsAncestor(ctx context.Context, commit, descendant string) (bool, error) {
	err := r.Git("merge-base", "--is-ancestor", commit, descendant).Run(ctx)
	if SaidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase returns a best common ancestor of two commits, or "" if they have none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	id, err := r.Git("merge-base", a, b).Line(ctx)
	if SaidNo(err) {
		return "", nil
	}
	return id, err
}

// Beyond returns, with their parents, the commits that tips reach and others do not.
func (r *Repo) Beyond(ctx context.Context, tips, others []string) (map[string][]string, error) {
	parents := map[string][]string{}
	excluded := make(map[string]bool, len(others))
	for _, other := range others {
		excluded[other] = true
	}
	revisions := slices.DeleteFunc(slices.Clone(tips), func(tip string) bool { return excluded[tip] })
	if len(revisions) == 0 {
		return parents, nil
	}
	for _, other := range others {
		revisions = append(revisions, "^"+other)
	}
	err := r.Walk(ctx, revisions, func(c Commit) bool {
		parents[c.ID] = c.Parents
		return true
	})
	return parents, err
}

// Reached returns the commits of a Beyond result that tip reaches.
func Reached(parents map[string][]string, tip string) []string {
	if _, ok := parents[tip]; !ok {
		return nil
	}
	reached := []string{tip}
	seen := map[string]bool{tip: true}
	for i := 0; i < len(reached); i++ {
		for _, parent := range parents[reached[i]] {
			if _, ok := parents[parent]; ok && !seen[parent] {
				seen[parent] = true
				reached = append(reached, parent)
			}
		}
	}
	return reached
}
