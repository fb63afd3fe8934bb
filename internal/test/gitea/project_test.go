package gitea

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	sdk "gitea.dev/sdk"
	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/forgetest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// project is a private repository of Ada's, and her clone of it.
type project struct {
	*testrepo.Repo
	t    *testing.T
	is   *is.I
	name string
}

// newProject makes the repository, and a first commit that is not pushed yet. Each push costs a second or two.
func newProject(t *testing.T, name string) *project {
	t.Helper()
	p := &project{t: t, is: is.New(t), name: name}
	_, _, err := ada.API.Repositories.CreateRepo(t.Context(),
		sdk.CreateRepoOption{Name: name, Private: true, DefaultBranch: "main"})
	p.is.NoErr(err)
	_, err = ada.API.Repositories.AddCollaborator(t.Context(), ada.Login, name, ben.Login,
		sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeWrite)})
	p.is.NoErr(err)

	p.Repo = as(t, testrepo.Init(t), ada, ada.Token)
	p.Git("remote", "add", "origin", p.url(ada))
	p.Commit("first", "README", "hello\n")
	return p
}

func (p *project) url(owner *forgetest.User) string {
	return server.URL + "/" + owner.Login + "/" + p.name + ".git"
}

// as returns a folder whose commands run as a user, with the token in a credential helper.
func as(t *testing.T, r *testrepo.Repo, user *forgetest.User, token string) *testrepo.Repo {
	config := [][2]string{
		{"user.name", user.Name},
		{"user.email", user.Login + "@example.invalid"},
		{"credential.helper", `!f() { echo username=` + user.Login + `; echo "password=$TEST_TOKEN"; }; f`},
	}
	env := append(forgetest.LoopbackOnly(t), "TEST_TOKEN="+token, fmt.Sprint("GIT_CONFIG_COUNT=", len(config)))
	for i, pair := range config {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, pair[0]))
		env = append(env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, pair[1]))
	}
	return r.With(env...)
}

// clone makes a user's own clone.
func (p *project) clone(user *forgetest.User, token string, flags ...string) *testrepo.Repo {
	p.t.Helper()
	folder := as(p.t, &testrepo.Repo{T: p.t, Dir: testrepo.TempDir(p.t)}, user, token)
	folder.Git(slices.Concat([]string{"clone", "-q"}, flags, []string{p.url(ada), "repo"})...)
	return folder.At(folder.Path("repo"))
}

// job makes the checkout of a CI job: shallow, and without files.
func (p *project) job(token string) *testrepo.Repo {
	return p.clone(ben, token, "--depth=1", "--filter=blob:none", "--no-checkout")
}

// topic makes a branch with two commits, which is not pushed yet.
func (p *project) topic(name, from string) {
	p.t.Helper()
	p.Git("switch", "-q", "-c", name, from)
	p.Commit("begin "+name, name, "draft\n")
	p.Commit("finish "+name, name, "done\n")
	p.Git("switch", "-q", "main")
}

// pushAll pushes every branch, main first so that it is the default branch.
func (p *project) pushAll() {
	p.t.Helper()
	p.Git("push", "-q", "-u", "origin", "main", "refs/heads/*:refs/heads/*")
	p.Git("remote", "set-head", "origin", "main")
	// Until Gitea has caught up with the first push, it answers "not found" for the requests.
	testrepo.Eventually(p.t, "Gitea knows of the push", func() bool {
		repo, _, err := ada.API.Repositories.GetRepo(p.t.Context(), ada.Login, p.name)
		return err == nil && !repo.Empty
	})
}

// open opens a pull request, and returns its number. A fork's head is "owner:branch".
func (p *project) open(user *forgetest.User, head, base, title string) int {
	p.t.Helper()
	var pull *sdk.PullRequest
	// Gitea takes a moment to learn of a pushed branch.
	testrepo.Eventually(p.t, "a request from "+head+" opens", func() bool {
		var err error
		pull, _, err = user.API.PullRequests.CreatePullRequest(p.t.Context(), ada.Login, p.name,
			sdk.CreatePullRequestOption{Head: head, Base: base, Title: title})
		return err == nil
	})
	return int(pull.Index)
}

