package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// What the commands that drive agents have in common.

func everywhereFlag() cli.Flag {
	return &cli.BoolFlag{Name: "everywhere", Usage: "cover every repository that has a pane of ours"}
}

func promptFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "prompt", Usage: "send the agent `TEXT`"},
		&cli.StringFlag{Name: "prompt-file", Usage: "send the agent the text in `FILE`; - is the standard input"},
	}, more...)
}

// promptText returns the text that exactly one of --prompt, --prompt-file and the arguments gives, or "".
func promptText(c *cli.Context, arguments ...string) (string, error) {
	text, path := c.String("prompt"), c.String("prompt-file")
	switch {
	case text != "" && path != "", len(arguments) > 0 && text+path != "":
		return "", errors.New("the text is given twice; give it in one way")
	case path == "":
		return cmp.Or(text, strings.Join(arguments, " ")), nil
	}
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", fmt.Errorf("--prompt-file: %w; check its path", err)
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, agent.MaxMessage+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("--prompt-file: %w; give a text file", err)
	case len(data) > agent.MaxMessage:
		return "", fmt.Errorf("%s is over the limit of %d bytes; name the file in a short prompt instead", path, agent.MaxMessage)
	case strings.ContainsRune(string(data), 0) || !utf8.Valid(data):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that", path)
	case len(data) == 0:
		return "", fmt.Errorf("%s is empty; put the text in it", path)
	}
	return string(data), nil
}

func (p *program) openFleet(c *cli.Context) (*fleet.Fleet, error) {
	m, err := p.open(c)
	if err != nil {
		return nil, err
	}
	return wiring.Fleet(c.Context, m)
}

// openSeat finds the session with a name, or the current one if that is empty.
func (p *program) openSeat(c *cli.Context, name string) (*fleet.Fleet, *fleet.Seat, error) {
	f, err := p.openFleet(c)
	if err != nil {
		return nil, nil, err
	}
	seat, err := f.One(c.Context, name)
	return f, seat, err
}

// onSeat makes the action of a command whose only argument is [SESSION].
func (p *program) onSeat(action func(*cli.Context, *fleet.Fleet, *fleet.Seat) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 1); err != nil {
			return err
		}
		f, seat, err := p.openSeat(c, c.Args().First())
		if err != nil {
			return err
		}
		return action(c, f, seat)
	}
}

// openAll opens this repository or, with --everywhere, each that has a pane. It may return both some and an error.
func (p *program) openAll(c *cli.Context) ([]*session.Manager, error) {
	if !c.Bool("everywhere") {
		m, err := p.open(c)
		if err != nil {
			return nil, err
		}
		return []*session.Manager{m}, nil
	}
	if c.IsSet("base") || c.Bool("fetch") {
		return nil, errors.New("--base and --fetch are for one repository; leave them out, or --everywhere")
	}
	managers, err := wiring.Everywhere(c.Context)
	for _, m := range managers {
		if err := applyPolicyFlags(c, &m.Sweeper.Policy); err != nil {
			return nil, err
		}
	}
	return managers, err
}

// allSeats returns the sessions of openAll's repositories, with the errors of any that were left out.
func (p *program) allSeats(c *cli.Context) ([]*fleet.Seat, error) {
	managers, problems := p.openAll(c)
	var seats []*fleet.Seat
	for _, m := range managers {
		f, err := wiring.Fleet(c.Context, m)
		if err == nil {
			var more []*fleet.Seat
			more, err = f.All(c.Context)
			seats = append(seats, more...)
		}
		problems = errors.Join(problems, err)
	}
	return seats, problems
}

// showOutcomes prints a line for each session, with failure before each error, and then the summary.
func (p *program) showOutcomes(c *cli.Context, outcomes report.Outcomes, failure, summary string) error {
	allDone := true
	for _, o := range outcomes.Sessions {
		allDone = allDone && o.Error == ""
	}
	return answer(allDone, p.show(c, outcomes, func() {
		for _, o := range outcomes.Sessions {
			label := cmp.Or(o.Name, o.ID)
			if c.Bool("everywhere") {
				label += " in " + o.Repository
			}
			if o.Error != "" {
				p.out.Line("%s: %s: %s", label, failure, strings.ReplaceAll(o.Error, "\n", "; "))
			} else {
				p.out.Line("%s: %s", label, strings.TrimSuffix(o.Result+"; "+o.Note, "; "))
			}
		}
		if summary != "" {
			p.out.Line("%s", summary)
		}
	}))
}
