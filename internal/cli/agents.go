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

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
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
	text := c.String("prompt")
	path := c.String("prompt-file")
	byFlag := text != "" || path != ""
	if (text != "" && path != "") || (byFlag && len(arguments) > 0) {
		return "", errors.New("the text is given twice; give it in one way")
	}
	if path != "" {
		return readPromptFile(path)
	}
	return cmp.Or(text, strings.Join(arguments, " ")), nil
}

func readPromptFile(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return "", fmt.Errorf("--prompt-file: %w; check its path", err)
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, app.MaxMessage+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("--prompt-file: %w; give a text file", err)
	case len(data) > app.MaxMessage:
		return "", fmt.Errorf("%s is over the limit of %d bytes; name the file in a short prompt instead",
			path, app.MaxMessage)
	case strings.ContainsRune(string(data), 0) || !utf8.Valid(data):
		return "", fmt.Errorf("%s is not UTF-8 text; save it as that", path)
	case len(data) == 0:
		return "", fmt.Errorf("%s is empty; put the text in it", path)
	}
	return string(data), nil
}

// onSession makes the action of a command whose only argument is [SESSION].
func (p *program) onSession(action func(*cli.Context, app.SessionRequest) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 1); err != nil {
			return err
		}
		return action(c, p.sessionNamed(c.Args().First()))
	}
}

func (p *program) sessionNamed(name string) app.SessionRequest {
	return app.SessionRequest{Caller: p.asCaller(), Session: name}
}

func (p *program) agentsNamed(c *cli.Context, names []string) app.Agents {
	return app.Agents{Caller: p.asCaller(), Sessions: names, Everywhere: c.Bool("everywhere")}
}

// showResults prints a line for each session, with failure before each error, and then the summary.
func (p *program) showResults(c *cli.Context, outcomes *report.AgentResults, failure, summary string) error {
	err := p.show(c, outcomes, func() {
		for _, outcome := range outcomes.Sessions {
			label := nameOrID(outcome.Named)
			if c.Bool("everywhere") {
				label += " in " + outcome.Repository
			}
			switch {
			case outcome.Error != "":
				p.out.Line("%s: %s: %s", label, failure, oneLine(outcome.Error))
			case outcome.Note != "":
				p.out.Line("%s: %s; %s", label, outcome.Result, outcome.Note)
			default:
				p.out.Line("%s: %s", label, outcome.Result)
			}
		}
		if summary != "" {
			p.out.Line("%s", summary)
		}
	})
	return answer(outcomes.AllDone(), err)
}

func nameOrID(session report.Named) string { return cmp.Or(session.Name, session.ID) }

// optional returns nil for a flag that was not given.
func optional[T any](c *cli.Context, name string, read func(string) T) *T {
	if !c.IsSet(name) {
		return nil
	}
	return new(read(name))
}
