package forge

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// location is where a repository is on its forge. It holds no login.
type location struct {
	// server is the address of the forge's web pages, without a final slash.
	server url.URL
	// path is "owner/name". It is longer in a GitLab subgroup, or if the server lies under an unknown path.
	path string
}

func (l location) owner() string { return path.Base(path.Dir(l.path)) }
func (l location) name() string  { return path.Base(l.path) }

// scpLike matches git's short form of an ssh address, as in git@example.com:owner/name.git.
var scpLike = regexp.MustCompile(`^([^/]+?):([^/].*|/[^/].*)$`)

// locate reads a remote's URL. Server overrides the forge's address, for an ssh
// alias or another port. Errors never quote the URL, which may hold a password.
func locate(remoteURL, server string) (location, error) {
	if short := scpLike.FindStringSubmatch(remoteURL); short != nil {
		remoteURL = "ssh://" + short[1] + "/" + short[2]
	}
	remote, err := url.Parse(remoteURL)
	if err != nil {
		return location{}, errors.New("its URL cannot be read; see `git remote -v`")
	}

	var at location
	switch {
	case server != "":
		given, err := url.Parse(strings.TrimSuffix(server, "/"))
		if err != nil || given.Host == "" || !isHTTP(given) {
			return location{}, fmt.Errorf("%s must look like https://git.example.com", settings.ForgeServer.Key)
		}
		at.server = url.URL{Scheme: given.Scheme, Host: given.Host, Path: given.Path}
	case remote.Host == "":
		return location{}, fmt.Errorf("its URL names no host; set %s", settings.ForgeServer.Key)
	case isHTTP(remote):
		at.server = url.URL{Scheme: remote.Scheme, Host: remote.Host}
	default:
		// The port of an ssh address is not that of the web server.
		at.server = url.URL{Scheme: "https", Host: strings.TrimSuffix(remote.Host, ":"+remote.Port())}
	}

	withinServer := strings.TrimPrefix(remote.Path, at.server.Path+"/")
	at.path = strings.TrimSuffix(strings.Trim(withinServer, "/"), ".git")
	if !strings.Contains(at.path, "/") {
		return location{}, errors.New("its URL does not end in OWNER/NAME; see `git remote -v`")
	}
	return at, nil
}

func isHTTP(address *url.URL) bool { return address.Scheme == "https" || address.Scheme == "http" }
