package app

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/forge"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// DoctorRemote checks all that a sweep of a remote needs. It changes no branch:
// to try the right to write, it makes a ref of its own there and deletes it.
func DoctorRemote(ctx context.Context, request RemoteRequest) (*report.Doctor, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	remote, source, err := openRemote(ctx, repo, request.Remote)
	if remote == nil {
		return nil, err
	}

	var findings []report.Finding
	if err != nil {
		findings = append(findings, problem("requests", err.Error(), ""))
	} else {
		request.progress("asking the forge")
		findings = append(findings, checkSource(ctx, source))
	}
	// A plan would only fail on the same source again.
	if findings[0].Status != report.FindingProblem {
		findings = append(findings, request.checkPlan(ctx)...)
	}
	request.progress("trying a push")
	findings = append(findings, checkWrite(ctx, remote))
	return &report.Doctor{Schema: report.Schema("doctor"), Findings: findings}, context.Cause(ctx)
}

func problem(check, detail, remedy string) report.Finding {
	return report.Finding{Check: check, Status: report.FindingProblem, Detail: detail, Remedy: remedy}
}

func checkSource(ctx context.Context, source *forge.Source) report.Finding {
	if source == nil {
		return report.Finding{
			Check:  "requests",
			Status: report.FindingNote,
			Detail: "git alone cannot tell which requests are open, so a sweep keeps what is in doubt",
			Remedy: "`git config shepherd.forge gh`, or glab, gitea or forgejo",
		}
	}
	open, err := source.OpenRequests(ctx)
	if err != nil {
		return problem("requests", err.Error(), "")
	}
	detail := fmt.Sprintf("%s lists %s", source.Name, display.Count(len(open), "open request"))
	return report.Finding{Check: "requests", Status: report.FindingOK, Detail: detail}
}

func (r RemoteRequest) checkPlan(ctx context.Context) []report.Finding {
	planned, err := r.sweep(ctx, true)
	if err != nil {
		return []report.Finding{problem("plan", err.Error(), "")}
	}
	detail := fmt.Sprintf("a sweep would delete %d of %s, by the base %s",
		len(planned.Reaped), display.Count(len(planned.Branches), "branch"), planned.Base)
	if planned.MoreWithHistory > 0 {
		detail += fmt.Sprintf(", and %d more with --history", planned.MoreWithHistory)
	}
	findings := []report.Finding{{Check: "plan", Status: report.FindingOK, Detail: detail}}
	for _, warning := range planned.Warnings {
		findings = append(findings, problem("settings", warning.Error(), ""))
	}
	return findings
}

func checkWrite(ctx context.Context, remote *git.Remote) report.Finding {
	if err := remote.RefuseSeveralURLs(); err != nil {
		return problem("write", err.Error(), "")
	}
	if err := remote.TryWrite(ctx); err != nil {
		return problem("write", err.Error(),
			"a sweep must be able to push its trash record to refs/shepherd/, and to delete branches")
	}
	detail := "a ref under refs/shepherd/ was made on " + remote.Name + ", and deleted"
	return report.Finding{Check: "write", Status: report.FindingOK, Detail: detail}
}
