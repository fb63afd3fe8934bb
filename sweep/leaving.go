package sweep

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// LeavingRule is a Rule for a caller that is on its way out of a worktree, as a
// command is that has told its shell to change folder.
type LeavingRule interface {
	Rule
	// Leaving returns the pids that do not count as standing in a worktree. It can
	// name only this process and those that it descends from. Any other pid is ignored.
	Leaving() []int
}

// withoutLeaving drops the processes that a [LeavingRule] names.
func (s *Sweeper) withoutLeaving(processes []proc.Process) []proc.Process {
	var leaving []int
	for _, rule := range s.Rules {
		if rule, ok := rule.(LeavingRule); ok {
			leaving = append(leaving, rule.Leaving()...)
		}
	}
	return filter(processes, func(p proc.Process) bool { return !p.Own || !slices.Contains(leaving, p.PID) })
}
