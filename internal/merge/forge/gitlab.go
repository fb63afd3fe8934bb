package forge

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// gitLab asks through glab.
type gitLab struct {
	api  graphQL
	path string
}

func newGitLab(at location) gitLab {
	env := []string{
		"GITLAB_HOST=" + at.server.String(), "GLAB_CHECK_UPDATE=false", "GLAB_NO_PROMPT=true",
		"GLAB_DEBUG=false", "GLAB_DEBUG_HTTP=false", "DEBUG=false", "NO_COLOR=1",
	}
	api := graphQL{
		// In a repository, glab would choose among the hosts of its remotes.
		program:   program{name: "glab", dir: "/", env: env},
		variables: []string{"path=" + at.path},
		loginHelp: "renew glab's token, or run `glab auth login`",
	}
	return gitLab{api: api, path: at.path}
}

const gitLabFields = "iid state draft sourceBranch targetBranch diffHeadSha sourceProjectId targetProjectId " +
	"author { username }"

// gitLabRequest is GitLab's MergeRequest.
type gitLabRequest struct {
	IID             int `json:"iid,string"`
	State           string
	Draft           bool
	SourceBranch    string
	TargetBranch    string
	DiffHeadSha     string
	SourceProjectID int
	TargetProjectID int
	Author          struct{ Username string }
	HeadPipeline    struct{ Status string }
}

func (r gitLabRequest) request() Request {
	return Request{
		Number: r.IID,
		State:  stateOf(r.State),
		Draft:  r.Draft,
		Head:   r.SourceBranch,
		Base:   r.TargetBranch,
		Fork:   r.SourceProjectID != r.TargetProjectID,
		Commit: r.DiffHeadSha,
		Author: r.Author.Username,
		Checks: checksOf(r.HeadPipeline.Status),
	}
}

func (g gitLab) list(ctx context.Context) ([]Request, error) {
	return g.search(ctx, "state: opened", gitLabFields, everyRequest)
}

// listMerged relies on GitLab's default order, which is newest first.
func (g gitLab) listMerged(ctx context.Context) ([]Request, error) {
	return g.search(ctx, "state: merged", gitLabFields, mergesListed)
}

func (g gitLab) lookUp(ctx context.Context, numbers []int, withChecks bool) ([]Request, error) {
	fields := gitLabFields
	if withChecks {
		fields += " headPipeline { status }"
	}
	var requests []Request
	for batch := range slices.Chunk(numbers, pageSize) {
		var iids []string
		for _, number := range batch {
			iids = append(iids, strconv.Quote(strconv.Itoa(number)))
		}
		found, err := g.search(ctx, "iids: ["+strings.Join(iids, ", ")+"]", fields, everyRequest)
		if err != nil {
			return nil, err
		}
		requests = append(requests, found...)
	}
	return requests, nil
}

// search returns the merge requests that a filter selects, until it has enough.
func (g gitLab) search(ctx context.Context, filter, fields string, enough int) ([]Request, error) {
	query := fmt.Sprintf(`query($path: ID!, $cursor: String) {
		project(fullPath: $path) {
			userPermissions { readMergeRequest }
			mergeRequests(%s, first: %d, after: $cursor) { pageInfo { hasNextPage endCursor } nodes { %s } }
		}
	}`, filter, pageSize, fields)

	return readPages(enough, func(cursor string) ([]Request, pageInfo, error) {
		var data struct {
			Project struct {
				UserPermissions struct{ ReadMergeRequest bool }
				MergeRequests   struct {
					PageInfo pageInfo
					Nodes    []gitLabRequest
				}
			}
		}
		if err := g.api.query(ctx, query, cursor, &data); err != nil {
			return nil, pageInfo{}, err
		}
		// To a token without the right, GitLab shows no project or an empty list, and no error.
		if !data.Project.UserPermissions.ReadMergeRequest {
			return nil, pageInfo{}, fmt.Errorf("it may not read the merge requests of %s; "+
				"give glab a token with the scope read_api, and the role Reporter or higher", g.path)
		}
		var requests []Request
		for _, node := range data.Project.MergeRequests.Nodes {
			requests = append(requests, node.request())
		}
		return requests, data.Project.MergeRequests.PageInfo, nil
	})
}
