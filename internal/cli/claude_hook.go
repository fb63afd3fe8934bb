package cli

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall"
)

// claudeHookCommand is what the plugin's hooks call. It never exits with 2, which Claude Code takes for a veto.
func (p *program) claudeHookCommand() *cli.Command {
	return &cli.Command{Name: "claude-hook", Hidden: true, Action: func(c *cli.Context) error {
		err := p.claudeHook(c)
		if err == nil || errors.Is(err, git.ErrNotRepository) {
			return nil
		}
		p.complain(err)
		return exitNo
	}}
}

func (p *program) claudeHook(c *cli.Context) error {
	event, err := recall.ReadEvent(os.Stdin)
	if err != nil || !files.Exists(event.Dir) {
		return err
	}
	m, err := wiring.Open(c.Context, event.Dir)
	if err != nil {
		return err
	}
	briefing, err := recall.Handle(c.Context, m, event)
	if err != nil || briefing == "" {
		return err
	}
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	return json.NewEncoder(p.out).Encode(map[string]output{"hookSpecificOutput": {event.Name, briefing}})
}
