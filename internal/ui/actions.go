package ui

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// printed is what a command printed, and whether it exited with 0.
type printed struct {
	text string
	ok   bool
}

// execute runs a command in the background, one at a time, and refreshes after it.
func (b *board) execute(args []string, then func(printed) tea.Cmd) tea.Cmd {
	if b.running != "" {
		b.notice = &notice{text: "Nothing was done, since `" + b.running + "` is still running."}
		return nil
	}
	b.running = args[0]
	cmd := b.command(args...)
	return func() tea.Msg {
		result := capture(cmd)
		return arrival(func() tea.Cmd {
			b.running = ""
			b.facts.plan.hurry()
			b.facts.agents.hurry()
			return then(result)
		})
	}
}

// capture runs a command away from the terminal. It prints to a file, so that it
// can outlive the dashboard, and a server that a set-up starts can outlive it.
func capture(cmd *exec.Cmd) printed {
	const most = 1 << 20
	file, err := os.CreateTemp("", "git-shepherd-ui-")
	if err != nil {
		return printed{text: err.Error()}
	}
	_ = os.Remove(file.Name()) // Windows refuses while it is open
	defer os.Remove(file.Name())
	defer file.Close()
	cmd.Stdout = file
	cmd.Stderr = file
	detach(cmd)
	err = cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return printed{text: err.Error()}
	}
	size, _ := file.Seek(0, io.SeekCurrent)
	text, _ := io.ReadAll(io.NewSectionReader(file, max(size-most, 0), most))
	return printed{text: strings.TrimSpace(string(text)), ok: err == nil}
}

// report shows a short success in the footer, and anything else in full.
func (b *board) report(result printed) tea.Cmd {
	if result.ok {
		clear(b.selected)
	}
	if result.ok && !strings.Contains(result.text, "\n") && widthOf(result.text) <= b.width {
		b.status = result.text
	} else {
		b.notice = &notice{text: result.text}
	}
	return nil
}

func keysOf(rows []*row) (keys []string) {
	for _, r := range rows {
		keys = append(keys, r.Key)
	}
	return keys
}

// targetsThat returns the targets that suit a command, and says why if none does.
func (b *board) targetsThat(suits func(*row) bool, otherwise string) []*row {
	rows := slices.DeleteFunc(b.targets(), func(r *row) bool { return !suits(r) })
	if len(rows) == 0 {
		b.status = otherwise
	}
	return rows
}

func (b *board) sessionTargets() []*row {
	isSession := func(r *row) bool { return r.IsSession }
	return b.targetsThat(isSession, "That is for sessions, and this is a plain branch.")
}

// runOn does nothing without rows: a command that names no session may mean all of them.
func (b *board) runOn(command string, rows []*row) tea.Cmd {
	if len(rows) == 0 {
		return nil
	}
	return b.execute(append([]string{command}, keysOf(rows)...), b.report)
}

func (b *board) start() tea.Cmd {
	return b.ask("Name the new session: ", func(name string) tea.Cmd {
		args := []string{"start"}
		name = strings.TrimLeft(name, "- ")
		if name != "" {
			args = append(args, name)
		}
		return b.execute(args, b.report)
	})
}

// confirm runs a command once the user has read text and agreed. It asks nothing
// while they are busy, since a "y" that was meant for something else would agree.
func (b *board) confirm(text, question string, args ...string) tea.Cmd {
	if b.prompt != nil || b.notice != nil {
		b.dropped = "The plan came while you were busy, so nothing was done."
		return nil
	}
	b.notice = &notice{text: text, question: question, agreed: func() tea.Cmd { return b.execute(args, b.report) }}
	return nil
}

// reap asks only about a plan that takes every row that it names, so that nothing else can go.
func (b *board) reap(rows []*row, preface string) tea.Cmd {
	if len(rows) == 0 {
		b.status = "There is nothing to reap."
		return nil
	}
	args := slices.Concat([]string{"reap"}, b.PlanFlags, keysOf(rows))
	return b.execute(append(slices.Clone(args), "--dry-run"), func(plan printed) tea.Cmd {
		if plan.ok {
			return b.confirm(preface+plan.text, "Reap?", args...)
		}
		if some := reapable(rows); len(some) > 0 && len(some) < len(rows) {
			return b.reap(some, "Left out, as not reapable: "+display.Count(len(rows)-len(some), "item")+".\n\n")
		}
		return b.report(plan)
	})
}

func reapable(rows []*row) []*row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.State != report.Reapable })
}

func (b *board) discard() tea.Cmd {
	rows := b.targets()
	if len(rows) == 0 {
		return nil
	}
	text := "Discard moves these to the trash, landed or not, with their commits, changes and untracked files:\n"
	for _, r := range rows {
		text += "\n  " + safe(r.Label)
	}
	question := "Discard " + display.Count(len(rows), "item") + "?"
	return b.confirm(text, question, append([]string{"discard"}, keysOf(rows)...)...)
}

func (b *board) undo() tea.Cmd { return b.execute([]string{"undo"}, b.report) }
