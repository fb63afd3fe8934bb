package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) listCommand() *cli.Command {
	return &cli.Command{
		Name:        "list",
		Usage:       "show every session and branch, and what a sweep would make of it",
		Description: "It changes nothing; with --fetch it also looks for pull requests, and records them.\n\nExample: git shepherd list --history --size",
		Flags:       planFlags(&cli.BoolFlag{Name: "size", Usage: "add each worktree's disk use"}, everywhereFlag()),
		Action:      p.list,
	}
}

func (p *program) list(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	managers, openErr := p.openAll(c)
	if managers == nil && openErr != nil {
		return openErr
	}
	surveys := make([]fleet.Survey, len(managers))
	sizes := map[string]int64{}
	for i, m := range managers {
		if c.Bool("fetch") {
			p.refresh(c, m)
		}
		var err error
		if surveys[i], err = fleet.NewSurvey(c.Context, m); err != nil {
			return err
		}
		if c.Bool("size") {
			p.progress.Set("measuring worktrees")
			maps.Copy(sizes, session.DiskUse(c.Context, surveys[i].Plan))
		}
	}
	if !c.Bool("size") {
		sizes = nil
	}
	if err := fleet.AddStatuses(c.Context, surveys); err != nil {
		p.hint("The agents' status is not known: %v", err)
	}
	if !c.Bool("everywhere") {
		return p.show(c, report.NewSurvey(surveys[0], sizes), func() { p.printPlan(c, surveys[0], sizes) })
	}
	return errors.Join(openErr, p.show(c, report.NewEverywhere(surveys, sizes), func() {
		for _, survey := range surveys {
			p.out.Styled(display.Bold, "In %s:", survey.Repository)
			p.printPlan(c, survey, sizes)
			p.out.Line("")
		}
		if len(surveys) == 0 {
			p.out.Line("No repository has a pane of ours.")
		}
	}))
}

// progressNote starts a session's row with its agent, its plan and its pull request.
func progressNote(survey fleet.Survey, e sweep.Entry) string {
	if e.Session == nil {
		return reason(e)
	}
	var notes []string
	if agent, found := survey.Agents[e.Session.Ref]; found {
		notes = append(notes, strings.TrimSpace(agent.Kind+" "+agent.Status))
		// The status has said that it runs.
		e.Holds = slices.DeleteFunc(slices.Clone(e.Holds), func(h sweep.Hold) bool {
			return agent.Runs() && (h.Code == sweep.CodeHolder || h.Code == sweep.CodeProcess)
		})
	}
	if pull := e.Session.Flags.Pull; pull.Number != 0 {
		notes = append(notes, fmt.Sprintf("#%d %s", pull.Number, pull.State))
	}
	// A row shows one hold, and these say more than the grace does.
	if i := slices.IndexFunc(e.Holds, func(h sweep.Hold) bool { return slices.Contains(progressCodes, h.Code) }); i > 0 && e.State == sweep.Grace {
		e.Holds = slices.Concat(e.Holds[i:i+1], e.Holds[:i], e.Holds[i+1:])
	}
	return strings.Join(append(notes, reason(e)), "; ")
}

var progressCodes = []sweep.Code{train.CodeMerging, train.CodeTrain, fleet.CodeStopped, fleet.CodeUsageLimit, fleet.CodeReady, fleet.CodePlanning}

func inState(entries []sweep.Entry, state sweep.State) []sweep.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e sweep.Entry) bool { return e.State != state })
}

func (p *program) printPlan(c *cli.Context, survey fleet.Survey, sizes map[string]int64) {
	plan := survey.Plan
	entryGroup := func(title string, style display.Style, entries []sweep.Entry, sizes map[string]int64) group {
		return notedGroup(title, style, entries, sizes, func(e sweep.Entry) string { return progressNote(survey, e) })
	}
	live, grace := inState(plan.Entries, sweep.Live), inState(plan.Entries, sweep.Grace)
	held, reapable := inState(plan.Entries, sweep.Held), inState(plan.Entries, sweep.Reapable)
	unadopted := group{title: "Worktrees with no lease, which no sweep touches", style: display.Bold}
	for _, tree := range plan.Unadopted {
		name := tree.Branch
		if name == "" {
			name = "(detached)"
		}
		unadopted.rows = append(unadopted.rows, row(name, "", sizeOf(sizes, tree.Path), tree.Path))
	}
	p.printGroups(c.Bool("full"),
		entryGroup("Live", display.Green, live, sizes), entryGroup("In grace", display.Cyan, grace, sizes),
		entryGroup("Held", display.Yellow, held, sizes), entryGroup("Reapable", display.Red, reapable, sizes), unadopted)

	freed := ""
	if sizes != nil {
		var bytes int64
		for _, e := range reapable {
			bytes += sizes[e.Worktree]
		}
		freed = " (" + display.Size(bytes) + ")"
	}
	p.out.Styled(display.Bold, "%d live, %d in grace, %d held, %d reapable%s. Base: %s.", len(live), len(grace), len(held), len(reapable), freed, plan.Base)
	if plan.MoreWithHistory > 0 {
		p.out.Line("--history would reap %d more: landed, but changed since.", plan.MoreWithHistory)
	}
	p.out.Line("Next: git shepherd %s", nextCommand(c, plan, len(reapable)))
}

func nextCommand(c *cli.Context, plan sweep.Plan, reapable int) string {
	curious := slices.IndexFunc(plan.Entries, func(e sweep.Entry) bool {
		return e.State == sweep.Held && !e.Has(sweep.CodeProtected) && !e.Has(sweep.CodeOtherClone)
	})
	switch {
	case reapable > 0:
		return "reap" + samePlanFlags(c)
	case plan.MoreWithHistory > 0:
		return "reap --history" + samePlanFlags(c)
	case len(plan.Unadopted) > 0:
		return "adopt --all"
	case curious >= 0:
		return "why " + display.Quote(plan.Entries[curious].Name())
	}
	return "start NAME"
}
