package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) whyCommand() *cli.Command {
	return &cli.Command{
		Name: "why", ArgsUsage: "[SESSION|BRANCH]",
		Usage:       "explain a verdict and every hold, with the proof and the remedies",
		Description: "It changes nothing. The default is this session, or this branch.\n\nExample: git shepherd why fix-login",
		Flags:       planFlags(),
		Action:      p.why,
	}
}

func (p *program) why(c *cli.Context) error {
	names, err := atMost(c, 1)
	if err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{m.Repo.CurrentBranch(c.Context)}
		if current, err := m.Find(c.Context); err == nil {
			names[0] = current[0].Name()
		}
	}
	entry, err := m.Sweeper.Explain(c.Context, names[0])
	if err != nil {
		return err
	}
	why, err := report.NewWhy(c.Context, m.Repo, entry)
	if err != nil {
		return err
	}
	why.Ask, why.LastAnswer = recall.Gist(c.Context, m, entry)
	return p.show(c, why, func() {
		p.printVerdict(entry, why)
		p.printHolds(entry, samePlanFlags(c))
		p.printDiff(why, c.Bool("full"))
	})
}

func (p *program) printVerdict(e sweep.Entry, why report.Why) {
	field := func(name, format string, args ...any) { p.out.Line("  %-9s "+format, append([]any{name}, args...)...) }
	p.out.Styled(display.Bold, "%s: %s", label(e), e.State)
	if e.Session != nil && e.Branch != "" {
		field("branch", "%s", e.Branch)
	}
	if e.Worktree != "" {
		field("worktree", "%s", e.Worktree)
	}
	if why.Ask != "" {
		field("asked", "%s", why.Ask)
	}
	if why.LastAnswer != "" {
		field("answered", "%s", why.LastAnswer)
	}
	switch {
	case e.Tip == "":
	case e.Empty:
		field("verdict", "empty: it made no commit")
	case e.Landed.Verdict == landed.Landed:
		field("verdict", "landed in %s", e.Base)
	default:
		field("verdict", "%s: %s", why.Verdict, proofInWords(e.Landed, e.Base))
	}
	if why.Witness != "" {
		field("witness", "%s %s (%s)", git.Short(why.Witness), why.WitnessSubject, e.Landed.WitnessTime.Format("2006-01-02"))
		field("proof", "%s; this exits with 0 if it holds:", why.Proof)
		field("", "%s", why.Confirm)
		if len(why.Differing) > 0 {
			field("changed", "%s", display.Few(why.Differing, 5))
		}
	}
}

func (p *program) printHolds(e sweep.Entry, flags string) {
	p.out.Line("")
	if len(e.Holds) == 0 {
		p.out.Line("Nothing holds it: `git shepherd reap %s%s` removes it.", display.Quote(e.Name()), flags)
	}
	for _, hold := range e.Holds {
		p.out.Styled(display.Yellow, "%s: %s", hold.Code, hold.Detail)
		if hold.Code == sweep.CodeProtected || e.Session != nil || !e.Has(sweep.CodeProtected) { // no other remedy would free it
			p.out.Line("  to do: %s", hold.Remedy)
		}
	}
}

func (p *program) printDiff(why report.Why, full bool) {
	const foldedLines = 200
	if why.Diff == "" {
		return
	}
	p.out.Line("")
	if why.LandedUpTo != "" {
		p.out.Styled(display.Bold, "Its commits up to %s have landed. What %s lacks:", git.Short(why.LandedUpTo), why.BaseRef)
	} else {
		p.out.Styled(display.Bold, "What %s lacks:", why.BaseRef)
	}
	styles := map[byte]display.Style{'+': display.Green, '-': display.Red, '@': display.Cyan}
	lines := strings.Split(strings.TrimSuffix(why.Diff, "\n"), "\n")
	for i, line := range lines {
		if i == foldedLines && !full {
			p.out.Styled(display.Faint, "… %d more lines (--full shows them)", len(lines)-i)
			return
		}
		p.out.Styled(styles[(line + " ")[0]], "%s", line)
	}
	if why.DiffCut {
		p.out.Styled(display.Faint, "… cut here; `git diff %s...%s` shows the whole branch", git.Short(why.Base), git.Short(why.Tip))
	}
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
