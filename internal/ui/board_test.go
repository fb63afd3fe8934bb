package ui

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// boardOf has n branches. Its background work is never run.
func boardOf(n int) *board {
	snapshot := &app.Snapshot{}
	for i := range n {
		name := fmt.Sprintf("機能/a-rather-long-name-for-a-branch-%d", i)
		snapshot.Rows = append(snapshot.Rows, report.BoardRow{
			Row:    report.Row{Key: "refs/heads/" + name, Label: name, Active: time.Unix(int64(-i), 0)},
			Branch: name,
			Tip:    "1",
			State:  report.Held,
		})
	}
	b := newBoard(context.Background(), Dashboard{First: snapshot})
	b.size = size{width: 80, height: 24}
	b.judged = true
	return b
}

func (b *board) typed(keys string) {
	for _, key := range keys {
		b.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

func TestEveryViewFitsItsTerminal(t *testing.T) {
	for _, cells := range [][2]int{{1, 1}, {30, 8}, {80, 24}, {143, 24}, {144, 10}, {250, 70}} {
		area := size{width: cells[0], height: cells[1]}
		for _, keys := range []string{"", "G", "z", "?", "*D", "/nothing", "n" + strings.Repeat("長", 200)} {
			b := boardOf(100)
			b.size = area
			b.typed(keys)
			b.pane.text = strings.Repeat("\twide 機能 \x1b[2J"+strings.Repeat("x", 300)+"\n", 100)
			lines := strings.Split(b.View().Content, "\n")
			if len(lines) > area.height {
				t.Errorf("%v after %q: %d lines", area, keys, len(lines))
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > area.width || strings.Contains(line, "\x1b[2J") {
					t.Errorf("%v after %q: %q", area, keys, line)
				}
			}
		}
	}
}

func TestTheCursorKeepsItsRowThroughARefresh(t *testing.T) {
	is := is.New(t)
	b := boardOf(10)
	b.typed("jjj")
	key := b.current().Key
	b.setRows(boardOf(10).rows[2:])
	is.Equal(b.current().Key, key)
	is.Equal(b.cursor.at, 1)
}

func TestAKeyDoesNotHitTheRowThatReplacedItsOwn(t *testing.T) {
	is := is.New(t)
	b := boardOf(3)
	for _, r := range b.rows {
		r.IsSession = true
	}
	b.typed("j")
	b.Update(arrival(func() tea.Cmd { b.setRows([]*row{b.rows[0], b.rows[2]}); return nil }))
	is.True(!b.slid.IsZero())
	b.slid = time.Now().Add(time.Hour) // however slow this machine is
	b.typed("e")
	is.Equal(b.running, "")
	is.True(strings.Contains(b.footer(), "nothing was done"))
	b.typed("e")
	is.Equal(b.running, "release")
}

func TestALateQuestionTakesNoKeyThatWasMeantForSomethingElse(t *testing.T) {
	for keys, running := range map[string]string{"/cop": "", "D": "discard"} {
		is := is.New(t)
		b := boardOf(3)
		b.typed(keys)
		b.confirm("the plan", "Reap?", "reap")
		b.typed("y")
		is.Equal(b.running, running)
	}
}

func TestKeysSpareSelectedRowsThatTheFilterHides(t *testing.T) {
	is := is.New(t)
	b := boardOf(3)
	b.typed("*/branch-2")
	is.Equal(keysOf(b.targets()), keysOf(b.rows[2:]))
	is.True(strings.HasPrefix(b.summary(), "1 selected"))
}

// BenchmarkKeyPress moves the cursor and draws.
func BenchmarkKeyPress(bench *testing.B) {
	for _, n := range []int{30, 3000} {
		bench.Run(fmt.Sprint(n), func(bench *testing.B) {
			b := boardOf(n)
			for i := 0; bench.Loop(); i++ {
				b.typed("jk"[i%2:][:1])
				b.View()
			}
		})
	}
}

func TestThoseThatNeedAPersonComeFirst(t *testing.T) {
	is := is.New(t)
	b := boardOf(1)
	add := func(name, status string, session report.BoardRow) {
		session.Row = report.Row{Key: name, Label: name, IsSession: true}
		b.rows = append(b.rows, &row{BoardRow: session})
		b.facts.statuses[name] = status
	}
	add("spent", "", report.BoardRow{State: report.Reapable, Work: report.Work{Stage: report.Merged}})
	add("ready", agentDone, report.BoardRow{State: report.Live, Ready: true, PullRequest: 12, PullRequestState: "open"})
	add("held", "", report.BoardRow{State: report.Held, Work: report.Work{Stage: report.NeedsYou}})
	add("done", agentDone, report.BoardRow{State: report.Live})
	add("asking", agentBlocked, report.BoardRow{State: report.Live})
	b.arrange()
	is.Equal(keysOf(b.shown)[:5], []string{"asking", "done", "held", "ready", "spent"})
	view := strings.Join(strings.Fields(ansi.Strip(b.View().Content)), " ")
	is.True(strings.HasPrefix(view, "3 for you"))
	is.True(strings.Contains(view, "ready live done #12 open"))
	b.typed("/#12")
	is.Equal(keysOf(b.shown), []string{"ready"})
}
