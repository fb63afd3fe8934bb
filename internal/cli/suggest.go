package cli

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// dangerous are the commands and flags that remove or stop something without asking. One is
// suggested only to someone who has typed exactly its letters, so no guess leads to it.
var dangerous = []string{
	"reap", "discard", "merge", "archive", "relaunch", "teardown", "halt", "down", "force", "forget", "yes",
}

// otherToolsWords maps what other tools call a job to the command that does it here.
var otherToolsWords = map[string]string{
	"status": "list", "st": "list",
	"add": "start", "create": "start",
	"checkout": "switch", "co": "switch",
	"prune": "clean", "sweep": "clean", "tidy": "clean", "trim": "clean", "gc": "clean", "cleanup": "clean",
	"restore": "undo",
}

// suggest returns a remark that names the likeliest of names, or "" if none is likely.
func suggest(typed string, names []string, prefix string) string {
	best := otherToolsWords[typed]
	if !slices.Contains(names, best) {
		best = nearest(strings.ToLower(typed), names)
	}
	if best == "" || (slices.Contains(dangerous, best) && !sameLetters(typed, best)) {
		return ""
	}
	return " (did you mean " + prefix + best + "?)"
}

// nearest returns the one name that is fewest slips away. A longer word may have more slips.
func nearest(typed string, names []string) string {
	const longestName = 40
	if len(typed) < 3 || len(typed) > longestName {
		return ""
	}
	fewest := 1 + len(typed)/6
	var closest []string
	for _, name := range names {
		count := slips(typed, name)
		if count < fewest {
			fewest = count
			closest = nil
		}
		if count == fewest {
			closest = append(closest, name)
		}
	}
	if len(closest) != 1 {
		return ""
	}
	return closest[0]
}

// slips counts wrong, missing and extra letters. A word that is cut short, or has two letters swapped, has one slip.
func slips(typed, name string) int {
	edits := smetrics.WagnerFischer(typed, name, 1, 1, 1)
	swapped := edits == 2 && sameLetters(typed, name)
	if swapped || strings.HasPrefix(name, typed) {
		return min(edits, 1)
	}
	return edits
}

func sameLetters(one, other string) bool {
	sorted := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	return slices.Equal(sorted(one), sorted(other))
}
