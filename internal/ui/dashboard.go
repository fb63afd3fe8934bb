package ui

import (
	"context"
	"os/exec"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// Dashboard shows sessions and branches, live. It has no way of its own to
// change anything: each key runs the command of the same name.
type Dashboard struct {
	// First is what is shown until the first plan arrives.
	First *app.Snapshot
	// Options shape each plan, and PlanFlags are the same options as a command's flags.
	Options   app.PlanOptions
	PlanFlags []string
	// Explain renders an explanation as the command does.
	Explain func(*report.Why) string
	// Program is this binary.
	Program string
}

// Run shows the dashboard until the user leaves. It returns the place that they chose to go to, or nil.
func (d Dashboard) Run(ctx context.Context) (*report.Path, error) {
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
	ctx      context.Context
	snapshot *app.Snapshot // of the last refresh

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
	agentProblem error  // of the last look at the agents
	destination  *report.Path
}

func newBoard(ctx context.Context, d Dashboard) *board {
	b := &board{Dashboard: d, ctx: ctx, selected: map[string]bool{}, facts: newFacts()}
	b.show(d.First)
	return b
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
		b.size = size{width: msg.Width, height: msg.Height}
	case tick:
		cmd = nextTick()
	case arrival:
		before := b.current()
		cmd = msg()
		if after := b.current(); before != nil && after != nil && after.Key != before.Key {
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
