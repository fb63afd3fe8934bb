package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// Hosts lists the machines whose herdr can be driven over ssh.
func Hosts() (*report.Hosts, error) {
	file, err := herdr.DefaultHostsFile()
	if err != nil {
		return nil, err
	}
	return hostsIn(file)
}

// AddHost saves a host in place of any of that name, and returns the file that it changed.
func AddHost(ctx context.Context, host report.Host) (path string, err error) {
	file, err := herdr.DefaultHostsFile()
	if err != nil {
		return "", err
	}
	return string(file), file.Add(ctx, herdr.Host(host))
}

// RemoveHost forgets a host, and returns the file that it changed.
func RemoveHost(ctx context.Context, name string) (path string, err error) {
	file, err := herdr.DefaultHostsFile()
	if err != nil {
		return "", err
	}
	return string(file), file.Remove(ctx, name)
}

// CheckHost logs in to a host, and sees that herdr answers there.
func CheckHost(ctx context.Context, caller Caller, name string) (*report.HostCheck, error) {
	file, err := herdr.DefaultHostsFile()
	if err != nil {
		return nil, err
	}
	host, err := file.Find(name)
	if err != nil {
		return nil, err
	}
	caller.progress("logging in to " + host.Name)
	check, err := host.Check(ctx)
	if err != nil {
		return nil, err
	}
	return &report.HostCheck{
		Schema:  report.Schema("host-check"),
		Host:    report.Host(host),
		Version: check.Version,
		Servers: convert(check.Sessions, func(s herdr.Session) report.HerdrServer { return report.HerdrServer(s) }),
	}, nil
}

func hostsIn(file herdr.HostsFile) (*report.Hosts, error) {
	hosts, err := file.List()
	if err != nil {
		return nil, err
	}
	return &report.Hosts{
		Schema: report.Schema("hosts"),
		Path:   string(file),
		Hosts:  convert(hosts, func(host herdr.Host) report.Host { return report.Host(host) }),
	}, nil
}
