package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func compare(got, want string) error {
	switch {
	case got == want:
		return nil
	case strings.Count(got+want, "\n") > 2:
		return fmt.Errorf("%s", diff.Diff("want", []byte(want), "got", []byte(got)))
	default:
		return fmt.Errorf("got %q, want %q", got, want)
	}
}

// jq applies a filter to a document. Strings come back bare, and other values as JSON.
func (s *script) jq(filter, document string) []string {
	var input any
	if err := json.Unmarshal([]byte(document), &input); err != nil {
		s.Fatalf("the last output is not JSON: %v", err)
	}
	query, err := gojq.Parse(filter)
	s.Check(err)

	var values []string
	for results := query.Run(input); ; {
		result, more := results.Next()
		if !more {
			return values
		}
		switch result := result.(type) {
		case error:
			s.Fatalf("%s: %v", filter, result)
		case string:
			values = append(values, result)
		default:
			encoded, err := gojq.Marshal(result)
			s.Check(err)
			values = append(values, string(encoded))
		}
	}
}

// query applies a filter to the last output, and joins the values with spaces.
func (s *script) query(filter string) string {
	return strings.Join(s.jq(filter, s.ReadFile("stdout")), " ")
}

func (s *script) json(args []string) error {
	s.need(args, 1, "json FILTER [VALUE... | ~ REGEXP]")
	got := s.query(args[0])
	pattern, isPattern := cutFlag(args[1:], "~")
	if !isPattern {
		return compare(got, strings.Join(args[1:], " "))
	}

	s.need(pattern, 1, "json FILTER ~ REGEXP")
	matches, err := regexp.MatchString(pattern[0], got)
	s.Check(err)
	if !matches {
		return fmt.Errorf("%q does not match %q", got, pattern[0])
	}
	return nil
}

func (s *script) prints(lines []string) error { return compare(s.ReadFile("stdout"), text(lines)) }

func (s *script) says(texts []string) error {
	s.need(texts, 1, "says TEXT...")
	output := s.ReadFile("stdout") + s.ReadFile("stderr")
	for _, text := range texts {
		if !strings.Contains(output, text) {
			return fmt.Errorf("the last output lacks %q", text)
		}
	}
	return nil
}

func (s *script) content(args []string) error {
	s.need(args, 1, "content FILE [LINE...]")
	return compare(s.ReadFile(args[0]), text(args[1:]))
}

func (s *script) equal(args []string) error {
	s.need(args, 2, "equal GOT WANT")
	return compare(args[0], args[1])
}

func (s *script) branch(args []string) error {
	s.need(args, 1, "branch NAME [REVISION]")
	tip := s.run("git", "rev-parse", "--quiet", "--verify", "refs/heads/"+args[0])
	if tip.Code != 0 {
		return fmt.Errorf("there is no branch %s", args[0])
	}
	if len(args) == 1 {
		return nil
	}
	return compare(strings.TrimSpace(tip.Stdout), s.git("rev-parse", "--verify", args[1]))
}

func (s *script) files(args []string) {
	s.need(args, 1, "files DIR")
	files := testrepo.Snapshot(s, s.MkAbs(args[0]))
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		lines = append(lines, fmt.Sprintf("%q %s", path, files[path]))
	}
	s.output = &testrepo.Result{Stdout: text(lines)}
}

func (s *script) remember(line []string) {
	s.remembered[strings.Join(line, " ")] = s.outputOf(line)
}

func (s *script) unchanged(line []string) error {
	before, found := s.remembered[strings.Join(line, " ")]
	if !found {
		s.Fatalf("no earlier line says: remember %s", strings.Join(line, " "))
	}
	return compare(s.outputOf(line), before)
}
