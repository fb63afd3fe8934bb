package git

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

// Subjects returns the subject of each of the commits.
func (r *Repo) Subjects(ctx context.Context, ids []string) (map[string]string, error) {
	subjects := map[string]string{}
	if len(ids) == 0 {
		return subjects, nil
	}
	list := r.Git("rev-list", "--no-walk", "--no-commit-header", "--encoding=UTF-8", "--format=%H %s", "--stdin")
	out, err := list.StdinLines(ids).Line(ctx)
	for line := range strings.SplitSeq(out, "\n") {
		id, subject, _ := strings.Cut(line, " ")
		subjects[id] = subject
	}
	return subjects, err
}

// requestMention matches how forges and bots name a request: "(#12)", "request #12" and "!12".
var requestMention = regexp.MustCompile(`[#!](\d{1,9})\b`)

// RequestsIn returns the numbers that a commit's subject may have for pull requests.
// A subject is anyone's text, so these are only places to look.
func RequestsIn(subject string) []int {
	var numbers []int
	for _, match := range requestMention.FindAllStringSubmatch(subject, -1) {
		number, _ := strconv.Atoi(match[1])
		numbers = append(numbers, number)
	}
	return numbers
}
