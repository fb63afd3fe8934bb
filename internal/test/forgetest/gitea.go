package forgetest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	sdk "gitea.dev/sdk"
)

// appINI keeps Gitea on loopback, and turns off all that would call out or only cost time.
const appINI = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
LOCAL_ROOT_URL = http://127.0.0.1:%[1]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$50
[api]
MAX_RESPONSE_ITEMS = 2
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[migrations]
ALLOWED_DOMAINS = localhost
[log]
LEVEL = Error
`

const password = "a-password-for-tests"

// Gitea is a real Gitea on loopback. Its lists have two items a page, so that every list has several.
type Gitea struct {
	URL string

	dir    string
	proxy  *deadEnd
	server *exec.Cmd
	exited chan struct{}
	admin  *sdk.Client
}

// StartGitea starts the gitea on PATH, with its files in dir. Call Stop, even after an error.
func StartGitea(dir string) (*Gitea, error) {
	g := &Gitea{dir: dir, proxy: startDeadEnd()}
	port, err := freePort()
	if err != nil {
		return g, err
	}
	g.URL = fmt.Sprintf("http://127.0.0.1:%d", port)

	config := filepath.Join(dir, "custom", "conf", "app.ini")
	if err := os.MkdirAll(filepath.Dir(config), 0o755); err != nil {
		return g, err
	}
	if err := os.WriteFile(config, fmt.Appendf(nil, appINI, port), 0o600); err != nil {
		return g, err
	}
	makeAdmin := []string{
		"admin", "user", "create", "--admin", "--must-change-password=false",
		"--username", "root-user", "--password", password, "--email", "root@example.invalid",
	}
	for _, args := range [][]string{{"migrate"}, makeAdmin} {
		if out, err := g.command(args...).CombinedOutput(); err != nil {
			return g, fmt.Errorf("gitea %s: %w\n%s", args[0], err, out)
		}
	}
	if err := g.serve(); err != nil {
		return g, err
	}
	g.admin, err = sdk.NewClient(g.URL, sdk.SetBasicAuth("root-user", password))
	return g, err
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

func (g *Gitea) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gitea", append([]string{"--work-path", g.dir}, args...)...)
	// Gitea writes a git config of its own, which the tests' isolation would hide from it.
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GITEA_") {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	cmd.Env = append(cmd.Env, g.proxy.env()...)
	cmd.Env = append(cmd.Env, "HOME="+g.dir)
	cmd.Dir = g.dir
	return cmd
}

// serve starts the server, and waits until it answers.
func (g *Gitea) serve() error {
	log, err := os.Create(filepath.Join(g.dir, "web.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server := g.command("web")
	server.Stdout = log
	server.Stderr = log
	endWithParent(server)
	if err := server.Start(); err != nil {
		return err
	}
	g.server = server
	g.exited = make(chan struct{})
	go func() {
		_ = server.Wait() // Stop kills it, so this is always an error.
		close(g.exited)
	}()

	deadline := time.After(time.Minute)
	for !g.healthy() {
		select {
		case <-g.exited:
			said, _ := os.ReadFile(log.Name())
			return fmt.Errorf("gitea ended as it started:\n%s", said)
		case <-deadline:
			return errors.New("gitea did not answer within a minute")
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

func (g *Gitea) healthy() bool {
	response, err := http.Get(g.URL + "/api/healthz")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Stop ends the server. It fails if Gitea has tried to reach another host.
func (g *Gitea) Stop() error {
	if g.server != nil {
		_ = g.server.Process.Kill() // It may have ended already.
		<-g.exited
	}
	if hosts := g.proxy.stop(); len(hosts) > 0 {
		return fmt.Errorf("gitea tried to reach %v", hosts)
	}
	return nil
}

// User is an account on a Gitea.
type User struct {
	Login string
	// Name is the user.name of their commits.
	Name string
	// Token may do all that the user may, and ReadOnlyToken may only read repositories.
	Token         string
	ReadOnlyToken string
	API           *sdk.Client
}

// AddUser makes an account.
func (g *Gitea) AddUser(ctx context.Context, login, name string) (*User, error) {
	_, _, err := g.admin.Admin.CreateUser(ctx, sdk.CreateUserOption{
		Username: login, Email: login + "@example.invalid", Password: password, MustChangePassword: new(false),
	})
	if err != nil {
		return nil, err
	}
	api, err := sdk.NewClient(g.URL, sdk.SetBasicAuth(login, password))
	if err != nil {
		return nil, err
	}
	user := &User{Login: login, Name: name, API: api}
	for scope, into := range map[string]*string{"all": &user.Token, "read:repository": &user.ReadOnlyToken} {
		options := sdk.CreateAccessTokenOption{Name: scope, Scopes: []sdk.AccessTokenScope{sdk.AccessTokenScope(scope)}}
		token, _, err := api.Users.CreateAccessToken(ctx, options)
		if err != nil {
			return nil, err
		}
		*into = token.Token
	}
	return user, nil
}
