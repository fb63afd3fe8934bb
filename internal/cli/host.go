package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) hostCommand() *cli.Command {
	verb := func(name, arguments, usage, example string, run func(*cli.Context, herdr.HostsFile) error, flags ...cli.Flag) *cli.Command {
		return &cli.Command{
			Name: name, ArgsUsage: arguments, Usage: usage, Description: "Example: git shepherd host " + example, Flags: append(flags, jsonFlag()),
			Action: func(c *cli.Context) error {
				file, err := herdr.DefaultHostsFile()
				if err = errors.Join(err, exactly(c, strings.Fields(arguments))); err != nil {
					return err
				}
				return run(c, file)
			},
		}
	}
	return &cli.Command{
		Name:        "host",
		Usage:       "name the machines whose herdr the MCP tools can drive over ssh",
		Description: "Example: git shepherd host add box me@box.example",
		Subcommands: []*cli.Command{
			verb("list", "", "show the hosts", "list", p.listHosts),
			verb("add", "HOST DESTINATION", "save a host, in place of any of that name", "add box me@box.example", p.addHost,
				&cli.StringFlag{Name: "user", Usage: "log in as `ACCOUNT`, which may hold an @"},
				&cli.StringFlag{Name: "herdr", Usage: "run the herdr at `PATH` there"},
				&cli.StringFlag{Name: "socket", Usage: "use the herdr server whose socket is `PATH` there"}),
			verb("remove", "HOST", "forget a host", "remove box", p.removeHost),
			verb("check", "HOST", "log in, and see that herdr answers", "check box", p.checkHost),
		},
	}
}

// exactly refuses any other number of arguments than those named.
func exactly(c *cli.Context, names []string) error {
	if c.NArg() < len(names) {
		return fmt.Errorf("%s is missing; see `%s -h`", names[c.NArg()], c.Command.HelpName)
	}
	_, err := atMost(c, len(names))
	return err
}

type hostsReport struct {
	Schema string       `json:"schema"`
	Path   string       `json:"path"`
	Hosts  []herdr.Host `json:"hosts"`
}

// showHosts reports the file as it is now.
func (p *program) showHosts(c *cli.Context, file herdr.HostsFile, text func([]herdr.Host)) error {
	hosts, err := file.List()
	if err != nil {
		return err
	}
	return p.show(c, hostsReport{"git-shepherd.hosts.v1", string(file), hosts}, func() { text(hosts) })
}

func (p *program) listHosts(c *cli.Context, file herdr.HostsFile) error {
	return p.showHosts(c, file, func(hosts []herdr.Host) {
		var rows [][]display.Cell
		for _, host := range hosts {
			details := ""
			for _, field := range [][2]string{{"user", host.User}, {"herdr", host.Herdr}, {"socket", host.Socket}} {
				if field[1] != "" {
					details += fmt.Sprintf("--%s %s ", field[0], display.Quote(field[1]))
				}
			}
			rows = append(rows, []display.Cell{{Text: host.Name, Style: display.Bold}, {Text: host.SSH}, {Text: details}})
		}
		p.out.Table(rows).Print(rows...)
		p.hint("%s in %s.", display.Count(len(hosts), "host"), file)
	})
}

func (p *program) addHost(c *cli.Context, file herdr.HostsFile) error {
	host := herdr.Host{Name: c.Args().First(), SSH: c.Args().Get(1), User: c.String("user"), Herdr: c.String("herdr"), Socket: c.String("socket")}
	if err := file.Add(c.Context, host); err != nil {
		return err
	}
	return p.showEditedHosts(c, file, "Saved host %s in %s. Next: git shepherd host check %[1]s")
}

func (p *program) removeHost(c *cli.Context, file herdr.HostsFile) error {
	if err := file.Remove(c.Context, c.Args().First()); err != nil {
		return err
	}
	return p.showEditedHosts(c, file, "Removed host %s from %s.")
}

// showEditedHosts says what was done even if another entry is broken.
func (p *program) showEditedHosts(c *cli.Context, file herdr.HostsFile, format string) error {
	if !c.Bool("json") {
		p.out.Line(format, c.Args().First(), file)
	}
	return p.showHosts(c, file, func([]herdr.Host) {})
}

func (p *program) checkHost(c *cli.Context, file herdr.HostsFile) error {
	host, err := file.Find(c.Args().First())
	if err != nil {
		return err
	}
	p.progress.Set("logging in to " + host.Name)
	check, err := host.Check(c.Context)
	if err != nil {
		return err
	}
	document := struct {
		Schema string `json:"schema"`
		herdr.HostCheck
	}{"git-shepherd.host-check.v1", check}
	return p.show(c, document, func() {
		p.out.Line("%s answers, with herdr %s.", host.Name, check.Version)
		for _, server := range check.Sessions {
			state := "stopped"
			if server.Running {
				state = "running"
			}
			p.out.Line("  herdr session %s: %s", server.Name, state)
		}
	})
}
