package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Remote talks to one configured remote.
type Remote struct {
	Name string
	// Unattended makes a prompt for credentials or a host key a failure.
	Unattended bool

	repo   *Repo
	config *Config
}

// Remote returns the remote of that name, or an error that lists the remotes there are.
func (r *Repo) Remote(config *Config, name string) (*Remote, error) {
	remotes := config.Remotes()
	switch {
	case slices.Contains(remotes, name):
		return &Remote{Name: name, repo: r, config: config}, nil
	case len(remotes) == 0:
		return nil, errors.New("this repository has no remote; add one with `git remote add`")
	}
	return nil, fmt.Errorf("there is no remote named %q; use one of: %s", name, strings.Join(remotes, ", "))
}

// command prepares a git that may use the network, and that starts no gc.
func (rm *Remote) command(args ...string) *Cmd {
	cmd := rm.repo.Porcelain(args...).Config("gc.auto=0", "maintenance.auto=false")
	if rm.Unattended {
		forbidPrompts(cmd)
	}
	return cmd
}

// forbidPrompts takes away every way that git, ssh and credential managers have to ask a person.
func forbidPrompts(cmd *Cmd) {
	cmd.detached = true
	cmd.Env("GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never")
	cmd.Env("GCM_INTERACTIVE=never").Config("credential.interactive=false")
}

// explain adds the action and the next step to a failure to reach the remote. It returns nil for nil.
func (rm *Remote) explain(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w; check the network and your credentials with `git ls-remote %s`",
		action, rm.Name, err, rm.Name)
}

// setting returns the key of one of the remote's settings.
func (rm *Remote) setting(name string) string { return "remote." + rm.Name + "." + name }

// usualRefspecCommand returns the command that gives the remote ordinary remote-tracking branches.
func (rm *Remote) usualRefspecCommand() string {
	return fmt.Sprintf("`git config --replace-all remote.%s.fetch '+refs/heads/*:refs/remotes/%[1]s/*'`", rm.Name)
}

// RefuseMirror fails for a remote whose branches are mapped onto this repository's
// own, because git would repeat here whatever a push does there.
func (rm *Remote) RefuseMirror() error {
	for _, refspec := range rm.config.All(rm.setting("fetch")) {
		if strings.Contains(refspec, ":"+Heads) || strings.HasSuffix(refspec, ":refs/*") {
			return fmt.Errorf("this repository mirrors the branches of %s, so git would change its own too; "+
				"use another clone, or %s", rm.Name, rm.usualRefspecCommand())
		}
	}
	return nil
}

// RefuseSeveralURLs fails for a remote whose every push goes to several repositories, of which only one is fetched.
func (rm *Remote) RefuseSeveralURLs() error {
	urls := rm.urlsIn("pushurl")
	if len(urls) == 0 {
		urls = rm.urlsIn("url")
	}
	// A URL may have a password in it, so none is shown.
	if len(urls) > 1 {
		return fmt.Errorf("%s pushes to %d URLs, so a sweep would delete where it has not looked; "+
			"use a remote with one URL", rm.Name, len(urls))
	}
	return nil
}

// urlsIn reads one of the remote's lists of URLs, in which an empty value clears those before it.
// `git remote get-url` would do, but it knows no remote that is set only globally or in the environment.
func (rm *Remote) urlsIn(name string) []string {
	var urls []string
	for _, url := range rm.config.All(rm.setting(name)) {
		if url == "" {
			urls = nil
		} else {
			urls = append(urls, url)
		}
	}
	return urls
}

// SyncsElsewhere reports that the ledger is shared through another remote than this one.
func (rm *Remote) SyncsElsewhere() bool {
	shared, _ := rm.config.SyncRemote()
	return shared != "" && shared != rm.Name
}

// IsPartial reports that this is a partial clone of the remote, whose fetches leave some objects out.
func (rm *Remote) IsPartial() bool {
	promisor, _ := rm.config.Bool(rm.setting("promisor"), false)
	hasFilter := rm.config.Get(rm.setting("partialCloneFilter")) != ""
	return promisor || hasFilter || rm.config.Get("extensions.partialClone") == rm.Name
}

// URL returns the address that git fetches from, after any insteadOf rule.
// It may have a password in it, so it must never be shown.
func (rm *Remote) URL(ctx context.Context) (string, error) {
	return rm.command("remote", "get-url", "--", rm.Name).Line(ctx)
}

// Credential asks git's credential helpers for the login to an HTTP address. It
// never prompts, and returns empty strings if no helper has a login.
func (rm *Remote) Credential(ctx context.Context, url string) (user, password string) {
	cmd := rm.repo.Porcelain("credential", "fill").StdinLines([]string{"url=" + url, ""})
	forbidPrompts(cmd)
	out, err := cmd.Line(ctx)
	if err != nil {
		return "", ""
	}
	for line := range strings.SplitSeq(out, "\n") {
		key, value, _ := strings.Cut(line, "=")
		switch key {
		case "username":
			user = value
		case "password":
			password = value
		}
	}
	return user, password
}
