package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// NameKind is a kind of name that a shell can complete.
type NameKind int

// The kinds of name.
const (
	SessionNames NameKind = iota
	BranchNames
	RemoteBranchNames
	RemoteNames
	RunNames
	TrashedNames
	HostNames
)

// Complete lists the names of the given kinds. What cannot be read is left out, as
// nearly everything is outside a repository. It runs at each press of Tab, so it opens no sweep.
func Complete(ctx context.Context, caller Caller, kinds ...NameKind) []report.Candidate {
	if slices.Contains(kinds, HostNames) {
		return hostNames()
	}
	repo, err := git.Locate(ctx, caller.Dir)
	if err != nil {
		return nil
	}
	book, err := ledger.Open(ctx, repo.CommonDir)
	if err != nil {
		return nil
	}
	if len(kinds) > 1 {
		ctx = repo.FreezeRefs(ctx)
	}
	var found []report.Candidate
	for _, kind := range kinds {
		switch kind {
		case SessionNames:
			found = append(found, sessionNames(ctx, book)...)
		case BranchNames:
			found = append(found, refNames(ctx, repo, git.Heads)...)
		case RemoteBranchNames:
			found = append(found, refNames(ctx, repo, git.Remotes)...)
		case RemoteNames:
			found = append(found, remoteNames(ctx, repo)...)
		case RunNames:
			found = append(found, runNames(ctx, book)...)
		case TrashedNames:
			found = append(found, trashedNames(ctx, book)...)
		}
	}
	return found
}

func sessionNames(ctx context.Context, book *ledger.Ledger) (found []report.Candidate) {
	sessions, _ := book.Sessions(ctx)
	for _, s := range sessions {
		found = append(found, report.Candidate{Word: s.ID, Description: s.Name})
		if s.Name != "" {
			found = append(found, report.Candidate{Word: s.Name, Description: "session " + s.ID})
		}
	}
	return found
}

func refNames(ctx context.Context, repo *git.Repo, prefix string) (found []report.Candidate) {
	refs, _ := repo.Refs(ctx, prefix)
	for _, ref := range refs {
		if ref.Target == "" {
			found = append(found, report.Candidate{Word: git.ShortName(ref.Name)})
		}
	}
	return found
}

func remoteNames(ctx context.Context, repo *git.Repo) []report.Candidate {
	config, _ := repo.Config(ctx)
	return convert(config.Remotes(), func(name string) report.Candidate { return report.Candidate{Word: name} })
}

func runNames(ctx context.Context, book *ledger.Ledger) (found []report.Candidate) {
	runs, _ := book.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		found = append(found, report.Candidate{Word: run.ID, Description: run.Action})
	}
	return found
}

func trashedNames(ctx context.Context, book *ledger.Ledger) (found []report.Candidate) {
	runs, _ := book.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		for _, item := range run.Items {
			name := cmp.Or(item.Name, item.Session, item.Branch)
			found = append(found, report.Candidate{Word: name, Description: run.ID})
		}
	}
	return found
}

func hostNames() []report.Candidate {
	file, _ := herdr.DefaultHostsFile()
	hosts, _ := file.List()
	return convert(hosts, func(host herdr.Host) report.Candidate {
		return report.Candidate{Word: host.Name, Description: host.SSH}
	})
}
