package watch

import (
	"errors"
	"testing"
	"time"

	"github.com/matryer/is"
)

func TestAFailingStepBacksOffAlone(t *testing.T) {
	is := is.New(t)
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	w := &Watch{Now: func() time.Time { return now }, Interval: time.Minute}
	runs := 0
	failing := func() error {
		runs++
		return errors.New("no answer")
	}

	for _, want := range []time.Duration{2, 4, 8, 10, 10} {
		w.step(t.Context(), "remote", failing)
		problems := w.Problems()
		is.Equal(len(problems), 1)
		is.Equal(problems[0].Pause, want*time.Minute)

		now = now.Add(want*time.Minute - time.Second)
		w.step(t.Context(), "remote", failing) // a second too early
		is.True(w.step(t.Context(), "other", func() error { return nil }))
		now = now.Add(time.Second)
	}
	is.Equal(runs, 5)

	is.True(w.step(t.Context(), "remote", func() error { return nil }))
	w.step(t.Context(), "remote", failing)
	is.Equal(w.Problems()[0].Pause, 2*time.Minute) // a success starts the count again

	now = now.Add(-time.Hour)
	w.step(t.Context(), "remote", failing)
	is.Equal(runs, 7) // a clock that was set back does not stretch the pause
}
