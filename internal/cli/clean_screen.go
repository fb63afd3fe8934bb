package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// printOffer prints clean's one screen: what goes, what a person should look at, and what stays.
// Before a question, what goes comes last, so that it is in sight when the person answers.
func (p *program) printOffer(c *cli.Context, offer *report.Reap, beforeQuestion bool) {
	if beforeQuestion {
		p.printWhatIsKept(c, offer)
		p.printWhatGoes(c, offer)
	} else {
		p.printWhatGoes(c, offer)
		p.printWhatIsKept(c, offer)
	}
	if !c.Args().Present() && len(offer.Kept) > 0 {
		reasons := make([]string, len(offer.Kept))
		for i, item := range offer.Kept {
			reasons[i] = stayReason(item)
		}
		p.out.Wrapped("Staying%s.", tally(reasons))
	}
	switch {
	case len(offer.Reaped) == 0:
		p.out.Styled(display.Bold, "Nothing to remove. Base: %s.", offer.Base)
	case offer.DryRun:
		p.out.Styled(display.Bold, "This would remove %s. Base: %s.", offer.Frees, offer.Base)
		// The group may have scrolled off the screen by the time that the person is asked.
		if stale := len(offerLines(offer)[report.GroupStale]); stale > 0 {
			p.out.Styled(display.Red, "That includes %s whose work has NOT landed.", display.Count(stale, "item"))
		}
	default:
		p.out.Styled(display.Bold, "Removed %s. Base: %s.", offer.Frees, offer.Base)
	}
}

func offerLines(offer *report.Reap) map[report.Group][]line {
	lines := map[report.Group][]line{}
	for _, item := range offer.Reaped {
		shown := line{Row: item.Row, size: item.Size}
		shown.Reason = offerNote(item)
		lines[item.Group] = append(lines[item.Group], shown)
	}
	return lines
}

func (p *program) printWhatGoes(c *cli.Context, offer *report.Reap) {
	lines := offerLines(offer)
	p.printGroups(c.Bool("full"),
		untallied(groupOf("Landed: the base has all their work", display.Green, lines[report.GroupLanded])),
		untallied(groupOf("Landed, with commits that others added", display.Green, lines[report.GroupCarried])),
		untallied(groupOf("Empty: they made no commit", display.Green, lines[report.GroupEmpty])))
	// Work that has not landed is never folded out of sight.
	staleTitle := "NOT landed, and untouched for " + c.String("older-than") + ": only the trash will have this work"
	p.printGroups(true, groupOf(staleTitle, display.Red, lines[report.GroupStale]))
	p.printFailures(offer.Failed)
}

func (p *program) printWhatIsKept(c *cli.Context, offer *report.Reap) {
	p.printProbablyMerged(offer.Kept, c.Bool("full"))
	if !c.Args().Present() {
		p.printGroups(false, landedButKept(offer.Kept))
		return
	}
	for _, kept := range offer.Kept {
		p.printKept(kept)
		p.out.Line("")
	}
}

// untallied drops the summary of a group's folded rows, where its title says it all.
func untallied(g group) group {
	g.kinds = nil
	return g
}

// offerNote says how an item landed: by its request's number, and the subject that brought it in.
func offerNote(item report.Removed) string {
	var parts []string
	number := fmt.Sprintf("#%d", item.Request)
	if item.Request != 0 && !strings.Contains(item.Subject, number) {
		parts = append(parts, number)
	}
	if item.OtherBase != "" {
		parts = append(parts, "in "+item.OtherBase+":")
	}
	switch item.Group {
	case report.GroupStale:
		parts = append(parts, item.Row.Reason)
	case report.GroupEmpty:
		parts = append(parts, item.Worktree)
	default:
		parts = append(parts, item.Subject)
	}
	return strings.Join(parts, " ")
}

func (p *program) printProbablyMerged(kept []report.Kept, full bool) {
	var lines []line
	var unleased []string
	for _, item := range kept {
		if item.Commit == "" {
			continue
		}
		if item.Session == "" && item.Worktree != "" {
			unleased = append(unleased, item.Worktree)
		}
		shown := line{Row: item.Row}
		shown.Reason = fmt.Sprintf("%d of %s in: %s", item.Held, display.Count(item.Lines, "line"), item.Subject)
		lines = append(lines, shown)
	}
	if len(lines) == 0 {
		return
	}
	const title = "Probably merged with edits, or in part: kept, for you to judge"
	probable := untallied(groupOf(title, display.Yellow, lines))
	probable.advice = "`git shepherd why NAME` shows what the base lacks; `discard NAME` removes it."
	if len(unleased) > 0 {
		probable.advice += " For the worktrees, first `git shepherd adopt " + display.Quote(unleased...) + "`."
	}
	p.printGroups(full, probable)
}

// stayReasons puts the codes of holds into the words that follow a count. Others are shown as they are.
var stayReasons = map[string]string{
	"holder":            "in use",
	"process":           "in use",
	"remote-lease":      "in use elsewhere",
	"other-clone":       "of other clones",
	"grace":             "just started",
	"protected":         "protected",
	"checked-out":       "checked out",
	"current-worktree":  "checked out",
	"leased":            "needed by other work",
	"upstream":          "needed by other work",
	"not-landed":        "not landed",
	"unpushed":          "not landed",
	"only-pushed":       "not landed",
	"detached-commits":  "not landed",
	"reverted":          "landed and then reverted",
	"unknown":           "that cannot be judged",
	"changes":           "with uncommitted work",
	"untracked":         "with uncommitted work",
	"locked":            "locked",
	"operation":         "in a rebase or merge",
	"ignored-too-large": "with large ignored files",
	"nested-repository": "with a repository inside",
	"submodule":         "with work in a submodule",
	"folder-missing":    "whose folder is missing",
	"broken-worktree":   "with a broken worktree",
	"check-failed":      "that cannot be checked",
	"pane-in-use":       "in use",
	"stacked":           "needed by other work",
	"restored":          "restored by undo",
}

// stayReason picks the hold that a person would name. Unlanded work stays however recent it is.
func stayReason(item report.Kept) string {
	if item.Commit != "" {
		return "probably merged"
	}
	if slices.ContainsFunc(item.Holds, func(hold report.Hold) bool { return hold.Code == "open-request" }) {
		return "in review"
	}
	hold := item.Holds[0]
	if item.State == report.Grace && len(item.Holds) > 1 {
		hold = item.Holds[1]
	}
	return cmp.Or(stayReasons[hold.Code], "held as "+hold.Code)
}

// landedButKept lists what the person expects to see go, with the one thing that keeps each.
func landedButKept(kept []report.Kept) group {
	var lines []line
	for _, item := range kept {
		proved := item.Verdict == report.VerdictLanded || item.Verdict == report.VerdictChangedSince
		if proved && !item.Row.Untouchable && item.State != report.Grace {
			lines = append(lines, line{Row: item.Row})
		}
	}
	g := groupOf("Landed, but kept", display.Yellow, lines)
	g.advice = "`git shepherd clean NAME` says what to do, and offers again what undo brought back."
	return g
}
