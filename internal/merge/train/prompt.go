package train

import (
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const promptFormat = "Merge these pull requests, one at a time and in this order, " +
	"with the forge's command-line tool (such as gh or glab):\n\n%s\n" +
	"For each one: bring it up to date with its base if it needs that, wait for its checks, " +
	"and merge it in the way that this repository usually does. Never bypass a check or a review. " +
	"If one cannot be merged, leave it open, say why, and go on to the next. Merge nothing else.\n\n" +
	"Run `git shepherd train status %s` after each merge; it also shows the numbers that are not known yet. " +
	"When you have been through them all, run `git shepherd train end %[2]s`."

// promptFor names members by number and ID alone: a branch's name is somebody else's text.
func promptFor(t ledger.Train) string {
	var queue strings.Builder
	for i, member := range t.Members {
		switch obstacle := pull.Obstacle(member.Pull); {
		case obstacle != "":
			fmt.Fprintf(&queue, "%d. #%d (%s)\n", i+1, member.Pull.Number, obstacle)
		case member.Pull.Number != 0:
			fmt.Fprintf(&queue, "%d. #%d\n", i+1, member.Pull.Number)
		default:
			fmt.Fprintf(&queue, "%d. that of session %s, once it is open\n", i+1, member.Session)
		}
	}
	return fmt.Sprintf(promptFormat, &queue, t.ID)
}
