package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// job is background work that repeats, one run at a time.
type job struct {
	busy bool
	due  time.Time
	// again records that what the current run reads has changed under it.
	again bool
}

// start runs work if it is due. The next run waits for period, and for ten times as
// long as this one took, so that a large repository does not keep a core busy.
func (j *job) start(period time.Duration, work func() arrival) tea.Cmd {
	if !j.idle() {
		return nil
	}
	j.busy = true
	j.again = false
	return func() tea.Msg {
		began := time.Now()
		apply := work()
		due := time.Now().Add(max(period, 10*time.Since(began)))
		return arrival(func() tea.Cmd {
			j.busy = false
			if !j.again {
				j.due = due
			}
			return apply()
		})
	}
}

func (j *job) idle() bool { return !j.busy && !time.Now().Before(j.due) }

func (j *job) hurry() {
	j.due = time.Time{}
	j.again = true
}

// detail is what is looked up only for the rows on screen. A count of -1 is unknown.
type detail struct {
	ahead, behind, changes int
	// of is the row that it was read for. A refresh makes new rows.
	of *row
}

type facts struct {
	plan, agents, visible, disk job
	statuses                    map[string]string
	details                     map[string]detail
	sizes                       map[string]measure
}

type measure struct {
	bytes int64
	at    time.Time
}

func newFacts() facts {
	return facts{statuses: map[string]string{}, details: map[string]detail{}, sizes: map[string]measure{}}
}

func (b *board) refreshPlan() tea.Cmd {
	return b.facts.plan.start(2*time.Second, func() arrival {
		snapshot, err := app.TakeSnapshot(b.ctx, app.SnapshotRequest{
			Caller:      app.Caller{Dir: b.First.Root},
			PlanOptions: b.Options,
		})
		return func() tea.Cmd {
			b.problem = err
			if err == nil {
				b.judged = true
				b.show(snapshot)
			}
			return nil
		}
	})
}

func (b *board) onScreen() []*row {
	from, to := b.cursor.window(len(b.shown), b.layout().table.height-1)
	return b.shown[from:to]
}

// refreshVisible looks up what is missing or out of date about the rows on screen.
func (b *board) refreshVisible() tea.Cmd {
	const sizeLasts = 5 * time.Minute
	if !b.judged {
		return nil
	}
	var stale []detail
	var unmeasured []*row
	for _, r := range b.onScreen() {
		if known := b.facts.details[r.Key]; known.of != r {
			if known.of == nil || known.of.Tip != r.Tip || known.of.BaseTip != r.BaseTip {
				known = detail{ahead: -1, behind: -1}
			}
			known.of = r
			stale = append(stale, known)
		}
		linked := r.Worktree != "" && r.Worktree != b.snapshot.Root
		if linked && time.Since(b.facts.sizes[r.Worktree].at) > sizeLasts {
			unmeasured = append(unmeasured, r)
		}
	}
	return tea.Batch(b.readDetails(stale), b.measure(unmeasured))
}

func (b *board) readDetails(stale []detail) tea.Cmd {
	if len(stale) == 0 {
		return nil
	}
	snapshot := b.snapshot
	return b.facts.visible.start(0, func() arrival {
		for i := range stale {
			d := &stale[i]
			if d.ahead < 0 {
				d.ahead, d.behind = snapshot.AheadBehind(b.ctx, d.of.Key)
			}
			d.changes = snapshot.Uncommitted(b.ctx, d.of.Key)
		}
		return func() tea.Cmd {
			for _, d := range stale {
				b.facts.details[d.of.Key] = d
			}
			b.facts.visible.hurry() // It runs only when something is stale.
			return nil
		}
	})
}

// measure takes one worktree at a time, so that each size shows when it is known.
func (b *board) measure(rows []*row) tea.Cmd {
	if len(rows) == 0 {
		return nil
	}
	snapshot := b.snapshot
	return b.facts.disk.start(0, func() arrival {
		bytes := snapshot.DiskUse(b.ctx, rows[0].Key)
		return func() tea.Cmd {
			b.facts.sizes[rows[0].Worktree] = measure{bytes: bytes, at: time.Now()}
			b.facts.disk.hurry()
			return nil
		}
	})
}
