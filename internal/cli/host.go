package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) hostCommand() *cli.Command {
	return &cli.Command{
		Name:        "host",
		Usage:       "name the machines whose herdr the MCP tools can drive over ssh",
		Description: "Example: git shepherd host add box me@box.example",
		Subcommands: []*cli.Command{{
			Name:        "list",
			Usage:       "show the hosts",
			Description: "Example: git shepherd host list",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      withAllArguments(p.listHosts),
		}, {
			Name: "add", ArgsUsage: "HOST DESTINATION",
			Usage:       "save a host, in place of any of that name",
			Description: "Example: git shepherd host add box me@box.example",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "user", Usage: "log in as `ACCOUNT`, which may hold an @"},
				&cli.StringFlag{Name: "herdr", Usage: "run the herdr at `PATH` there"},
				&cli.StringFlag{Name: "socket", Usage: "use the herdr server whose socket is `PATH` there"},
				jsonFlag(),
			},
			Action: withAllArguments(p.addHost),
		}, {
			Name: "remove", ArgsUsage: "HOST",
			Usage:       "forget a host",
			Description: "Example: git shepherd host remove box",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      withAllArguments(p.removeHost),
		}, {
			Name: "check", ArgsUsage: "HOST",
			Usage:       "log in, and see that herdr answers",
			Description: "Example: git shepherd host check box",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      withAllArguments(p.checkHost),
		}},
	}
}

// withAllArguments refuses any other number of arguments than the command's usage names.
func withAllArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		names := strings.Fields(c.Command.ArgsUsage)
		if c.NArg() < len(names) {
			return fmt.Errorf("%s is missing; see `%s -h`", names[c.NArg()], c.Command.HelpName)
		}
		if _, err := atMost(c, len(names)); err != nil {
			return err
		}
		return action(c)
	}
}

func (p *program) listHosts(c *cli.Context) error {
	hosts, err := app.Hosts()
	if err != nil {
		return err
	}
	return p.show(c, hosts, func() {
		var rows [][]display.Cell
		for _, host := range hosts.Hosts {
			rows = append(rows, []display.Cell{
				{Text: host.Name, Style: display.Bold},
				{Text: host.SSH},
				{Text: hostFlags(host)},
			})
		}
		p.out.Table(rows).Print(rows...)
		p.hint("%s in %s.", display.Count(len(hosts.Hosts), "host"), hosts.Path)
	})
}

// hostFlags writes a host's details as the flags that would save them.
func hostFlags(host report.Host) string {
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--user", host.User)
	add("--herdr", host.Herdr)
	add("--socket", host.Socket)
	return display.Quote(words...)
}

func (p *program) addHost(c *cli.Context) error {
	host := report.Host{
		Name:   c.Args().First(),
		SSH:    c.Args().Get(1),
		User:   c.String("user"),
		Herdr:  c.String("herdr"),
		Socket: c.String("socket"),
	}
	path, err := app.AddHost(c.Context, host)
	if err != nil {
		return err
	}
	done := fmt.Sprintf("Saved host %s in %s. Next: git shepherd host check %[1]s", host.Name, path)
	return p.showEditedHosts(c, done)
}

func (p *program) removeHost(c *cli.Context) error {
	name := c.Args().First()
	path, err := app.RemoveHost(c.Context, name)
	if err != nil {
		return err
	}
	return p.showEditedHosts(c, fmt.Sprintf("Removed host %s from %s.", name, path))
}

// showEditedHosts says what was done before it reads the file, where another entry may be broken.
func (p *program) showEditedHosts(c *cli.Context, done string) error {
	if !c.Bool("json") {
		p.out.Line("%s", done)
	}
	hosts, err := app.Hosts()
	if err != nil {
		return err
	}
	return p.show(c, hosts, func() {})
}

func (p *program) checkHost(c *cli.Context) error {
	check, err := app.CheckHost(c.Context, p.asCaller(), c.Args().First())
	if err != nil {
		return err
	}
	return p.show(c, check, func() {
		p.out.Line("%s answers, with herdr %s.", check.Name, check.Version)
		for _, server := range check.Servers {
			state := "stopped"
			if server.Running {
				state = "running"
			}
			p.out.Line("  herdr session %s: %s", server.Name, state)
		}
	})
}
