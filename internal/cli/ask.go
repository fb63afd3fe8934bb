package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/ui"
)

// canAsk reports that a person is there to answer a question.
func canAsk(c *cli.Context) bool { return !c.Bool("json") && ui.Interactive() }

// ask returns the line that a person types, trimmed and in lower case.
// It reports false if they end the input or interrupt the command.
func (p *program) ask(ctx context.Context, question string) (typed string, answered bool) {
	p.progress.Stop()
	fmt.Fprint(p.hints, question+" ")
	_ = p.flush() // Run reports a failed write at the end.
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, err := p.typed.ReadString('\n'); err == nil {
			lines <- strings.ToLower(strings.TrimSpace(line))
		}
	}()
	select {
	case typed, answered = <-lines:
		return typed, answered
	case <-ctx.Done():
		return "", false
	}
}

// confirm asks a question whose answer is yes or no. Enter alone gives the suggested answer.
func (p *program) confirm(ctx context.Context, question string, suggested bool) bool {
	choices := " [y/N]"
	if suggested {
		choices = " [Y/n]"
	}
	typed, answered := p.ask(ctx, question+choices)
	if answered && typed == "" {
		return suggested
	}
	return isYes(typed)
}

func isYes(typed string) bool { return typed == "y" || typed == "yes" }
