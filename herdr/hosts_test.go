package herdr_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"
	"golang.org/x/text/encoding/unicode"

	"github.com/gitshepherd/git-shepherd/herdr"
)

func hostsFile(t *testing.T, content string) herdr.HostsFile {
	path := filepath.Join(t.TempDir(), "hosts.json")
	is.New(t).NoErr(os.WriteFile(path, []byte(content), 0o640))
	return herdr.HostsFile(path)
}

func contentOf(t *testing.T, file herdr.HostsFile) string {
	content, err := os.ReadFile(string(file))
	is.New(t).NoErr(err)
	return string(content)
}

func TestHostsFileAsPeopleSaveIt(t *testing.T) {
	is := is.New(t)
	const clean = "{\"hosts\": {\n\"mac\": {\"ssh\": \"10.0.0.1\", \"user\": \"a@b\"},\n\"box\": \"me@box\"}}\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	is.NoErr(err)
	for _, content := range []string{clean, "\uFEFF\r\n" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"), wide} {
		hosts, err := hostsFile(t, content).List()
		is.NoErr(err)
		is.Equal(hosts, []herdr.Host{{Name: "mac", SSH: "10.0.0.1", User: "a@b"}, {Name: "box", SSH: "me@box"}})
	}
	for _, file := range []herdr.HostsFile{hostsFile(t, "\uFEFF\n"), hostsFile(t, "{}"), hostsFile(t, "") + ".absent"} {
		hosts, err := file.List()
		is.NoErr(err)
		is.Equal(hosts, []herdr.Host{})
	}
}

