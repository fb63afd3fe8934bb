package forge

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// gitHub asks through gh.
type gitHub struct {
	api graphQL
}

func newGitHub(at location) gitHub {
	// GitHub offers ssh on port 443 under another name.
	host := strings.Replace(at.server.Host, "ssh.github.com", "github.com", 1)
	// Debugging and colour would get into what is parsed or quoted.
	env := []string{
		"GH_HOST=" + host, "GH_NO_UPDATE_NOTIFIER=1", "GH_PROMPT_DISABLED=1",
		"GH_DEBUG=0", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0", "NO_COLOR=1",
	}
	return gitHub{api: graphQL{
		program:   program{name: "gh", env: env},
		variables: []string{"owner=" + at.owner(), "name=" + at.name()},
		loginHelp: "renew gh's token, or run `gh auth login`",
	}}
}

const gitHubFields = "number state isDraft headRefName headRefOid baseRefName isCrossRepository author { login }"

// gitHubChecks is slow for GitHub to answer, so the list of all open requests leaves it out.
const gitHubChecks = "commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }"

// gitHubRequest is GitHub's PullRequest.
type gitHubRequest struct {
	Number            int
	State             string
	IsDraft           bool
	HeadRefName       string
	HeadRefOid        string
	BaseRefName       string
	IsCrossRepository bool
	Author            struct{ Login string }
	Commits           struct {
		Nodes []struct {
			Commit struct {
				StatusCheckRollup struct{ State string }
			}
		}
	}
}

func (r gitHubRequest) request() Request {
	request := Request{
		Number: r.Number,
		State:  stateOf(r.State),
		Draft:  r.IsDraft,
		Head:   r.HeadRefName,
		Base:   r.BaseRefName,
		Fork:   r.IsCrossRepository,
		Commit: r.HeadRefOid,
		Author: r.Author.Login,
	}
	for _, last := range r.Commits.Nodes {
		request.Checks = checksOf(last.Commit.StatusCheckRollup.State)
	}
	return request
}

func (g gitHub) list(ctx context.Context) ([]Request, error) {
	return g.search(ctx, "states: OPEN", everyRequest)
}

func (g gitHub) listMerged(ctx context.Context) ([]Request, error) {
	return g.search(ctx, "states: MERGED, orderBy: {field: CREATED_AT, direction: DESC}", mergesListed)
}

// search returns the pull requests that a filter selects, until it has enough.
func (g gitHub) search(ctx context.Context, filter string, enough int) ([]Request, error) {
	query := fmt.Sprintf(`query($owner: String!, $name: String!, $cursor: String) {
		repository(owner: $owner, name: $name) {
			pullRequests(%s, first: %d, after: $cursor) { pageInfo { hasNextPage endCursor } nodes { %s } }
		}
	}`, filter, pageSize, gitHubFields)

	return readPages(enough, func(cursor string) ([]Request, pageInfo, error) {
		var data struct {
			Repository struct {
				PullRequests struct {
					PageInfo pageInfo
					Nodes    []gitHubRequest
				}
			}
		}
		err := g.api.query(ctx, query, cursor, &data)
		var requests []Request
		for _, node := range data.Repository.PullRequests.Nodes {
			requests = append(requests, node.request())
		}
		return requests, data.Repository.PullRequests.PageInfo, err
	})
}

func (g gitHub) lookUp(ctx context.Context, numbers []int, withChecks bool) ([]Request, error) {
	fields := gitHubFields
	if withChecks {
		fields += " " + gitHubChecks
	}
	var requests []Request
	for batch := range slices.Chunk(numbers, pageSize/2) {
		var aliases strings.Builder
		for _, number := range batch {
			fmt.Fprintf(&aliases, "r%d: pullRequest(number: %[1]d) { ...fields } ", number)
		}
		query := fmt.Sprintf(`query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { %s} }
			fragment fields on PullRequest { %s }`, &aliases, fields)

		var data struct{ Repository map[string]gitHubRequest }
		if err := g.api.query(ctx, query, "", &data); err != nil {
			return nil, err
		}
		for _, node := range data.Repository {
			requests = append(requests, node.request())
		}
	}
	return requests, nil
}
