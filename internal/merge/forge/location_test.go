package forge

import (
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestLocate(t *testing.T) {
	for _, test := range []struct{ url, setting, server, path string }{
		{url: "https://host.example/org/app.git", server: "https://host.example", path: "org/app"},
		{url: "https://me:secret@host.example:8443/org/app/", server: "https://host.example:8443", path: "org/app"},
		{url: "git@host.example:org/app.git", server: "https://host.example", path: "org/app"},
		{url: "host.example:/org/app", server: "https://host.example", path: "org/app"},
		{url: "ssh://git@host.example:2222/group/sub/app.git", server: "https://host.example", path: "group/sub/app"},
		{url: "work:org/app", setting: "http://a.example:3000/", server: "http://a.example:3000", path: "org/app"},
		{url: "https://a/git/org/app", setting: "https://a/git", server: "https://a/git", path: "org/app"},
	} {
		t.Run(test.url, func(t *testing.T) {
			is := is.New(t)
			at, err := locate(test.url, test.setting)
			is.NoErr(err)
			is.Equal(at.server.String(), test.server)
			is.Equal(at.path, test.path)
		})
	}
}

func TestLocateRefusesWithoutQuotingTheURL(t *testing.T) {
	for _, test := range []struct{ url, setting, want string }{
		{url: "/srv/git/app.git", want: "names no host"},
		{url: "https://me:secret@host.example/app", want: "OWNER/NAME"},
		{url: "https://me:secret%zz@host.example/org/app", want: "cannot be read"},
		{url: "git@host.example:org/app", setting: "host.example", want: "shepherd.forgeServer must look like"},
	} {
		_, err := locate(test.url, test.setting)
		wantFailure(t, err, test.want)
		if strings.Contains(err.Error(), "secret") {
			t.Errorf("the error shows the password: %v", err)
		}
	}
}

// wantFailure checks that err says each of the texts, and never the token.
func wantFailure(t *testing.T, err error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error lacks %q: %v", text, err)
		}
	}
	if strings.Contains(err.Error(), token) {
		t.Errorf("the error shows the token: %v", err)
	}
}
