package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// command is a line of shell that prints the requests. docs/forges.md gives the format.
type command struct {
	// line may hold a token, so no message quotes it.
	line   string
	dir    string
	remote string
	// printed is the result of the first run, which serves every later question.
	printed []Request
}

// printedRequest is one element of a command's output.
type printedRequest struct {
	Number int    `json:"number"`
	State  string `json:"state"`
	Draft  bool   `json:"draft"`
	Head   string `json:"head"`
	Base   string `json:"base"`
	Fork   bool   `json:"fork"`
	Commit string `json:"commit"`
	Author string `json:"author"`
	Checks string `json:"checks"`
}

func (c *command) list(ctx context.Context) ([]Request, error) {
	if c.printed == nil {
		shell := program{name: "sh", dir: c.dir, env: []string{"GIT_SHEPHERD_REMOTE=" + c.remote}}
		out, err := shell.run(ctx, "-c", c.line)
		if err != nil {
			return nil, fmt.Errorf("%w; mend the command in shepherd.forge", err)
		}
		c.printed, err = parsePrinted(out)
		if err != nil {
			return nil, err
		}
	}
	return slices.Clone(c.printed), nil
}

func (c *command) listMerged(ctx context.Context) ([]Request, error) { return c.list(ctx) }

// lookUp takes a request that the command leaves out to be closed, since it must print every open request.
func (c *command) lookUp(ctx context.Context, numbers []int, _ bool) ([]Request, error) {
	all, err := c.list(ctx)
	if err != nil {
		return nil, err
	}
	byNumber := map[int]Request{}
	for _, request := range all {
		byNumber[request.Number] = request
	}
	var requests []Request
	for _, number := range numbers {
		requests = append(requests, cmp.Or(byNumber[number], Request{Number: number, State: ledger.PullClosed}))
	}
	return requests, nil
}

// parsePrinted reads one JSON array of requests, or one for each page.
func parsePrinted(out []byte) ([]Request, error) {
	out = files.TrimBOM(out)
	// A pipeline whose first command failed often prints nothing, and exits with 0.
	if len(bytes.TrimSpace(out)) == 0 {
		return nil, errors.New("it printed nothing; where there is no request, it must print []")
	}
	requests := []Request{}
	decoder := json.NewDecoder(bytes.NewReader(out))
	for {
		var page []printedRequest
		err := decoder.Decode(&page)
		switch {
		case errors.Is(err, io.EOF):
			return requests, nil
		case err != nil:
			return nil, fmt.Errorf("it must print a JSON array of requests: %w", err)
		case page == nil:
			return nil, errors.New("it printed null; where there is no request, it must print []")
		}
		for _, printed := range page {
			requests = append(requests, printed.request())
		}
	}
}

func (p printedRequest) request() Request {
	return Request{
		Number: p.Number,
		State:  stateOf(cmp.Or(p.State, "open")),
		Draft:  p.Draft,
		Head:   strings.TrimPrefix(p.Head, git.Heads),
		Base:   strings.TrimPrefix(p.Base, git.Heads),
		Fork:   p.Fork,
		Commit: p.Commit,
		Author: p.Author,
		Checks: checksOf(p.Checks),
	}
}
