package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) whyCommand() *cli.Command {
	return &cli.Command{
		Name: "why", ArgsUsage: "[SESSION|BRANCH]",
		Usage: "explain a verdict and every hold, with the proof and the remedies",
		Description: "It changes nothing. The default is this session, or this branch.\n\n" +
			"Example: git shepherd why fix-login",
		Flags:  planFlags(remoteFlags()...),
		Action: p.why,
	}
}

func (p *program) why(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	if actsOnRemote(c) {
		return p.whyRemote(c)
	}
	why, err := app.Why(c.Context, app.WhyRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Name:        c.Args().First(),
	})
	if err != nil {
		return err
	}
	return p.show(c, why, func() {
		p.printExplanation(why, samePlanFlags(c))
		p.printLacking(why, c.Bool("full"))
	})
}

// printExplanation prints all of why's report but the diff. The flags are those that shaped the plan.
func (p *program) printExplanation(why *report.Why, flags string) {
	p.out.Styled(display.Bold, "%s: %s", why.Row.Label, why.State)
	if why.Row.IsSession {
		p.printField("branch", why.Branch)
	}
	p.printRemoteFields(why.Item)
	p.printField("worktree", why.Worktree)
	p.printField("built on", why.Parent)
	p.printField("asked", why.Ask)
	p.printField("answered", why.LastAnswer)
	p.printField("verdict", verdictText(why))
	if why.Witness != "" {
		p.printProof(why)
	}
	if why.MergedInto != "" {
		p.printField("merged", "into "+why.MergedInto+", which is not pushed yet")
	}
	if why.FailedCheck != "" {
		p.printField("check", "failed; its output is in "+why.FailedCheck)
	}
	p.printField("request", why.RequestInWords())
	if why.Nearest != "" {
		p.printField("nearest", report.Short(why.Nearest)+" "+why.NearestSubject)
		conclusion := "so the branch was probably merged with edits"
		switch {
		case why.LandedUpTo != "":
			conclusion = "and later commits have not landed"
		case why.NearestLines == why.NearestOfLines:
			conclusion = "but git's merge of the branch does not give that commit, so it is no proof"
		}
		p.printField("", fmt.Sprintf("it has %d of the branch's %s, %s",
			why.NearestLines, display.Count(why.NearestOfLines, "changed line"), conclusion))
	}
	p.out.Line("")
	if len(why.Holds) == 0 && why.Unleased {
		p.out.Line("Nothing holds it: `git shepherd clean %s` removes it.", display.Quote(why.Name))
	} else if len(why.Holds) == 0 {
		p.out.Line("Nothing holds it: `git shepherd reap %s%s` removes it.", display.Quote(why.Row.Name), flags)
	}
	p.printConflictsOf(why.Conflicts)
	p.printRemedies(why.Holds)
}

// printField prints nothing for an empty value.
func (p *program) printField(name, value string) {
	if value != "" {
		p.out.Line("  %-9s %s", name, value)
	}
}

func verdictText(why *report.Why) string {
	switch {
	case why.Tip == "" && why.Verdict == report.VerdictUnknown: // It has no commit to judge.
		return ""
	case why.Empty:
		return "empty: it made no commit"
	case why.Verdict == report.VerdictLanded:
		return "landed in " + why.BaseRef
	}
	return why.Verdict + ": " + why.InWords
}

func (p *program) printProof(why *report.Why) {
	day, _, _ := strings.Cut(why.WitnessDate, "T")
	p.printField("witness", fmt.Sprintf("%s %s (%s)", report.Short(why.Witness), why.WitnessSubject, day))
	p.printField("from", report.Short(why.From))
	p.printField("proof", why.Proof+"; this exits with 0 if it holds:")
	p.printField("", why.Confirm)
	p.printField("changed", display.Few(why.Differing, 5))
}

// printKept explains one item that a sweep left although it was named.
func (p *program) printKept(kept report.Kept) {
	p.out.Styled(display.Bold, "Kept %s", kept.Row.Label)
	p.out.Line("")
	p.printRemedies(kept.Holds)
}

func (p *program) printRemedies(holds []report.Hold) {
	for _, hold := range holds {
		p.out.Styled(display.Yellow, "%s: %s", hold.Code, hold.Detail)
		if !hold.Futile {
			p.out.Line("  to do: %s", hold.Remedy)
		}
	}
}

func (p *program) printLacking(why *report.Why, full bool) {
	if why.Diff == "" {
		return
	}
	heading := "What " + why.BaseRef + " lacks:"
	if why.LandedUpTo != "" {
		heading = "Its commits up to " + report.Short(why.LandedUpTo) + " have landed. " + heading
	}
	p.out.Line("")
	p.out.Styled(display.Bold, "%s", heading)
	whole := p.printPatch(why.Diff, full)
	if whole && why.DiffCut {
		p.out.Styled(display.Faint, "… cut here; `git diff %s...%s` shows the whole branch",
			report.Short(why.Base), report.Short(why.Tip))
	}
}

// printPatch colours a diff, and reports whether it printed all of it.
func (p *program) printPatch(patch string, full bool) bool {
	const foldedLines = 200
	styles := map[byte]display.Style{'+': display.Green, '-': display.Red, '@': display.Cyan}
	lines := strings.Split(strings.TrimSuffix(patch, "\n"), "\n")
	for i, text := range lines {
		if i == foldedLines && !full {
			p.out.Styled(display.Faint, "… %d more lines (--full shows them)", len(lines)-i)
			return false
		}
		style := display.Plain
		if text != "" {
			style = styles[text[0]]
		}
		p.out.Styled(style, "%s", text)
	}
	return true
}
