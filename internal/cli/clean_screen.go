package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// printOffer prints clean's one screen: what goes, what a person should look at, and what stays.
func (p *program) printOffer(c *cli.Context, offer *report.Reap) {
	lines := map[report.Group][]line{}
	for _, item := range offer.Reaped {
		shown := line{Row: item.Row, size: item.Size}
		shown.Reason = offerNote(item)
		lines[item.Group] = append(lines[item.Group], shown)
	}
	full := c.Bool("full")
	p.printGroups(full,
		untallied(groupOf("Landed: the base has all their work", display.Green, lines[report.GroupLanded])),
		untallied(groupOf("Landed, with commits that others added", display.Green, lines[report.GroupCarried])),
		untallied(groupOf("Empty: they made no commit", display.Green, lines[report.GroupEmpty])))
	// Work that has not landed is never folded out of sight.
	staleTitle := "NOT landed, and untouched for " + c.String("older-than") + ": only the trash will have this work"
	p.printGroups(true, groupOf(staleTitle, display.Red, lines[report.GroupStale]))
	p.printFailures(offer.Failed)
	p.printProbablyMerged(offer.Kept, full)

	if c.Args().Present() {
		for _, kept := range offer.Kept {
			p.printKept(kept)
			p.out.Line("")
		}
	} else {
		p.printStaying(offer.Kept)
	}
	switch {
	case len(offer.Reaped) == 0:
		p.out.Styled(display.Bold, "Nothing to remove. Base: %s.", offer.Base)
	case offer.DryRun:
		p.out.Styled(display.Bold, "This would remove %s. Base: %s.", offer.Frees, offer.Base)
		// The group may have scrolled off the screen by the time that the person is asked.
		if stale := len(lines[report.GroupStale]); stale > 0 {
			p.out.Styled(display.Red, "That includes %s whose work has NOT landed.", display.Count(stale, "item"))
		}
	default:
		p.out.Styled(display.Bold, "Removed %s. Base: %s.", offer.Frees, offer.Base)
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
	hold := item.Holds[0]
	if item.State == report.Grace && len(item.Holds) > 1 {
		hold = item.Holds[1]
	}
	return cmp.Or(stayReasons[hold.Code], "held as "+hold.Code)
}

func (p *program) printStaying(kept []report.Kept) {
	if len(kept) == 0 {
		return
	}
	var reasons []string
	for _, item := range kept {
		reasons = append(reasons, stayReason(item))
	}
	p.printGroups(false, landedButKept(kept))
	p.out.Wrapped("Staying%s.", tally(reasons))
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
