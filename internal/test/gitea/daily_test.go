package gitea

import (
	"strings"
	"testing"

	sdk "gitea.dev/sdk"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestCleanFreesWhatTheForgeMergedAndDeleted(t *testing.T) {
	needServer(t)
	p := newProject(t, "clean")
	for _, name := range []string{"plain", "edited", "open"} {
		p.topic(name, "main")
	}
	p.pushAll()
	p.open(ada, "open", "main", "open")
	for _, name := range []string{"plain", "edited"} {
		number := p.open(ada, name, "main", name)
		if name == "edited" {
			p.editOnServer(number, name, "suggestion")
		}
		p.merge(number, sdk.MergeStyleSquash)
		_, _, err := ada.API.Repositories.DeleteRepoBranch(t.Context(), ada.Login, p.name, name)
		p.is.NoErr(err)
	}

	cleaned := testrepo.JSON[report.Reap](p.Repo, "clean", "--yes")
	p.is.Equal(reapedIn(cleaned), []string{"edited", "plain"})
	wantText(t, cleaned.Reaped[0].Subject, "#3")
	p.is.True(p.Tip("open") != "")
	p.Shepherd("undo")
	p.is.True(p.Tip("edited") != "" && p.Tip("plain") != "")
}

func TestMergePushesUnlessTheForgeProtectsTheBase(t *testing.T) {
	needServer(t)
	p := newProject(t, "merge")
	p.pushAll()
	p.startWork("first")
	p.startWork("second")

	p.Shepherd("merge", "--push", "first")
	p.is.Equal(p.Tip("first"), "")
	p.is.True(strings.HasPrefix(p.Git("ls-remote", "origin", "main"), p.Tip("main")))

	_, _, err := ada.API.Repositories.CreateBranchProtection(t.Context(), ada.Login, p.name,
		sdk.CreateBranchProtectionOption{RuleName: "main"})
	p.is.NoErr(err)
	before := p.Tip("main")
	refused := p.Try("merge", "--push", "second")
	p.is.Equal(refused.Code, 1)
	wantText(t, refused.String(), "protected branch", "if it takes only pull requests, open one")
	p.is.Equal(p.Tip("main"), before)
	p.is.True(p.Tip("second") != "")
}