func TestBrokenHostsFileNamesThePlace(t *testing.T) {
	for content, want := range map[string]string{
		"{\"hosts\": {\n  \"a\": \"b\",\n}}":           "hosts.json:3:1: invalid character '}'",
		`{"hosts": {`:                                  "hosts.json:1:11: unexpected end",
		`[]`:                                           "hosts.json:1:1: not an object",
		`{"hosts": []}`:                                `hosts.json:1:11: "hosts": not an object`,
		`{"hosts": {"a": "x", "a": "y"}}`:              `"a" is there twice`,
		"{\"hosts\": {\n\"a\": \"caf\xe9\"}}":          "hosts.json:2:10: not UTF-8",
		"{\"hosts\": {\n\"a\": {\"ssh\": 22}}}":        `hosts.json:2:6: host "a": "ssh" must be a string`,
		`{"hosts": {"a": {"user": "me"}}}`:             `host "a": "ssh" is missing`,
		`{"hosts": {"a": 7}}`:                          `host "a": not an object`,
		`{"hosts": {"a": "-oProxyCommand=true"}}`:      `host "a": "ssh" must not start with a dash`,
		`{"hosts": {"local": "x"}}`:                    `host "local": that name means this machine`,
		`{"hosts": {}}` + strings.Repeat(" ", 1<<20+1): "larger than 1 MiB",
	} {
		if _, err := hostsFile(
			t,
			content,
		).List(); !errors.Is(err, herdr.ErrHostsFile) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEditingKeepsWhatItDoesNotKnow(t *testing.T) {
	is := is.New(t)
	target := hostsFile(
		t,
		`{"note":12345678901234567890,"hosts":{"z":"me@z","a":{"colour":"red","ssh":"old","user":"u"},"broken":7}}`,
	)
	file := herdr.HostsFile(filepath.Join(t.TempDir(), "link.json"))
	is.NoErr(os.Symlink(string(target), string(file)))

	is.NoErr(file.Add(t.Context(), herdr.Host{Name: "a", SSH: "new", Socket: "/s"}))
	_, err := file.Find("a")
	is.NoErr(err)
	is.NoErr(file.Remove(t.Context(), "broken"))
	is.Equal(strings.Join(strings.Fields(contentOf(t, target)), ""),
		`{"note":12345678901234567890,"hosts":{"z":"me@z","a":{"colour":"red","ssh":"new","socket":"/s"}}}`)
	info, err := os.Stat(string(target))
	is.NoErr(err)
	is.Equal(info.Mode().Perm(), os.FileMode(0o640))

	_, err = file.Find("b")
	is.Equal(err.Error(), `[unknown_host] unknown host "b"; known hosts: z, a`)
	is.True(errors.Is(file.Remove(t.Context(), "b"), herdr.ErrUnknownHost))
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	is := is.New(t)
	file := hostsFile(t, "{}")
	for host, want := range map[herdr.Host]herdr.Code{
		{Name: "local", SSH: "x"}:              herdr.ErrHostName,
		{Name: "-a", SSH: "x"}:                 herdr.ErrHostName,
		{Name: "a b", SSH: "x"}:                herdr.ErrHostName,
		{SSH: "x"}:                             herdr.ErrHostName,
		{Name: "a"}:                            herdr.ErrHostEntry,
		{Name: "a", SSH: "-V"}:                 herdr.ErrHostEntry,
		{Name: "a", SSH: "x -p 22"}:            herdr.ErrHostEntry,
		{Name: "a", SSH: "$(x)"}:               herdr.ErrHostEntry,
		{Name: "a", SSH: "x", Herdr: "a\nb"}:   herdr.ErrHostEntry,
		{Name: "a", SSH: "x", User: "me;true"}: herdr.ErrHostEntry,
	} {
		is.True(errors.Is(file.Add(t.Context(), host), want))
	}
	is.Equal(contentOf(t, file), "{}")

	broken := hostsFile(t, `{"hosts": {"a": "b"`)
	is.True(errors.Is(broken.Add(t.Context(), herdr.Host{Name: "c", SSH: "d"}), herdr.ErrHostsFile))
	is.Equal(contentOf(t, broken), `{"hosts": {"a": "b"`)

	full := hostsFile(t, `{"note":"`+strings.Repeat("x", 1<<20-20)+`"}`)
	dangling := herdr.HostsFile(filepath.Join(t.TempDir(), "link.json"))
	is.NoErr(os.Symlink("absent.json", string(dangling)))
	for _, file := range []herdr.HostsFile{full, dangling} {
		is.True(errors.Is(file.Add(t.Context(), herdr.Host{Name: "c", SSH: "d"}), herdr.ErrHostsFile))
		hosts, err := file.List()
		is.NoErr(err)
		is.Equal(len(hosts), 0)
	}
}

func TestEditsAtOnceAllCount(t *testing.T) {
	is := is.New(t)
	file := herdr.HostsFile(filepath.Join(t.TempDir(), "new", "hosts.json"))
	var edits sync.WaitGroup
	for n := range 8 {
		edits.Go(func() {
			addErr := file.Add(t.Context(), herdr.Host{Name: fmt.Sprint(n), SSH: "x"})
			if _, err := file.Find(fmt.Sprint(n)); errors.Join(addErr, err) != nil {
				t.Error(addErr, err)
			}
		})
	}
	edits.Wait()
	hosts, err := file.List()
	is.NoErr(err)
	is.Equal(len(hosts), 8)
}

func TestDefaultHostsFile(t *testing.T) {
	is := is.New(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("HERDERP_HOSTS_PATH", "")
	expect := func(want herdr.HostsFile) {
		is.Helper()
		got, err := herdr.DefaultHostsFile()
		is.NoErr(err)
		is.Equal(got, want)
	}
	own := herdr.HostsFile(filepath.Join(home, ".config/git-shepherd/hosts.json"))
	expect(own)
	for _, file := range []herdr.HostsFile{herdr.HostsFile(filepath.Join(home, ".config/herderp/hosts.json")), own} {
		is.NoErr(file.Add(t.Context(), herdr.Host{Name: "a", SSH: "b"}))
		expect(file)
	}
	t.Setenv("HERDERP_HOSTS_PATH", "/chosen.json")
	expect("/chosen.json")
}
