package main

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mergeStyle is how the history says that a request was merged.
type mergeStyle string

const (
	notMerged mergeStyle = "not merged" // open, closed, or landed without a trace
	merged    mergeStyle = "merged"
	squashed  mergeStyle = "squashed"
	rebased   mergeStyle = "rebased"
	// edited is a squash that git cannot derive from the request's head.
	edited mergeStyle = "edited as merged"
)

// request is a pull request, with what the history says of it.
type request struct {
	number int
	head   string
	style  mergeStyle
	// commits counts the request's own commits.
	commits int
}

// A forge puts the number at the end of a squash's subject. A bot that lands requests writes a trailer.
var (
	numberInSubject = regexp.MustCompile(`\(#(\d+)\)$`)
	numberInTrailer = regexp.MustCompile(`(?m)^(?:Pull Request resolved|PR-URL): \S+/pull/(\d+)\s*$`)
)

// authorship is the log format of what a rebase leaves unchanged in a commit.
const authorship = "%ae %at %s"

// history is what the forge's main says of its requests.
type history struct {
	forge repo
	// parents has every commit of main.
	parents map[string][]string
	// squashes maps a request's number to the commit that names it.
	squashes map[int]string
	authored map[string]bool
}

func readHistory(forge repo) (*history, error) {
	out, err := forge.git("log", "-z", "--format=%H %P%n"+authorship+"%n%b", "main")
	if err != nil {
		return nil, err
	}
	h := &history{forge: forge, parents: map[string][]string{}, squashes: map[int]string{}, authored: map[string]bool{}}
	for _, record := range records(out, "\x00") {
		header, message, _ := strings.Cut(record, "\n")
		authored, body, _ := strings.Cut(message, "\n")
		ids := strings.Fields(header)
		h.parents[ids[0]] = ids[1:]
		h.authored[authored] = true

		match := numberInSubject.FindStringSubmatch(authored)
		if match == nil {
			match = numberInTrailer.FindStringSubmatch(body)
		}
		if match != nil {
			// The log runs backwards, so the earliest commit that names a request wins.
			number, _ := strconv.Atoi(match[1])
			h.squashes[number] = ids[0]
		}
	}
	return h, nil
}

// latestRequests labels the requests with the highest numbers.
func (h *history) latestRequests(limit int) ([]request, error) {
	out, err := h.forge.git("for-each-ref", "--sort=-version:refname", "--count="+strconv.Itoa(limit),
		"--format=%(refname:lstrip=2) %(objectname)", "refs/pull/*/head")
	if err != nil {
		return nil, err
	}
	var requests []request
	for _, line := range records(out, "\n") {
		name, head, _ := strings.Cut(line, "/head ")
		number, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		labelled, err := h.label(request{number: number, head: head})
		if err != nil {
			return nil, err
		}
		requests = append(requests, labelled)
	}
	if len(requests) == 0 {
		return nil, errors.New("the repository has no refs/pull/*/head; give the forge's URL, or a mirror of it")
	}
	return requests, nil
}

func (h *history) label(r request) (request, error) {
	if _, onMain := h.parents[r.head]; onMain {
		r.style = merged
		r.commits = h.commitsMerged(r.head)
		return r, nil
	}
	out, err := h.forge.git("log", "--no-merges", "--format="+authorship, "main.."+r.head)
	if err != nil {
		return r, err
	}
	own := records(out, "\n")
	r.commits = len(own)
	squash, named := h.squashes[r.number]
	allOnMain := !slices.ContainsFunc(own, func(commit string) bool { return !h.authored[commit] })
	switch {
	case named && mergeGives(h.forge, squash+"^", r.head, squash):
		r.style = squashed
	case named:
		r.style = edited
	case len(own) > 0 && allOnMain:
		r.style = rebased
	default:
		r.style = notMerged
	}
	return r, nil
}

// commitsMerged counts what the merge commit of a request's head brought in.
// It is 0 after a fast-forward, which leaves no sign of where the request began.
func (h *history) commitsMerged(head string) int {
	for _, parents := range h.parents {
		if len(parents) == 2 && parents[1] == head {
			out, _ := h.forge.git("rev-list", "--no-merges", parents[0]+".."+head)
			return len(records(out, "\n"))
		}
	}
	return 0
}

// mergeGives reports whether merging tip into onto changes something, and gives
// what witness has in every file that the merge changes.
func mergeGives(r repo, onto, tip, witness string) bool {
	tree, err := r.git("merge-tree", "--write-tree", onto, tip)
	if err != nil {
		return false
	}
	paths, err := r.changedPaths(onto, tree)
	return err == nil && sameFiles(r, tree, witness, paths)
}

// sameFiles reports whether there are paths, and two trees agree on all of them.
func sameFiles(r repo, one, other string, paths []string) bool {
	differing, err := r.changedPaths(one, other)
	if err != nil || len(paths) == 0 {
		return false
	}
	return !slices.ContainsFunc(paths, func(path string) bool { return slices.Contains(differing, path) })
}
