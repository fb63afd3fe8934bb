package sweep

import (
	"fmt"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// quote makes a name safe to paste into a shell.
func quote(word string) string { return git.QuoteWord(word) }

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// some names the first of several paths.
func some(paths []string) string {
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
	return strings.Join(paths, "")
}

// roughly rounds a time that is left upwards.
func roughly(d time.Duration) string {
	up := func(unit time.Duration) int64 { return int64((d + unit - 1) / unit) }
	switch {
	case d > 48*time.Hour:
		return fmt.Sprintf("%dd", up(24*time.Hour))
	case d > time.Hour:
		return fmt.Sprintf("%dh", up(time.Hour))
	default:
		return fmt.Sprintf("%dm", max(up(time.Minute), 1))
	}
}
