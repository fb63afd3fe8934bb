package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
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
	j.busy, j.again = true, false
	return func() tea.Msg {
		began := time.Now()
		apply := work()
		due := time.Now().Add(max(period, 10*time.Since(began)))
		return arrival(func() tea.Cmd {
			if j.busy = false; !j.again {
				j.due = due
			}
			return apply()
		})
	}
}

func (j *job) idle() bool { return !j.busy && !time.Now().Before(j.due) }

func (j *job) hurry() { j.due, j.again = time.Time{}, true }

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

// refreshPlan first lists the bare names, which is quick, and from then on makes the whole plan.
func (b *board) refreshPlan() tea.Cmd {
	first := b.fleet == nil
	return b.facts.plan.start(2*time.Second, func() arrival {
		var survey fleet.Survey
		f, err := b.Open(b.ctx)
		if err == nil && first {
			survey.Plan.Entries, err = f.Sweeper.Entries(b.ctx)
		} else if err == nil {
			survey, err = fleet.NewSurvey(b.ctx, f.Manager)
		}
		rows := b.rowsOf(f, survey.Plan.Entries)
		return func() tea.Cmd {
			if b.problem = err; err != nil {
				return nil
			}
			b.fleet, b.base, b.judged = f, survey.Plan.Base, !first
			if b.setRows(rows); first {
				b.facts.plan.hurry()
			}
			return nil
		}
	})
}

func (d Dashboard) rowsOf(f *fleet.Fleet, entries []sweep.Entry) []*row {
	rows := make([]*row, len(entries))
	for i, e := range entries {
		if rows[i] = (&row{Entry: e, key: Key(e), label: d.Label(e)}); !rows[i].ownSession() {
			continue
		}
		rows[i].unready = f.Provision.Unready(e.Session.ID)
		if record := f.Seat(e).Agent; record != nil {
			rows[i].agent = record.Kind
		}
	}
	return rows
}

func (b *board) onScreen() []*row {
	from, to := b.cursor.window(len(b.shown), b.layout().table.height-1)
	return b.shown[from:to]
}

func (b *board) refreshVisible() tea.Cmd {
	if !b.judged {
		return nil
	}
	var stale []detail
	var unmeasured []sweep.Entry
	for _, r := range b.onScreen() {
		if known := b.facts.details[r.key]; known.of != r {
			if known.of == nil || known.of.Tip != r.Tip || known.of.BaseTip != r.BaseTip {
				known = detail{ahead: -1, behind: -1}
			}
			known.of = r
			stale = append(stale, known)
		}
		if r.Worktree != "" && r.Worktree != b.fleet.Repo.Root && time.Since(b.facts.sizes[r.Worktree].at) > 5*time.Minute {
			unmeasured = append(unmeasured, r.Entry)
		}
	}
	return tea.Batch(b.readDetails(stale), b.measure(unmeasured))
}

func (b *board) readDetails(stale []detail) tea.Cmd {
	if len(stale) == 0 {
		return nil
	}
	repo := b.fleet.Repo
	return b.facts.visible.start(0, func() arrival {
		for i := range stale {
			d := &stale[i]
			if d.ahead < 0 && d.of.Tip != "" && d.of.BaseTip != "" {
				d.ahead, d.behind = repo.AheadBehind(b.ctx, d.of.Tip, d.of.BaseTip)
			}
			// The plan has seen which worktrees are clean.
			if d.changes = 0; d.of.Has(sweep.CodeChanges) || d.of.Has(sweep.CodeUntracked) {
				status, _ := repo.Status(b.ctx, d.of.Worktree) // the pane says why not
				d.changes = len(status.Changed) + len(status.Untracked)
			}
		}
		return func() tea.Cmd {
			for _, d := range stale {
				b.facts.details[d.of.key] = d
			}
			b.facts.visible.hurry() // it runs only when something is stale
			return nil
		}
	})
}

// measure takes one worktree at a time, so that each size shows when it is known.
func (b *board) measure(entries []sweep.Entry) tea.Cmd {
	if len(entries) == 0 {
		return nil
	}
	return b.facts.disk.start(0, func() arrival {
		path := entries[0].Worktree
		bytes := session.DiskUse(b.ctx, sweep.Plan{Entries: entries[:1]})[path]
		return func() tea.Cmd {
			b.facts.sizes[path] = measure{bytes, time.Now()}
			b.facts.disk.hurry()
			return nil
		}
	})
}
