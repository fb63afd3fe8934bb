// Package cli is the command line: each command parses its flags, calls one
// function of another package, and prints the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/shell"
	"github.com/gitshepherd/git-shepherd/internal/wiring"
)

// app is what every command works with.
type app struct {
	// out takes results, and hints takes everything else.
	out, hints *display.Printer
	progress   *display.Progress
	// afterDashes counts the arguments that followed "--". They come last.
	afterDashes int
	caller      shell.Caller
}

// exitCode ends a command that has already said all there is to say.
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
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends the process at once
		cancel(errInterrupted)
	}()

	a := &app{out: display.NewPrinter(os.Stdout), hints: display.NewPrinter(os.Stderr), progress: display.NewProgress(os.Stderr), caller: shell.TakeCaller()}
	root := a.root()
	args, err := a.arrange(root.Commands, args)
	if err == nil {
		err = root.RunContext(ctx, append([]string{"git shepherd"}, args...))
	}
	if flushErr := a.flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the result: %w", flushErr)
	}
	code, said := errors.AsType[exitCode](err)
	if err != nil && !said {
		a.complain(err)
		code = exitError
	}
	return int(code)
}

func (a *app) root() *cli.App {
	root := &cli.App{
		Name: "git shepherd", HelpName: "git shepherd",
		Usage:                     "sessions for coding agents, and cleanup that never loses work",
		Commands:                  a.commands(),
		Writer:                    a.out,
		DisableSliceFlagSeparator: true, // a comma is legal in a branch's name
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
	}
	root.CustomAppHelpTemplate = overview(root.Commands)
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
func (a *app) flush() error {
	a.progress.Stop()
	err := a.out.Flush()
	_ = a.hints.Flush() // there is nowhere left to report this
	return err
}

// hint tells the user something that is no result.
func (a *app) hint(format string, args ...any) {
	a.hints.Line(format, args...)
	_ = a.flush() // Run reports a failed write at the end
}

func (a *app) complain(err error) {
	a.hint("git shepherd: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
}

// open finds the repository, and applies those of the sweep's flags that the command has.
func (a *app) open(c *cli.Context) (*session.Manager, error) {
	m, err := wiring.Open(c.Context, "")
	if err != nil {
		return nil, err
	}
	m.Sweeper.Progress, m.Provision.Say = a.progress.Set, a.hint
	if err := applyPolicyFlags(c, &m.Sweeper.Policy); err != nil {
		return nil, err
	}
	if c.Bool("fetch") && !c.IsSet("remote") {
		err = m.Fetch(c.Context, c.String("base"))
	}
	return m, err
}

// show prints the document under --json, and otherwise calls text.
func (a *app) show(c *cli.Context, document any, text func()) error {
	a.progress.Stop()
	if !c.Bool("json") {
		text()
		return nil
	}
	return a.out.JSON(document)
}

// answer turns a command's yes or no into its error.
func answer(yes bool, err error) error {
	if err == nil && !yes {
		return exitNo
	}
	return err
}
