// Package cli is the command line: each command parses its flags, calls one
// use case of package app, and prints its report.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/cli/shell"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

// program is what every command works with.
type program struct {
	// out takes results, and hints takes everything else.
	out, hints *display.Printer
	progress   *display.Progress
	// typed is what a person answers.
	typed *bufio.Reader
	// afterDashes counts the arguments that followed "--". They come last.
	afterDashes int
	caller      shell.Caller
}

// exitCode is the error of a command that has printed its own result, and only needs to set the exit code.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Exit codes follow grep.
const (
	exitNo    exitCode = 1 // no, or some items failed
	exitError exitCode = 2
)

var errInterrupted = errors.New("interrupted; nothing is lost, and running the command again finishes the job")

// Run runs a command line, and returns its exit code.
func Run(args []string) int {
	ctx, cancel := context.WithCancelCause(app.ForOneProcess(context.Background()))
	defer cancel(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends the process at once
		cancel(errInterrupted)
	}()

	p := &program{
		out:      display.NewPrinter(os.Stdout),
		hints:    display.NewPrinter(os.Stderr),
		progress: display.NewProgress(os.Stderr),
		typed:    bufio.NewReader(os.Stdin),
		caller:   shell.TakeCaller(),
	}
	root := p.root()
	if asksForAllHelp(args) {
		root.CustomAppHelpTemplate = allCommandsHelp(root.Commands)
		args = []string{"--help"}
	}
	args, err := p.arrange(root.Commands, args)
	if err == nil {
		err = root.RunContext(ctx, append([]string{"git shepherd"}, args...))
	}
	if flushErr := p.flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the result: %w", flushErr)
	}
	code, said := errors.AsType[exitCode](err)
	if err != nil && !said {
		p.complain(err)
		code = exitError
	}
	return int(code)
}

func (p *program) root() *cli.App {
	root := &cli.App{
		Name:                      "git shepherd",
		HelpName:                  "git shepherd",
		Usage:                     "sessions for coding agents, and cleanup that never loses work",
		Commands:                  p.commands(),
		Writer:                    p.out,
		DisableSliceFlagSeparator: true, // a comma is legal in a branch's name
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
	}
	root.CustomAppHelpTemplate = frontDoor
	cli.HelpPrinter = printHelp
	prepare(root.Commands)
	return root
}

func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.HideHelpCommand = true // a branch may be named "help"
		command.OnUsageError = usageError
		for _, flag := range command.Flags {
			if flag, ok := flag.(*cli.BoolFlag); ok {
				flag.DisableDefaultText = true
			}
		}
		prepare(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see `%s -h`", err, c.Command.HelpName)
}

// flush must come before anything else writes to the terminal.
func (p *program) flush() error {
	p.progress.Stop()
	err := p.out.Flush()
	_ = p.hints.Flush() // there is nowhere left to report this
	return err
}

// hint prints a line on standard error, where it stays out of the result.
func (p *program) hint(format string, args ...any) {
	p.hints.Line(format, args...)
	_ = p.flush() // Run reports a failed write at the end
}

func (p *program) complain(err error) {
	p.hint("git shepherd: %s", oneLine(err.Error()))
}

// asCaller is the part of a request that says who asks.
func (p *program) asCaller() app.Caller {
	return app.Caller{Progress: p.progress.Set, Hint: p.hint}
}

// show prints the document under --json, and otherwise calls text.
func (p *program) show(c *cli.Context, document any, text func()) error {
	p.progress.Stop()
	if !c.Bool("json") {
		text()
		return nil
	}
	return p.out.JSON(document)
}

// answer turns a command's yes or no into its error.
func answer(yes bool, err error) error {
	if err == nil && !yes {
		return exitNo
	}
	return err
}
