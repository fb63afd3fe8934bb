// Package forge asks a forge about its pull or merge requests.
//
// Git's refs show where each request's head is, but not whether the request is
// open, a draft or failing its checks, nor which branch it is aimed at. Where
// shepherd.forge names a source, that source says so: the gh or glab program,
// the API of Gitea or Forgejo, or a command of the user's. What it says can keep
// a branch, and never stands in for a proof that the branch has landed.
package forge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	// callTimeout bounds one page of an API, or the whole of a user's command.
	callTimeout = 5 * time.Minute
	// maxPages stops a source that never reaches its last page. It allows 50,000 open requests or more.
	maxPages = 1000
	// mergesListed is how many of the newest requests are searched for branches that are merged again and again.
	mergesListed = 300
	// neverInABranch has the marks of a label such as owner:fix, and of a name that was cut out of a line badly.
	neverInABranch = ": \t\r\n"
)

var (
	errTimeout      = fmt.Errorf("no answer within %s", callTimeout)
	errTooManyPages = fmt.Errorf("its list has not ended after %d pages", maxPages)
)

// Request is a pull or merge request, as its forge describes it.
type Request struct {
	Number int
	State  ledger.PullState
	Draft  bool
	// Head is the branch that the request is from, and Base the branch that it is aimed at.
	Head string
	Base string
	// Fork reports that Head is a branch of another repository.
	Fork bool
	// Commit is where Head was when the forge last looked. It may be empty.
	Commit string
	// Author is a login on the forge. It is empty for a deleted account.
	Author string
	// Checks is empty if the request has none, and in the result of [Source.OpenRequests].
	Checks ledger.Checks
}

// validate refuses a description with which a sweep could miss an open request.
func (r Request) validate() error {
	switch {
	case r.Number <= 0:
		return errors.New("it gave a request without a number")
	case r.State != ledger.PullOpen && r.State != ledger.PullMerged && r.State != ledger.PullClosed:
		return fmt.Errorf("it gave #%d the state %q, which is not open, merged or closed", r.Number, r.State)
	case r.State == ledger.PullOpen && (r.Base == "" || (r.Head == "" && !r.Fork)):
		return fmt.Errorf("it gave #%d without a head or a base", r.Number)
	case r.State == ledger.PullOpen && strings.ContainsAny(r.Base, neverInABranch):
		return fmt.Errorf("it gave #%d the base %q, which is not the bare name of a branch", r.Number, r.Base)
	case r.State == ledger.PullOpen && !r.Fork && strings.ContainsAny(r.Head, neverInABranch):
		return fmt.Errorf("it gave #%d the head %q, which is not the bare name of a branch", r.Number, r.Head)
	}
	return nil
}

// backend is one way to ask a forge.
type backend interface {
	// list returns every open request, and may return others too.
	list(ctx context.Context) ([]Request, error)
	// listMerged returns the newest merged requests, about mergesListed of them, and may return others too.
	listMerged(ctx context.Context) ([]Request, error)
	// lookUp returns the requests that have the numbers, which are sorted.
	lookUp(ctx context.Context, numbers []int, withChecks bool) ([]Request, error)
}

// Source answers questions about the requests of one remote.
type Source struct {
	// Name is "gh", "glab", "gitea", "forgejo" or "command".
	Name    string
	backend backend
	// secrets are the texts that no error may repeat.
	secrets []string
}

// Configured returns the source that shepherd.forge names, aimed at a remote.
// It returns nil if the setting is not set. It does not use the network.
func Configured(ctx context.Context, repo *git.Repo, config *git.Config, remote *git.Remote) (*Source, error) {
	name, err := settings.Forge.Read(config)
	if err != nil || name == "" {
		return nil, err
	}
	source := &Source{Name: name, secrets: secretsInEnvironment()}
	if line, isCommand := strings.CutPrefix(name, "!"); isCommand {
		source.Name = "command"
		source.backend = &command{line: line, dir: repo.Root, remote: remote.Name}
		return source, nil
	}

	remoteURL, err := remote.URL(ctx)
	if err != nil {
		return nil, err
	}
	at, err := locate(remoteURL, settings.ForgeServer.Value(config))
	if err != nil {
		return nil, fmt.Errorf("cannot tell which forge the remote %s is on: %w", remote.Name, err)
	}
	switch name {
	case "gh":
		source.backend = newGitHub(at)
	case "glab":
		source.backend = newGitLab(at)
	default:
		login := giteaLogin(ctx, remote, remoteURL, at)
		source.secrets = append(source.secrets, login.secret)
		source.backend, err = newGitea(at, login)
	}
	return source, err
}

// OpenRequests returns every open request, in the order of their numbers. It fails rather than return only some.
func (s *Source) OpenRequests(ctx context.Context) ([]Request, error) {
	requests, err := s.checked(s.backend.list(ctx))
	requests = slices.DeleteFunc(requests, func(r Request) bool { return r.State != ledger.PullOpen })
	for i := range requests {
		requests[i].Checks = ""
	}
	return requests, err
}

// LookUp returns the requests that have the numbers, with their checks, by number.
func (s *Source) LookUp(ctx context.Context, numbers []int) (map[int]Request, error) {
	return s.lookUp(ctx, numbers, true)
}

// lookUp can leave the checks out, which cost more calls, and need more rights of a token.
func (s *Source) lookUp(ctx context.Context, numbers []int, withChecks bool) (map[int]Request, error) {
	byNumber := map[int]Request{}
	if len(numbers) == 0 {
		return byNumber, nil
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	requests, err := s.checked(s.backend.lookUp(ctx, numbers, withChecks))
	for _, request := range requests {
		byNumber[request.Number] = request
	}
	return byNumber, err
}

// checked validates and sorts a backend's answer, and makes its error safe to show.
func (s *Source) checked(requests []Request, err error) ([]Request, error) {
	for i := 0; err == nil && i < len(requests); i++ {
		err = requests[i].validate()
	}
	if errors.Is(err, context.Canceled) {
		return nil, err
	}
	if err != nil {
		// The cause is not wrapped, so that nothing can print it with its secrets.
		return nil, fmt.Errorf("the source of requests (%s) failed: %s", s.Name, redact(err.Error(), s.secrets))
	}
	slices.SortStableFunc(requests, func(a, b Request) int { return a.Number - b.Number })
	return slices.Compact(requests), nil
}

// From returns the newest of the requests that is from a branch of the repository itself.
func From(requests []Request, branch string) (newest Request, found bool) {
	for _, request := range requests {
		if request.Head == branch && !request.Fork && request.Number > newest.Number {
			newest = request
		}
	}
	return newest, newest.Number != 0
}
