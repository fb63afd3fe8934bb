package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// This file has the forms of reap, list and why that act on a remote's branches.

// remoteFlags are --remote and the flags that only a sweep of a remote has.
func remoteFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		remoteFlag(),
		&cli.StringSliceFlag{Name: "only", Usage: "on a remote, reap just the branches that match `PATTERN`"},
		&cli.IntFlag{Name: "max", Usage: "on a remote, reap at most `N` branches, oldest first", DefaultText: "all"},
	)
}

// bareValue returns what a flag means when it is given no value, or "" if it needs one.
// Only commands that change no branch guess the remote.
func bareValue(command, flag string) string {
	if flag == "remote" && slices.Contains([]string{"list", "why", "doctor"}, command) {
		return app.UsualRemote
	}
	return ""
}

func remoteLimits(c *cli.Context) app.RemoteLimits {
	limits := app.RemoteLimits{Only: c.StringSlice("only")}
	if c.IsSet("max") {
		limits.Max = new(c.Int("max"))
	}
	return limits
}

// actsOnRemote reports that one of remoteFlags is given. Without --remote the others are refused.
func actsOnRemote(c *cli.Context) bool { return c.IsSet("remote") || c.IsSet("only") || c.IsSet("max") }

func (p *program) remoteRequest(c *cli.Context) app.RemoteRequest {
	return app.RemoteRequest{
		Caller:       p.asCaller(),
		PlanOptions:  planOptions(c),
		RemoteLimits: remoteLimits(c),
		Remote:       c.String("remote"),
	}
}

// sameRemoteFlags repeats the flags that shaped the plan, with the remote by its name.
func sameRemoteFlags(c *cli.Context, remote string) string {
	flags := strings.Replace(samePlanFlags(c), display.Quote(app.UsualRemote), display.Quote(remote), 1)
	for _, pattern := range c.StringSlice("only") {
		flags += " --only " + display.Quote(pattern)
	}
	if c.IsSet("max") {
		flags += fmt.Sprintf(" --max %d", c.Int("max"))
	}
	return flags
}

// addRemoteRow adds a branch with its age, requests, author and tip.
func (g *group) addRemoteRow(row report.Row, tip string, details report.OnRemote) {
	g.kinds = append(g.kinds, row.Kind)
	g.rows = append(g.rows, []display.Cell{
		{Text: row.Label},
		{Text: display.Age(row.Active, time.Now()), Style: display.Faint, Right: true},
		{Text: requestsText(details.Requests)},
		{Text: details.Author},
		{Text: report.Short(tip), Style: display.Faint},
		{Text: row.Reason},
	})
}

// requestsText writes the numbers of requests, as in "#3 #12".
func requestsText(numbers []int) string {
	var words []string
	for _, number := range numbers {
		words = append(words, fmt.Sprintf("#%d", number))
	}
	return strings.Join(words, " ")
}

// printRemoteReap prints all of a sweep's report but its last lines. A job's log
// may be the only account that people read, so what was deleted is never folded.
func (p *program) printRemoteReap(reap *report.Reap, verb string, full, named bool) {
	reaped := group{title: verb, style: display.Green}
	for _, item := range reap.Reaped {
		reaped.addRemoteRow(item.Row, item.Tip, *item.OnRemote)
	}
	p.printGroups(true, reaped)
	if !reap.DryRun && len(reap.Reaped) > 0 {
		p.out.Styled(display.Bold, "To bring a branch back with plain git, in any clone:")
		for _, item := range reap.Reaped {
			p.out.Line("  %s", item.Restore)
		}
		p.out.Line("")
	}
	if named {
		return
	}
	kept := group{title: "Kept", style: display.Yellow}
	for _, item := range reap.Kept {
		kept.addRemoteRow(item.Row, item.Tip, *item.OnRemote)
	}
	p.printGroups(full, kept)
}

// printRemoteFailures does not call the branches kept, since a deletion that got no answer may have happened.
func (p *program) printRemoteFailures(failures []report.Failed) {
	failed := group{title: "Failed", style: display.Red}
	for _, failure := range failures {
		failed.rows = append(failed.rows, row(failure.Row.Label, "", "", oneLine(failure.Error)))
	}
	p.printGroups(true, failed)
}

func (p *program) listRemote(c *cli.Context) error {
	if c.Bool("size") || c.Bool("everywhere") {
		return errors.New("--size and --everywhere are about worktrees, and a remote has none; leave them out")
	}
	list, err := app.ListRemote(c.Context, p.remoteRequest(c))
	if err != nil {
		return err
	}
	p.warn(list.Warnings)
	return p.show(c, list, func() { p.printRemoteList(c, list) })
}

func (p *program) printRemoteList(c *cli.Context, list *report.List) {
	unshown := map[string]report.ListedBranch{}
	counts := map[string]int{}
	for _, branch := range list.Branches {
		unshown[branch.Branch] = branch
		counts[branch.State]++
	}

	var abandoned []group
	for _, byAuthor := range list.Abandoned {
		g := group{title: "Abandoned by " + cmp.Or(byAuthor.Author, "an unnamed author"), style: display.Bold}
		for _, name := range byAuthor.Branches {
			branch := unshown[name]
			g.addRemoteRow(branch.Row, branch.Tip, *branch.OnRemote)
			delete(unshown, name)
		}
		abandoned = append(abandoned, g)
	}
	inState := func(state, title string, style display.Style) group {
		g := group{title: title, style: style}
		for _, branch := range list.Branches {
			if _, wanted := unshown[branch.Branch]; wanted && branch.State == state {
				g.addRemoteRow(branch.Row, branch.Tip, *branch.OnRemote)
			}
		}
		return g
	}
	groups := []group{
		inState(report.Live, "Live", display.Green),
		inState(report.Grace, "In grace", display.Cyan),
		inState(report.Held, "Held", display.Yellow),
		inState(report.Reapable, "Reapable", display.Red),
	}
	p.printGroups(c.Bool("full"), append(groups, abandoned...)...)

	p.out.Styled(display.Bold, "%d live, %d in grace, %d held (%d abandoned), %d reapable. Base: %s.",
		counts[report.Live], counts[report.Grace], counts[report.Held], len(list.Branches)-len(unshown),
		counts[report.Reapable], list.Base)
	p.printMoreWithHistory(list.MoreWithHistory)
	if counts[report.Reapable] > 0 {
		p.out.Line("Next: git shepherd reap%s", sameRemoteFlags(c, list.Remote))
	}
}

func (p *program) whyRemote(c *cli.Context) error {
	why, err := app.WhyRemote(c.Context, p.remoteRequest(c), c.Args().First())
	if err != nil {
		return err
	}
	return p.show(c, why, func() {
		p.printExplanation(why, sameRemoteFlags(c, why.Remote))
		p.printLacking(why, c.Bool("full"))
	})
}

// printRemoteFields adds what only a remote's branch has to an explanation.
func (p *program) printRemoteFields(item report.Item) {
	if item.OnRemote == nil {
		return
	}
	p.printField("tip", fmt.Sprintf("%s, by %s (%s)",
		report.Short(item.Tip), item.Author, item.Row.Active.Format(time.DateOnly)))
	p.printField("request", requestsText(item.Requests))
}
