package git

import (
	"fmt"
	"strings"
)

// CheckPruning returns an error if a plain `git fetch --prune` would delete the trash, as it does in a mirror.
func (c *Config) CheckPruning() error {
	const trashed = "refs/shepherd/trash/run"
	for _, remote := range c.remotes {
		key := "remote." + remote + ".fetch"
		covered, excluded := false, false
		for _, refspec := range c.All(key) {
			_, destination, _ := strings.Cut(refspec, ":")
			covered = covered || refspecSideMatches(destination, trashed)
			excluded = excluded || (strings.HasPrefix(refspec, "^") && refspecSideMatches(refspec[1:], trashed))
		}
		if covered && !excluded {
			return fmt.Errorf("%s covers refs/shepherd/, "+
				"so `git fetch --prune` would delete the trash and the leases; "+
				"prevent that with `git config --add %s '^refs/shepherd/*'`", key, QuoteWord(key))
		}
	}
	return nil
}

// refspecSideMatches reports that one side of a refspec is a pattern that matches a ref.
func refspecSideMatches(side, ref string) bool {
	before, after, isPattern := strings.Cut(side, "*")
	return isPattern && strings.HasPrefix(ref, before) && strings.HasSuffix(ref[len(before):], after)
}
