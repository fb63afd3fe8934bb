package app

import (
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// rowOf puts an entry into the words that every face shows.
func rowOf(entry sweep.Entry) report.Row {
	return report.Row{
		Key:         keyOf(entry),
		Name:        entry.Name(),
		Label:       labelOf(entry),
		IsSession:   entry.Session != nil,
		Active:      entry.Active,
		Reason:      reasonOf(entry),
		Kind:        kindOf(entry),
		Untouchable: entry.Has(sweep.CodeProtected) || (entry.Session != nil && entry.Session.Foreign),
		OnlyStoodIn: len(entry.Holds) == 1 && entry.Has(sweep.CodeCurrent),
	}
}

// keyOf names an entry so that no other can be meant.
func keyOf(entry sweep.Entry) string {
	switch {
	case entry.Session == nil:
		return git.Heads + entry.Branch
	case entry.Session.Clone == "":
		return entry.Session.ID
	}
	return entry.Session.FullID()
}

// labelOf names an entry by what can be typed to mean it.
func labelOf(entry sweep.Entry) string {
	switch {
	case entry.Session == nil:
		return entry.Branch
	case entry.Branch == "" || strings.Contains(entry.Branch, entry.Session.ID):
		return strings.TrimSpace(entry.Session.ID + " " + entry.Session.Name)
	}
	return entry.Session.ID + " " + entry.Branch
}

func kindOf(entry sweep.Entry) string {
	switch {
	case entry.Has(sweep.CodeNotLanded) && entry.Holds[0].Code == sweep.CodeUnpushed:
		return string(sweep.CodeNotLanded)
	case len(entry.Holds) > 0:
		return string(entry.Holds[0].Code)
	case entry.Empty || entry.Landed.Tip == "":
		return "empty"
	case entry.Landed.Verdict.Proved():
		return "landed"
	}
	return "not-landed"
}

const emptyInWords = "empty: it made no commit"

// reasonOf says in one line why an entry has its state.
func reasonOf(entry sweep.Entry) string {
	reason := whyReapable(entry)
	if len(entry.Holds) > 0 {
		reason = whyKept(entry)
	}
	if entry.FolderMissing {
		return "its folder is missing; " + reason
	}
	return reason
}

func whyKept(entry sweep.Entry) string {
	var details []string
	for _, hold := range entry.Holds {
		// The hold for its unpushed commits has said this already.
		repeats := hold.Code == sweep.CodeNotLanded && entry.Has(sweep.CodeUnpushed)
		if !repeats {
			details = append(details, hold.Detail)
		}
	}
	firstSaysAll := entry.Holds[0].Code == sweep.CodeProtected || entry.Has(sweep.CodeOtherClone)
	if len(details) == 1 || firstSaysAll {
		return details[0]
	}
	return fmt.Sprintf("%s (+%d more)", details[0], len(details)-1)
}

func whyReapable(entry sweep.Entry) string {
	switch {
	case entry.Landed.Tip == "":
		return "it has no branch"
	case entry.Empty:
		return emptyInWords
	case entry.Landed.Verdict.Proved():
		return verdictInWords(entry.Landed, entry.Base)
	case entry.Unpushed == 0 && entry.Landed.Verdict == landed.NotLanded:
		return "not landed, but a remote has every commit"
	}
	return display.Count(entry.Unpushed, "commit") + " on no remote"
}

func verdictInWords(result landed.Result, base string) string {
	witness := git.Short(result.Witness)
	switch {
	case result.Verdict == landed.Unknown:
		return result.Reason
	case result.Verdict == landed.NotLanded:
		return "its changes are not in " + base
	case result.Proof == landed.ByAncestor:
		return "all its commits are in " + base
	case result.Verdict == landed.Reverted:
		return "landed as " + witness + ", taken back by " + git.Short(result.RevertedBy)
	case result.Proof == landed.ByCarried:
		return "landed as " + witness + ", with commits that were added to it elsewhere"
	case result.Verdict == landed.ChangedSince:
		return "landed as " + witness + "; changed since"
	}
	return "landed in " + base + " as " + witness
}
