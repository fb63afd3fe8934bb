package display

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Progress shows, on a terminal, what work of more than a second is doing.
type Progress struct {
	out *os.File

	mu      sync.Mutex
	stage   string
	started time.Time
	timer   *time.Timer
	shown   bool
}

// NewProgress returns a Progress that is silent until Set, and always if out is no terminal.
func NewProgress(out *os.File) *Progress {
	if !term.IsTerminal(int(out.Fd())) || os.Getenv("TERM") == "dumb" {
		return &Progress{}
	}
	return &Progress{out: out}
}

// Set names the work in hand.
func (p *Progress) Set(stage string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage = stage
	if p.out != nil && p.timer == nil {
		p.started = time.Now()
		p.timer = time.AfterFunc(time.Second, p.draw)
	}
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	line := fmt.Sprintf("%s… %.0fs", Safe(p.stage), time.Since(p.started).Seconds())
	if width, _, _ := term.GetSize(int(p.out.Fd())); width > 1 {
		line = ansi.Truncate(line, width-1, "")
	}
	fmt.Fprint(p.out, "\r\x1b[K"+line)
	p.shown = true
	p.timer.Reset(250 * time.Millisecond)
}

// Stop clears the line. Call it before printing anything else.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
	p.timer = nil
	p.shown = false
}
