package mcp

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/herdr"
)

// onHost is the argument that every herdr tool takes.
type onHost struct {
	Host string `json:"host,omitempty" jsonschema:"a name from herdr_host; leave it out for this machine"`
}

func (h onHost) isLocal() bool { return h.Host == "" || h.Host == herdr.LocalHost }

func (h onHost) client() (*herdr.Client, error) {
	if h.isLocal() {
		return &herdr.Client{}, nil
	}
	file, err := herdr.DefaultHostsFile()
	if err != nil {
		return nil, err
	}
	host, err := file.Find(h.Host)
	return host.Client(), err
}

type herdrArgs interface {
	action() string
	client() (*herdr.Client, error)
}

type herdrAction[In any] = action[*herdr.Client, In]

func herdrTool[In herdrArgs](t tool[In], actions []herdrAction[In]) tool[In] {
	t.effect = destroys
	t.reachesOut = true
	return withActions(t, func(_ context.Context, in In) (*herdr.Client, error) { return in.client() }, actions)
}

func sessionListTool() tool[onHost] {
	type result struct {
		Sessions []herdr.Session `json:"sessions"`
		Hint     string          `json:"hint"`
	}
	return tool[onHost]{
		name: "herdr_session_list", title: "List herdr's servers", reachesOut: true,
		description: "List herdr's named servers, running or stopped. These are " +
			"neither conversations (necromancy_list_sessions) nor tasks (shepherd_session).",
		run: func(ctx context.Context, in onHost) (any, error) {
			client, err := in.client()
			if err != nil {
				return nil, err
			}
			sessions, err := client.Sessions(ctx)
			return result{
				Sessions: sessions,
				Hint:     `herdr_workspace{action:"list"} shows what the current server holds`,
			}, err
		},
	}
}

type hostArgs struct {
	chosen
	Name   string `json:"name,omitempty"`
	Host   string `json:"host,omitempty" jsonschema:"the same as name"`
	SSH    string `json:"ssh,omitempty" jsonschema:"as ssh takes it: a name, an address, user@host or an alias"`
	User   string `json:"user,omitempty" jsonschema:"the account, if its name holds an @"`
	Herdr  string `json:"herdr,omitempty" jsonschema:"herdr's path, if not on PATH, ~/.local/bin or /opt/homebrew/bin"`
	Socket string `json:"socket,omitempty" jsonschema:"the socket of a server other than the default one"`
}

// name returns the host that the action is about.
func (in hostArgs) name() string {
	if in.Name != "" {
		return in.Name
	}
	return in.Host
}

func hostTool() tool[hostArgs] {
	open := func(_ context.Context, in hostArgs) (herdr.HostsFile, error) {
		if in.Action != "list" && in.name() == "" {
			return "", missing("herdr_host", in.Action, "name")
		}
		return herdr.DefaultHostsFile()
	}
	return withActions(tool[hostArgs]{
		name: "herdr_host", title: "Manage remote hosts", effect: destroys, reachesOut: true,
		description: "Name the machines that the other herdr tools take as `host`. Each call there is one ssh, " +
			"which never prompts: keys must already work. Every action but list requires `name`.",
	}, open, []action[herdr.HostsFile, hostArgs]{
		{name: "list", help: "the hosts, and the file that holds them", run: listHosts},
		{
			name: "add",
			args: "ssh",
			help: "save a host, replacing one of that name; takes user, herdr and socket",
			run:  addHost,
		},
		{name: "remove", help: "forget a host", run: removeHost},
		{name: "check", help: "log in, and report herdr's version and servers", run: checkHost},
	})
}

func listHosts(_ context.Context, file herdr.HostsFile, _ hostArgs) (reply, error) {
	hosts, err := file.List()
	return reply{
		Hosts: hosts,
		Path:  string(file),
		Hint:  `pass a name as "host" to any herdr tool; action "add" makes one`,
	}, err
}

func addHost(ctx context.Context, file herdr.HostsFile, in hostArgs) (reply, error) {
	host := herdr.Host{Name: in.name(), SSH: in.SSH, User: in.User, Herdr: in.Herdr, Socket: in.Socket}
	hint := fmt.Sprintf(`herdr_host{action:"check",name:%q} proves that it answers`, host.Name)
	return reply{Host: host, Path: string(file), Hint: hint}, file.Add(ctx, host)
}

func removeHost(ctx context.Context, file herdr.HostsFile, in hostArgs) (reply, error) {
	return reply{Hint: `herdr_host{action:"list"} shows the hosts that are left`}, file.Remove(ctx, in.name())
}

func checkHost(ctx context.Context, file herdr.HostsFile, in hostArgs) (reply, error) {
	host, err := file.Find(in.name())
	if err != nil {
		return reply{}, err
	}
	check, err := host.Check(ctx)
	return reply{
		HostCheck: &check,
		Hint:      fmt.Sprintf(`herdr_agent{action:"list",host:%q} shows its agents`, host.Name),
	}, err
}
