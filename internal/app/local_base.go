package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// localStanding is how work stands to the local branch of its base, where that branch is
// ahead of the remote's. It is so after each `merge`, until someone pushes.
type localStanding struct {
	base    git.Base
	verdict landed.Result
}

// hasWork reports that the local base has work which the remote's base lacks.
func (l localStanding) hasWork() bool { return l.verdict.Verdict.Proved() }

// localStandings judges unlanded entries against their local bases, and returns the results by the entries' keys.
// It serves only what is shown, so it leaves out what cannot be read.
func localStandings(ctx context.Context, repo *git.Repo, entries []sweep.Entry) map[string]localStanding {
	byBase := map[string][]sweep.Entry{}
	for _, entry := range entries {
		if entry.Landed.Verdict == landed.NotLanded && !entry.Empty && entry.Tip != "" {
			byBase[entry.Base] = append(byBase[entry.Base], entry)
		}
	}
	standings := map[string]localStanding{}
	for name, group := range byBase {
		local, ahead := repo.LocalSideAhead(ctx, name, group[0].BaseTip)
		if ahead == 0 {
			continue
		}
		tips := convert(group, func(entry sweep.Entry) string { return entry.Tip })
		request := landed.Request{Dir: repo.CommonDir, Bases: []string{local.ID}, Tips: tips}
		verdicts, _ := landed.Judge(ctx, request)
		for i, verdict := range verdicts {
			if group[i].Branch != local.Branch && verdict.Verdict != landed.Unknown {
				standings[keyOf(group[i])] = localStanding{base: local, verdict: verdict}
			}
		}
	}
	return standings
}
