package ui

import (
	"context"
	"os/exec"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Dashboard shows sessions and branches, live. It has no way of its own to
// change anything: each key runs the command of the same name.
type Dashboard struct {
	// Open is called for each refresh, so that a changed setting shows.
	Open func(context.Context) (*fleet.Fleet, error)
	// Label names an entry, and Why explains it, as the commands do.
	Label func(sweep.Entry) string
	Why   func(context.Context, *session.Manager, sweep.Entry) (string, error)
	// Program is this binary, and PlanFlags are the flags that shaped Open's plan.
	Program   string
	PlanFlags []string
}

// Run shows the dashboard until the user leaves. It returns the entry that they
// chose to go to, whose Worktree is empty if there is none.
func (d Dashboard) Run(ctx context.Context) (sweep.Entry, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b := newBoard(ctx, d)
	err := run(ctx, b)
	return b.destination, err
}

// board is the dashboard's state. Only Update and View touch it: work that
// takes time runs in a tea.Cmd, and comes back as an arrival.
type board struct {
	Dashboard
	size
	ctx   context.Context
	fleet *fleet.Fleet // of the last refresh

	base     string
	judged   bool // the plan has arrived
	rows     []*row
	shown    []*row // those that match the filter, in order
	cursor   cursor
	steered  bool      // the user has moved the cursor, so it stays on its row
	slid     time.Time // when a refresh put another row under the cursor
	filter   input
	selected map[string]bool
	facts    facts
	pane     pane

	// At most one of these has the keyboard.
	prompt *prompt
	notice *notice

	running      string // the command in progress
	status       string
	dropped      string // why a key did nothing
	draft        string // a message that was not delivered
	problem      error  // of the last refresh
	herdrProblem error
	destination  sweep.Entry
}

func newBoard(ctx context.Context, d Dashboard) *board {
	return &board{Dashboard: d, ctx: ctx, selected: map[string]bool{}, facts: newFacts()}
}

// arrival applies the result of background work to the board.
type arrival func() tea.Cmd

type tick struct{}

func nextTick() tea.Cmd {
	return tea.Tick(250*time.Millisecond, func(time.Time) tea.Msg { return tick{} })
}

func (b *board) Init() tea.Cmd { return nextTick() }

func (b *board) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		b.size = size{msg.Width, msg.Height}
	case tick:
		cmd = nextTick()
	case arrival:
		before := b.current()
		if cmd = msg(); before != nil && b.current() != nil && b.current().key != before.key {
			b.slid = time.Now()
		}
	case tea.KeyPressMsg:
		cmd = b.press(msg)
	case tea.PasteMsg:
		if b.prompt != nil {
			cmd = b.answer(msg, "")
		}
	}
	return b, tea.Batch(cmd, b.refreshPlan(), b.refreshAgents(), b.refreshVisible(), b.refreshPane())
}

func (b *board) command(args ...string) *exec.Cmd { return exec.Command(b.Program, args...) }

func (b *board) current() *row {
	if b.cursor.at < len(b.shown) {
		return b.shown[b.cursor.at]
	}
	return nil
}
