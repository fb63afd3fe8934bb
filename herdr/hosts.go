package herdr

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LocalHost is the name that always means this machine.
const LocalHost = "local"

// HostsFile is the path of a JSON file that names hosts:
//
//	{"hosts": {"box": "me@box.example", "mac": {"ssh": "mac", "herdr": "~/bin/herdr"}}}
//
// Every method reads it afresh. A missing or blank file holds no hosts.
type HostsFile string

// DefaultHostsFile returns $HERDERP_HOSTS_PATH if that is set. Otherwise it is
// git-shepherd/hosts.json in the user's configuration, unless only herderp's file exists.
func DefaultHostsFile() (HostsFile, error) {
	if path := os.Getenv("HERDERP_HOSTS_PATH"); path != "" {
		return HostsFile(path), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errorf(ErrHostsFile, "the hosts file can't be found: %v", err)
	}
	config := filepath.Join(home, ".config")
	own := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), config), "git-shepherd", "hosts.json")
	for _, path := range []string{own, filepath.Join(config, "herderp", "hosts.json")} {
		if _, err := os.Lstat(path); err == nil {
			return HostsFile(path), nil
		}
	}
	return HostsFile(own), nil
}

// List returns the hosts in the file's order.
func (f HostsFile) List() ([]Host, error) {
	doc, err := f.read()
	if err != nil {
		return nil, err
	}
	hosts := make([]Host, 0, len(doc.hosts))
	for _, entry := range doc.hosts {
		host, err := doc.host(entry)
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// Find returns one host, or [ErrUnknownHost]. Another's broken entry does not stop it.
func (f HostsFile) Find(name string) (Host, error) {
	doc, err := f.read()
	if err != nil {
		return Host{}, err
	}
	i := doc.hosts.index(name)
	if i < 0 {
		return Host{}, f.unknown(name, doc.hosts.keys())
	}
	return doc.host(doc.hosts[i])
}

func (d hostsDocument) host(entry member) (Host, error) {
	host, err := decodeHost(entry)
	if err != nil {
		return Host{}, d.errorAt(entry.offset, "host %q: %v", entry.key, err)
	}
	return host, nil
}

// Add saves a host, in place of any of that name. Like Remove it replaces the
// file in one step, and keeps every field that it does not know.
func (f HostsFile) Add(ctx context.Context, host Host) error {
	if err := checkHostName(host.Name); err != nil {
		return errorf(ErrHostName, "host %q: %v", host.Name, err)
	}
	if err := host.validate(); err != nil {
		return errorf(ErrHostEntry, "host %q: %v", host.Name, err)
	}
	return f.edit(ctx, func(hosts object) (object, error) {
		entry, _ := parseObject(hosts.get(host.Name)) // only an object has fields to keep
		for _, field := range host.fields() {
			if *field.value == "" {
				entry = entry.without(field.key)
			} else {
				entry = entry.with(field.key, jsonString(*field.value))
			}
		}
		return hosts.with(host.Name, entry.encode()), nil
	})
}

// Remove forgets a host, also one whose entry is broken.
func (f HostsFile) Remove(ctx context.Context, name string) error {
	return f.edit(ctx, func(hosts object) (object, error) {
		if hosts.index(name) < 0 {
			return nil, f.unknown(name, hosts.keys())
		}
		return hosts.without(name), nil
	})
}

func (f HostsFile) unknown(name string, known []string) error {
	if len(known) == 0 {
		return errorf(ErrUnknownHost, "unknown host %q: %s names no hosts, so add it first", name, f)
	}
	return errorf(ErrUnknownHost, "unknown host %q; known hosts: %s", name, PlainText(strings.Join(known, ", ")))
}

type hostField struct {
	key   string
	value *string
}

func (h *Host) fields() []hostField {
	return []hostField{
		{key: "ssh", value: &h.SSH},
		{key: "user", value: &h.User},
		{key: "herdr", value: &h.Herdr},
		{key: "socket", value: &h.Socket},
	}
}

func decodeHost(entry member) (Host, error) {
	host := Host{Name: entry.key}
	if err := checkHostName(host.Name); err != nil {
		return host, err
	}
	if json.Unmarshal(entry.value, &host.SSH) == nil {
		return host, host.validate()
	}
	fields, err := parseObject(entry.value)
	if err != nil {
		return host, fmt.Errorf(`%w; write "user@host" or {"ssh": "user@host"}`, err)
	}
	for _, field := range host.fields() {
		if raw := fields.get(field.key); raw != nil && json.Unmarshal(raw, field.value) != nil {
			return host, fmt.Errorf("%q must be a string", field.key)
		}
	}
	return host, host.validate()
}

func checkHostName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	const maxLength = 253
	startsWell := name != "" && strings.Contains(letters, name[:1])
	switch {
	case name == LocalHost:
		return errors.New("that name means this machine; choose another")
	case !startsWell || len(name) > maxLength || strings.Trim(name, letters+"._-") != "":
		return errors.New("a name is letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	return nil
}

func (h Host) validate() error {
	const maxValue = 4096
	if h.SSH == "" {
		return errors.New(`"ssh" is missing: give the destination, such as user@host`)
	}
	for _, field := range h.fields() {
		switch value := *field.value; {
		case len(value) > maxValue || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
			return fmt.Errorf("%q must be one line of text, of at most %d bytes", field.key, maxValue)
		case strings.HasPrefix(value, "-"):
			return fmt.Errorf("%q must not start with a dash; put ssh's options in ~/.ssh/config", field.key)
		}
	}
	// An older ssh puts these two into a ProxyCommand unquoted.
	if strings.ContainsAny(h.SSH+h.User, "'\"`$;&|<>(){}") || strings.Contains(h.SSH, " ") {
		return errors.New(
			`"ssh" and "user" must be bare names, with no options or shell syntax; put those in ~/.ssh/config`)
	}
	return nil
}
