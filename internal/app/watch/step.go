package watch

import (
	"context"
	"maps"
	"time"
)

const (
	longestPause = 10 * time.Minute
	// forgetAfter drops the back-offs of steps that are named after sessions which have gone.
	forgetAfter = 24 * time.Hour
)

// Problem is a step that failed, and is left out for a while.
type Problem struct {
	Step  string
	Err   error
	Pause time.Duration
}

// backOff is how long a step that failed is left out.
type backOff struct {
	pause time.Duration
	until time.Time
}

// lasts reports that the pause is not over. A clock that was set back does not stretch it.
func (b backOff) lasts(now time.Time) bool {
	left := b.until.Sub(now)
	return left > 0 && left <= b.pause
}

// Problems returns those since it was last called.
func (w *Watch) Problems() []Problem {
	w.mu.Lock()
	defer w.mu.Unlock()
	problems := w.problems
	w.problems = nil
	return problems
}

// step runs do unless it is backing off, and reports whether it succeeded.
// Each failure in a row doubles the pause.
func (w *Watch) step(ctx context.Context, name string, do func() error) bool {
	w.mu.Lock()
	last := w.backOffs[name]
	w.mu.Unlock()
	if ctx.Err() != nil || last.lasts(w.Now()) {
		return false
	}

	err := do()

	w.mu.Lock()
	defer w.mu.Unlock()
	now := w.Now()
	delete(w.backOffs, name)
	maps.DeleteFunc(w.backOffs, func(_ string, other backOff) bool { return now.Sub(other.until) > forgetAfter })
	if err == nil || ctx.Err() != nil {
		return err == nil
	}
	if w.backOffs == nil {
		w.backOffs = map[string]backOff{}
	}
	pause := min(2*max(last.pause, w.Interval), max(longestPause, w.Interval))
	w.backOffs[name] = backOff{pause: pause, until: now.Add(pause)}
	w.problems = append(w.problems, Problem{Step: name, Err: err, Pause: pause})
	return false
}
