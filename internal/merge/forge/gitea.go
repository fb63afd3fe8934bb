package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	sdk "gitea.dev/sdk"
	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// gitea asks the API of Gitea, or that of Forgejo, which has the same calls.
type gitea struct {
	client *sdk.Client
	at     location
}

// login is a token, or a user and a password. The zero login is anonymous.
type login struct {
	user   string
	secret string
}

// giteaLogin finds a token in the environment, or else the login that git itself has for the server.
func giteaLogin(ctx context.Context, remote *git.Remote, remoteURL string, at location) login {
	token := strings.TrimSpace(cmp.Or(os.Getenv("GITEA_TOKEN"), os.Getenv("FORGEJO_TOKEN")))
	if token != "" {
		return login{secret: token}
	}
	// The remote's own URL may have the login in it, and is what a helper has stored one for.
	address := at.server.String()
	fromRemote, err := locate(remoteURL, "")
	if err == nil && strings.HasPrefix(remoteURL, "http") && fromRemote.server.Host == at.server.Host {
		address = remoteURL
	}
	user, password := remote.Credential(ctx, address)
	return login{user: user, secret: password}
}

func newGitea(at location, login login) (gitea, error) {
	// Gitea has no subgroups, so whatever comes before the owner is the path that the server lies under.
	server := at.server.JoinPath(path.Dir(path.Dir(at.path)))
	authentication := sdk.SetToken(login.secret)
	if login.user != "" {
		authentication = sdk.SetBasicAuth(login.user, login.secret)
	}
	client, err := sdk.NewClient(server.String(),
		authentication,
		sdk.SetGiteaVersion(""), // saves a call, and Forgejo numbers its versions differently
		sdk.SetUserAgent("git-shepherd"),
		sdk.SetHTTPClient(&http.Client{Timeout: callTimeout}),
	)
	return gitea{client: client, at: at}, err
}

// errListChanged means that requests were opened or closed between two pages.
var errListChanged = errors.New("its list of open requests kept changing while it was read; try again")

func (g gitea) list(ctx context.Context) ([]Request, error) {
	const tries = 3
	for range tries {
		requests, err := g.listOnce(ctx)
		if !errors.Is(err, errListChanged) {
			return requests, err
		}
	}
	return nil, errListChanged
}

// listOnce reads the pages, newest request first. They go by position, so a request
// that closes meanwhile makes the next page skip another; the total shows that.
func (g gitea) listOnce(ctx context.Context) ([]Request, error) {
	var requests []Request
	firstTotal := 0
	for page := 1; page <= maxPages; page++ {
		onPage, total, err := g.readPage(ctx, sdk.StateOpen, page)
		if err != nil {
			return nil, err
		}
		if page == 1 {
			firstTotal = total
		}
		requests = append(requests, onPage...)

		switch {
		case total != firstTotal:
			return nil, errListChanged
		case len(requests) >= total:
			return requests, nil
		case len(onPage) == 0:
			return nil, errListChanged
		}
	}
	return nil, errTooManyPages
}

// lookUp needs a call or two for each request, as the API has no way to ask about
// several. So where there are many, it first reads the pages of closed requests.
func (g gitea) lookUp(ctx context.Context, numbers []int, withChecks bool) ([]Request, error) {
	const many, atOnce = 8, 4
	closed := map[int]Request{}
	if len(numbers) > many {
		var err error
		closed, err = g.closedSince(ctx, numbers[0], len(numbers)/2)
		if err != nil {
			return nil, err
		}
	}

	requests := make([]Request, len(numbers))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, number := range numbers {
		if request, found := closed[number]; found {
			requests[i] = request
			continue
		}
		group.Go(func() (err error) {
			requests[i], err = g.lookUpOne(ctx, number, withChecks)
			return err
		})
	}
	err := group.Wait()
	return requests, err
}

func (g gitea) listMerged(ctx context.Context) ([]Request, error) {
	const usualPageSize = 50
	closed, err := g.closedSince(ctx, 1, mergesListed/usualPageSize)
	return slices.Collect(maps.Values(closed)), err
}

// closedSince reads closed requests, newest first, until it passes a number or has read its pages.
func (g gitea) closedSince(ctx context.Context, oldest, pages int) (map[int]Request, error) {
	closed := map[int]Request{}
	for page := 1; page <= pages; page++ {
		requests, _, err := g.readPage(ctx, sdk.StateClosed, page)
		if err != nil {
			return nil, err
		}
		for _, request := range requests {
			closed[request.Number] = request
		}
		if len(requests) == 0 || requests[len(requests)-1].Number <= oldest {
			break
		}
	}
	return closed, nil
}

// readPage returns one page of the requests in a state, and how many there are in all.
func (g gitea) readPage(ctx context.Context, state sdk.StateType, page int) ([]Request, int, error) {
	options := sdk.ListPullRequestsOptions{
		ListOptions: sdk.ListOptions{Page: page, PageSize: pageSize}, // the server may give fewer
		State:       state,
	}
	pulls, response, err := g.client.PullRequests.ListRepoPullRequests(ctx, g.at.owner(), g.at.name(), options)
	if err != nil {
		return nil, 0, g.explain(response, err)
	}
	total, err := strconv.Atoi(response.Header.Get("X-Total-Count"))
	if err != nil {
		return nil, 0, errors.New("its answer does not say how many requests there are")
	}
	var requests []Request
	for _, pull := range pulls {
		requests = append(requests, giteaRequest(pull))
	}
	return requests, total, nil
}

func (g gitea) lookUpOne(ctx context.Context, number int, withChecks bool) (Request, error) {
	pull, response, err := g.client.PullRequests.GetPullRequest(ctx, g.at.owner(), g.at.name(), int64(number))
	if err != nil {
		return Request{}, g.explain(response, err)
	}
	request := giteaRequest(pull)
	if !withChecks || request.State != ledger.PullOpen || request.Commit == "" {
		return request, nil
	}

	status, response, err := g.client.Repositories.GetCombinedStatus(ctx, g.at.owner(), g.at.name(), request.Commit)
	if err != nil {
		return Request{}, g.explain(response, err)
	}
	// A commit with no checks is said to be pending.
	if len(status.Statuses) > 0 {
		request.Checks = checksOf(string(status.State))
	}
	return request, nil
}

// giteaRequest leaves the fields empty that the server left out, for validation to refuse.
func giteaRequest(pull *sdk.PullRequest) Request {
	if pull == nil {
		return Request{}
	}
	request := Request{Number: int(pull.Index), State: stateOf(string(pull.State)), Draft: pull.Draft}
	if pull.HasMerged {
		request.State = ledger.PullMerged
	}
	if pull.Poster != nil {
		request.Author = pull.Poster.UserName
	}
	if pull.Head != nil && pull.Base != nil {
		request.Head = pull.Head.Ref
		request.Base = pull.Base.Ref
		request.Commit = pull.Head.Sha
		request.Fork = pull.Head.RepoID != pull.Base.RepoID
	}
	return request
}

// explain adds the status and the next step to a failed call.
func (g gitea) explain(response *sdk.Response, err error) error {
	if response == nil {
		return fmt.Errorf("%w; if the forge is not at %s, set shepherd.forgeServer", err, &g.at.server)
	}
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%w (HTTP %d); set GITEA_TOKEN to a token that may read %s",
			err, response.StatusCode, g.at.path)
	case http.StatusTooManyRequests:
		return fmt.Errorf("%w (HTTP 429); try again when the rate limit has passed", err)
	}
	return fmt.Errorf("%w (HTTP %d)", err, response.StatusCode)
}
