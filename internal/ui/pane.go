package ui

import (
	"cmp"
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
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

func (b *board) refreshPane() tea.Cmd {
	r, p, f := b.current(), &b.pane, b.fleet
	if r == nil || !b.judged {
		p.topic, p.text = topic{}, ""
		return nil
	}
	wanted := topic{r.key, p.tab}
	if wanted != p.topic {
		p.topic, p.of, p.text, p.scroll = wanted, nil, "", 0
		p.job.hurry()
	}
	if p.of == r && p.tab != screenTab {
		return nil
	}
	return p.job.start(500*time.Millisecond, func() arrival {
		text, err := b.paneText(f, r, wanted.tab)
		if err != nil {
			text = err.Error()
		}
		return func() tea.Cmd {
			if p.topic == wanted {
				p.of, p.text, p.failed = r, text, err != nil
			}
			return nil
		}
	})
}

func (b *board) paneText(f *fleet.Fleet, r *row, t tab) (string, error) {
	switch t {
	case diffTab:
		return diffOf(b.ctx, f.Repo, r.Entry)
	case screenTab:
		if r.agent == "" {
			return noAgent, nil
		}
		return f.Seat(r.Entry).Read(b.ctx, 0)
	}
	why, err := b.Why(b.ctx, f.Manager, r.Entry)
	if r.unready != nil {
		why = r.unready.Error() + "\n\n" + why
	}
	return why, err
}

// diffOf shows an entry's whole change, with what is not committed yet.
func diffOf(ctx context.Context, repo *git.Repo, e sweep.Entry) (string, error) {
	const limit = 256 << 10
	if e.Tip == "" {
		return "It has no branch here.", nil
	}
	from := cmp.Or(e.Landed.MergeBase, e.Tip)
	var patch []byte
	var cut bool
	var untracked []string
	var err error
	if e.Worktree == "" || !files.Exists(e.Worktree) {
		patch, cut, err = repo.Patch(ctx, from, e.Tip, nil, limit)
	} else if patch, cut, err = repo.WorktreePatch(ctx, e.Worktree, from, limit); err == nil {
		untracked, err = repo.Untracked(ctx, e.Worktree)
	}
	text := string(patch)
	if len(untracked) > 0 {
		text = "Untracked: " + display.Few(untracked, 10) + "\n" + text
	}
	if cut {
		text += "\n… cut here; `git diff " + git.Short(from) + " " + git.Short(e.Tip) + "` shows all of the commits' change"
	}
	return cmp.Or(text, "It has no change that "+e.Base+" lacks."), err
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
	return map[byte]display.Style{'+': display.Green, '-': display.Red, '@': display.Cyan, 'd': display.Bold}[line[0]]
}
