package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
)

// pageSize is the most that GitHub and GitLab give in one page.
const pageSize = 100

// graphQL sends queries through the `api graphql` command, which gh and glab
// have in common. The program finds its own token, which never passes through here.
type graphQL struct {
	program program
	// variables go with every query, each as "name=value".
	variables []string
	// loginHelp is the next step when the server does not accept the token.
	loginHelp string
}

// pageInfo says whether a list goes on.
type pageInfo struct {
	HasNextPage *bool  `json:"hasNextPage"`
	EndCursor   string `json:"endCursor"`
}

// query runs one query, for the page after a cursor if one is given, and decodes its data.
func (g graphQL) query(ctx context.Context, text, cursor string, data any) error {
	args := []string{"api", "graphql", "--raw-field", "query=" + text}
	for _, variable := range g.variables {
		args = append(args, "--raw-field", variable)
	}
	if cursor != "" {
		args = append(args, "--raw-field", "cursor="+cursor)
	}
	out, runErr := g.program.run(ctx, args...)

	var reply struct {
		Data   json.RawMessage `json:"data"`
		Errors []struct {
			Message string `json:"message"`
		} `json:"errors"`
	}
	decodeErr := json.Unmarshal(out, &reply)
	switch {
	case runErr != nil:
		return g.advise(runErr)
	case decodeErr != nil:
		return fmt.Errorf("its answer is not JSON: %w", decodeErr)
	case len(reply.Errors) > 0:
		// Data that comes with an error may be incomplete, and glab exits with 0 all the same.
		return g.advise(errors.New(reply.Errors[0].Message))
	}
	return json.Unmarshal(reply.Data, data)
}

// advise adds the next step to the failures that have one.
func (g graphQL) advise(err error) error {
	text := strings.ToLower(err.Error())
	switch {
	case strings.Contains(text, "rate limit"), strings.Contains(text, "http 429"):
		return fmt.Errorf("%w; try again when the rate limit has passed", err)
	case strings.Contains(text, "http 401"), strings.Contains(text, "invalid token"):
		return fmt.Errorf("%w; %s", err, g.loginHelp)
	}
	return err
}

// everyRequest is the number to give readPages for a list that must be whole.
const everyRequest = math.MaxInt

// readPages calls readPage with each page's cursor, until it has enough requests or a page says that it is the last.
func readPages(enough int, readPage func(cursor string) ([]Request, pageInfo, error)) ([]Request, error) {
	var all []Request
	cursor := ""
	for range maxPages {
		requests, page, err := readPage(cursor)
		if err != nil {
			return nil, err
		}
		all = append(all, requests...)
		switch {
		case page.HasNextPage == nil:
			return nil, errors.New("its answer has no list of requests")
		case !*page.HasNextPage, len(all) >= enough:
			return all, nil
		case page.EndCursor == "" || page.EndCursor == cursor:
			return nil, errors.New("it says that there is another page, but not where")
		}
		cursor = page.EndCursor
	}
	return nil, errTooManyPages
}
