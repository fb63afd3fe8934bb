package ui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

type tab int

const (
	whyTab tab = iota
	diffTab
	screenTab
	tabCount
)

func (t tab) String() string { return [...]string{"why", "diff", "screen"}[t] }

// topic is what the pane is about.
type topic struct {
	key string
	tab tab
}

// pane shows more about the current row.
type pane struct {
	tab    tab
	zoomed bool
	job    job
	topic  topic
	// of is the row that text was read for.
	of     *row
	text   string
	failed bool // text is an error
	scroll int
}

func (p *pane) nextTab() { p.tab = (p.tab + 1) % tabCount }

// turnTo empties the pane for another topic.
func (p *pane) turnTo(wanted topic) {
	p.topic = wanted
	p.of = nil
	p.text = ""
	p.scroll = 0
	p.job.hurry()
}

func (b *board) refreshPane() tea.Cmd {
	p := &b.pane
	r := b.current()
	if r == nil || !b.judged {
		p.topic = topic{}
		p.text = ""
		return nil
	}
	wanted := topic{key: r.Key, tab: p.tab}
	if wanted != p.topic {
		p.turnTo(wanted)
	}
	if p.of == r && p.tab != screenTab {
		return nil
	}
	snapshot := b.snapshot
	return p.job.start(500*time.Millisecond, func() arrival {
		text, err := b.paneText(snapshot, r, wanted.tab)
		if err != nil {
			text = err.Error()
		}
		return func() tea.Cmd {
			if p.topic == wanted {
				p.of = r
				p.text = text
				p.failed = err != nil
			}
			return nil
		}
	})
}

func (b *board) paneText(snapshot *app.Snapshot, r *row, t tab) (string, error) {
	switch t {
	case diffTab:
		diff, err := snapshot.Diff(b.ctx, r.Key)
		if err != nil {
			return "", err
		}
		return diffText(diff), nil
	case screenTab:
		if r.Agent == "" {
			return noAgent, nil
		}
		return snapshot.Screen(b.ctx, r.Key)
	}
	why, err := snapshot.Why(b.ctx, r.Key)
	if err != nil {
		return "", err
	}
	if r.SetUpFailure != "" {
		return r.SetUpFailure + "\n\n" + b.Explain(why), nil
	}
	return b.Explain(why), nil
}

// view draws a line of tabs, and under it the text.
func (p *pane) view(area size) []string {
	title := "─"
	for t := range tabCount {
		if t == p.tab {
			title += paint(display.Bold, "["+t.String()+"]")
		} else {
			title += paint(display.Faint, " "+t.String()+" ")
		}
	}
	const titleWidth = len("-[why] diff  screen ")
	lines := []string{title + paint(display.Faint, strings.Repeat("─", max(area.width-titleWidth, 0)))}
	body := strings.Split(strings.TrimRight(strings.ReplaceAll(p.text, "\r\n", "\n"), "\n "), "\n")
	if p.tab == whyTab || p.failed {
		body = wrap(p.text, area.width)
	}
	// A screen's news is at its foot, so that is where its scrolling starts.
	last := max(len(body)-(area.height-1), 0)
	top := 0
	if p.tab == screenTab {
		p.scroll = max(min(p.scroll, 0), -last)
		top = last
	} else {
		p.scroll = max(min(p.scroll, last), 0)
	}
	for _, line := range body[top+p.scroll : min(top+p.scroll+area.height-1, len(body))] {
		lines = append(lines, paint(p.styleOf(line), fit(line, area.width)))
	}
	return padded(lines, area.width, area.height)
}

func (p *pane) styleOf(line string) display.Style {
	if p.tab != diffTab || line == "" {
		return display.Plain
	}
	styles := map[byte]display.Style{'+': display.Green, '-': display.Red, '@': display.Cyan, 'd': display.Bold}
	return styles[line[0]]
}
