package report

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Why is the result of why.
type Why struct {
	Schema string `json:"schema"`
	Item
	Name    string `json:"name"`
	Base    string `json:"base"`
	BaseRef string `json:"base_ref"`
	State   string `json:"state"`
	Empty   bool   `json:"empty"`
	Evidence
	WitnessSubject string `json:"witness_subject"`
	WitnessDate    string `json:"witness_date,omitempty"`
	RevertedBy     string `json:"reverted_by,omitempty"`
	// Confirm is a shell command that succeeds if the proof holds.
	Confirm string `json:"confirm"`
	// Differing lists the branch's paths at which the base differs now.
	Differing []string `json:"differing"`
	Holds     []Hold   `json:"holds"`
	// LandedUpTo is the newest commit of an unlanded branch that did land.
	LandedUpTo string `json:"landed_up_to,omitempty"`
	// Diff is the part of the branch's change that the base lacks.
	Diff    string `json:"diff"`
	DiffCut bool   `json:"diff_cut"`
	// Ask and LastAnswer come from a session's Claude Code conversations, if it has any.
	Ask        string `json:"ask,omitempty"`
	LastAnswer string `json:"last_answer,omitempty"`
}

// Limits on what why prints.
const (
	maxDiffSize  = 1 << 20
	maxDiffPaths = 500
	maxInlined   = 8
)

// NewWhy looks up what explains an entry.
func NewWhy(ctx context.Context, repo *git.Repo, e sweep.Entry) (Why, error) {
	result := Shown(e)
	why := Why{
		Schema: schema("why"), Item: item(e), Base: e.BaseTip, BaseRef: e.Base, State: string(e.State), Empty: e.Empty, Evidence: evidence(result),
		RevertedBy: result.RevertedBy, Confirm: confirm(result), Differing: append([]string{}, result.Differing...), Holds: holds(e.Holds),
	}
	if e.Session != nil {
		why.Name = e.Session.Name
	}
	if result.Witness != "" {
		subject, date, err := repo.Describe(ctx, result.Witness)
		if err != nil {
			return why, err
		}
		why.WitnessSubject, why.WitnessDate = subject, stamp(date)
	}
	if result.Verdict != landed.NotLanded && result.Verdict != landed.Reverted || result.MergeBase == "" {
		return why, nil
	}
	return why, why.addDiff(ctx, repo, e)
}

func (w *Why) addDiff(ctx context.Context, repo *git.Repo, e sweep.Entry) error {
	from, paths := e.Landed.MergeBase, e.Landed.Differing
	if e.Landed.Verdict == landed.NotLanded {
		part, stranded, err := landed.Stranded(ctx, repo.CommonDir, e.BaseTip, e.Tip)
		if err != nil {
			return err
		}
		if stranded > 0 {
			from, w.LandedUpTo = part.Tip, part.Tip
		}
	}
	if len(paths) == 0 {
		return nil
	}
	patch, cut, err := repo.Patch(ctx, from, e.Tip, paths[:min(len(paths), maxDiffPaths)], maxDiffSize)
	if err != nil {
		patch, cut = []byte("The diff cannot be made: "+err.Error()+"\n"), true // as in a partial clone
	}
	w.Diff, w.DiffCut = string(patch), cut || len(paths) > maxDiffPaths
	return context.Cause(ctx)
}

func confirm(r landed.Result) string {
	short := func(id string) string { return id[:min(len(id), 12)] }
	witness, tip := short(r.Witness), short(r.Tip)
	switch r.Proof {
	case landed.ByAncestor:
		return "git merge-base --is-ancestor " + tip + " " + witness
	case landed.ByReplay:
		return `test "$(git merge-tree --write-tree ` + short(r.Onto) + " " + tip + `)" = "$(git rev-parse ` + witness + `:)"`
	case landed.ByPaths:
		if len(r.Paths) > maxInlined {
			return "git diff --name-only --no-renames --no-relative -z " + witness + "..." + tip +
				` | xargs -0 git -C "$(git rev-parse --show-cdup)" --literal-pathspecs diff --quiet ` + witness + " " + tip + " --"
		}
		// These work from any folder, and whatever the names contain.
		return "git diff --quiet " + witness + " " + tip + " -- " + display.Quote(each(r.Paths, func(path string) string {
			if display.Quote(path) == path && path[0] != ':' {
				return ":/" + path
			}
			return ":(top,literal)" + path
		})...)
	}
	return ""
}
