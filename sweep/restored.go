package sweep

import (
	"github.com/gitshepherd/git-shepherd/ledger"
)

// restoredSet has what undo brought back, each at the tip that it came back with.
type restoredSet map[restoredKey]bool

// restoredKey names either a branch or a session.
type restoredKey struct {
	branch  string
	session string
	tip     string
}

func restoredItems(runs []ledger.Run) restoredSet {
	restored := restoredSet{}
	for _, run := range runs {
		for _, item := range run.Items {
			if item.Undo == "" || item.Moved != nil {
				continue
			}
			if item.Branch != "" {
				restored[restoredKey{branch: item.Branch, tip: item.Tip}] = true
			}
			if item.Session != "" {
				restored[restoredKey{session: item.Session, tip: item.Tip}] = true
			}
		}
	}
	return restored
}

func (r restoredSet) has(sub *subject) bool {
	if sub.isSession() && r[restoredKey{session: sub.Session.ID, tip: sub.Tip}] {
		return true
	}
	return r[restoredKey{branch: sub.Branch, tip: sub.Tip}]
}

// restoredHolds keeps what undo brought back, or the next pull would take it again.
func restoredHolds(restored restoredSet, sub *subject) []Hold {
	//safety:true what undo restored is held
	if sub.named || !restored.has(sub) {
		return nil
	}
	return []Hold{{
		Code:   CodeRestored,
		Detail: "undo brought it back",
		Remedy: "name it to reap it again: `git shepherd reap " + quote(sub.Name()) + "`",
	}}
}
