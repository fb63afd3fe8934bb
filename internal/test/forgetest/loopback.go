// Package forgetest runs a real Gitea for tests, and keeps the programs of forges on loopback.
package forgetest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// deadEnd is an HTTP proxy on loopback that forwards nothing, and records where it was asked to go.
type deadEnd struct {
	server *httptest.Server
	mu     sync.Mutex
	hosts  []string
}

func startDeadEnd() *deadEnd {
	d := &deadEnd{}
	d.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.hosts = append(d.hosts, request.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	return d
}

// env returns the variables that send a program there for every host but loopback.
func (d *deadEnd) env() []string {
	env := []string{"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1"}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env = append(env, name+"="+d.server.URL)
	}
	return env
}

// stop returns the hosts that were asked for.
func (d *deadEnd) stop() []string {
	d.server.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.hosts)
}

// LoopbackOnly returns "NAME=value" variables under which a program's HTTP calls
// reach no host but loopback. The test fails if the program tries another.
func LoopbackOnly(t testing.TB) []string {
	proxy := startDeadEnd()
	t.Cleanup(func() {
		if hosts := proxy.stop(); len(hosts) > 0 {
			t.Errorf("a program tried to reach %v", hosts)
		}
	})
	return proxy.env()
}