// merge presses the merge button, and leaves the branch.
func (p *project) merge(number int, style sdk.MergeStyle) {
	p.t.Helper()
	// Gitea refuses while it checks the request.
	testrepo.Eventually(p.t, fmt.Sprintf("#%d merges", number), func() bool {
		merged, _, _ := ben.API.PullRequests.MergePullRequest(p.t.Context(), ada.Login, p.name, int64(number),
			sdk.MergePullRequestOption{Style: style})
		return merged
	})
}

func (p *project) close(number int) {
	p.t.Helper()
	_, _, err := ada.API.PullRequests.EditPullRequest(p.t.Context(), ada.Login, p.name, int64(number),
		sdk.EditPullRequestOption{State: new(sdk.StateClosed)})
	p.is.NoErr(err)
}

// editOnServer commits a file to a request's branch as Ben, as the web editor does.
func (p *project) editOnServer(number int, branch, file string) {
	p.t.Helper()
	made, _, err := ben.API.Repositories.CreateFile(p.t.Context(), ada.Login, p.name, file, sdk.CreateFileOptions{
		FileOptions: sdk.FileOptions{BranchName: branch, Message: "add " + file},
		Content:     base64.StdEncoding.EncodeToString([]byte("from the reviewer\n")),
	})
	p.is.NoErr(err)
	testrepo.Eventually(p.t, "the request has the edit", func() bool {
		head := p.Git("ls-remote", "origin", fmt.Sprintf("refs/pull/%d/head", number))
		return strings.HasPrefix(head, made.Commit.SHA)
	})
}

// forkedBranch is the one branch that a test pushes to a fork.
const forkedBranch = "forked"

// fork gives Ben a fork.
func (p *project) fork() {
	p.t.Helper()
	_, _, err := ben.API.Repositories.CreateFork(p.t.Context(), ada.Login, p.name, sdk.CreateForkOption{})
	p.is.NoErr(err)
}

// openRequests describes each open request by its number, head and base.
func (p *project) openRequests() []string {
	p.t.Helper()
	var open []string
	for page := 1; ; page++ {
		pulls, _, err := ada.API.PullRequests.ListRepoPullRequests(p.t.Context(), ada.Login, p.name,
			sdk.ListPullRequestsOptions{ListOptions: sdk.ListOptions{Page: page}, State: sdk.StateOpen})
		p.is.NoErr(err)
		if len(pulls) == 0 {
			return open
		}
		for _, pull := range pulls {
			open = append(open, fmt.Sprintf("#%d %s into %s", pull.Index, pull.Head.Ref, pull.Base.Ref))
		}
	}
}

// branches lists the branches that the server has.
func (p *project) branches() []string {
	var names []string
	for line := range strings.Lines(p.Git("ls-remote", "--heads", "origin")) {
		_, name, _ := strings.Cut(strings.TrimSpace(line), "refs/heads/")
		names = append(names, name)
	}
	return names
}

// keepingRequestsOpen runs a sweep. Each request that was open must still be open afterwards, with the same base.
func (p *project) keepingRequestsOpen(sweep func()) {
	p.t.Helper()
	before := p.openRequests()
	sweep()
	// Gitea closes requests from a queue. Whatever it does there, it cannot keep one open without these branches.
	branches := p.branches()
	for _, request := range before {
		_, base, _ := strings.Cut(request, " into ")
		head := strings.Fields(request)[1]
		hasHead := slices.Contains(branches, head) || head == forkedBranch
		if !hasHead || !slices.Contains(branches, base) {
			p.t.Fatalf("the sweep took a branch of %s; there are left: %v", request, branches)
		}
	}
	p.is.Equal(p.openRequests(), before)
}

// sweep runs reap --remote in a clone.
func (p *project) sweep(in *testrepo.Repo, flags ...string) (reap report.Reap) {
	p.t.Helper()
	p.keepingRequestsOpen(func() {
		args := append([]string{"reap", "--remote", "origin", "--history", "--grace", "0"}, flags...)
		reap = testrepo.JSON[report.Reap](in, args...)
	})
	return reap
}

func reapedIn(reap report.Reap) []string {
	names := []string{}
	for _, item := range reap.Reaped {
		names = append(names, item.Branch)
	}
	return names
}

// holdsIn gives the first hold of each kept branch.
func holdsIn(reap report.Reap) map[string]string {
	holds := map[string]string{}
	for _, item := range reap.Kept {
		holds[item.Branch] = item.Holds[0].Code
	}
	return holds
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
