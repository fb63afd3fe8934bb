package forge

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/forgetest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// These tests run the real gh and glab against mocks of GitHub's and GitLab's GraphQL APIs.

// openOnMock makes three pages. Request 2 is a draft, and request 3 is from a fork.
const openOnMock = 230

// mergedOnMock is more than a sweep reads.
const mergedOnMock = 1000

// dialect is how one forge words its answers.
type dialect struct {
	program   string
	variables map[string]string
	// node writes a request, and list and lookUp wrap nodes into a reply.
	node   func(number int, state string) string
	list   func(nodes []string, pageInfo string) string
	lookUp func(nodes []string) string
	// numbers finds the requests that a query names.
	numbers   *regexp.Regexp
	open      string
	closed    string
	merged    string
	expired   mockReply
	rateLimit mockReply
	noAccess  mockReply
}

type mockReply struct {
	status int
	body   string
}

var gitHubDialect = dialect{
	program:   "gh",
	variables: map[string]string{"owner": "org", "name": "app"},
	node: func(number int, state string) string {
		return fmt.Sprintf(`{"number": %d, "state": %q, "isDraft": %t, "isCrossRepository": %t,
			"headRefName": "topic-%[1]d", "headRefOid": "c%[1]d", "baseRefName": "main", "author": {"login": "ada"},
			"commits": {"nodes": [{"commit": {"statusCheckRollup": {"state": "FAILURE"}}}]}}`,
			number, state, number == 2, number == 3)
	},
	list: func(nodes []string, pageInfo string) string {
		return fmt.Sprintf(`{"data": {"repository": {"pullRequests": {"pageInfo": %s, "nodes": [%s]}}}}`,
			pageInfo, strings.Join(nodes, ","))
	},
	lookUp: func(nodes []string) string {
		for i, node := range nodes {
			nodes[i] = fmt.Sprintf(`"alias%d": %s`, i, node)
		}
		return `{"data": {"repository": {` + strings.Join(nodes, ",") + `}}}`
	},
	numbers: regexp.MustCompile(`pullRequest\(number: (\d+)\)`),
	open:    "OPEN",
	closed:  "CLOSED",
	merged:  "MERGED",
	expired: mockReply{status: http.StatusUnauthorized, body: `{"message": "Bad credentials", "status": "401"}`},
	rateLimit: mockReply{
		status: http.StatusOK,
		body:   `{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded for user ID 1."}]}`,
	},
	noAccess: mockReply{
		status: http.StatusOK,
		body: `{"data": {"repository": null},
			"errors": [{"type": "NOT_FOUND",
				"message": "Could not resolve to a Repository with the name 'org/app'."}]}`,
	},
}

func gitLabList(nodes []string, pageInfo string) string {
	return fmt.Sprintf(`{"data": {"project": {"userPermissions": {"readMergeRequest": true},
		"mergeRequests": {"pageInfo": %s, "nodes": [%s]}}}}`, pageInfo, strings.Join(nodes, ","))
}

var gitLabDialect = dialect{
	program:   "glab",
	variables: map[string]string{"path": "org/app"},
	node: func(number int, state string) string {
		project := 7
		if number == 3 {
			project = 8
		}
		return fmt.Sprintf(`{"iid": "%d", "state": %q, "draft": %t, "sourceProjectId": %d, "targetProjectId": 7,
			"sourceBranch": "topic-%[1]d", "diffHeadSha": "c%[1]d", "targetBranch": "main",
			"author": {"username": "ada"}, "headPipeline": {"status": "FAILED"}}`, number, state, number == 2, project)
	},
	list:      gitLabList,
	lookUp:    func(nodes []string) string { return gitLabList(nodes, `{"hasNextPage": false}`) },
	numbers:   regexp.MustCompile(`"(\d+)"`),
	open:      "opened",
	closed:    "closed",
	merged:    "merged",
	expired:   mockReply{status: http.StatusUnauthorized, body: `{"errors": [{"message": "Invalid token"}]}`},
	rateLimit: mockReply{status: http.StatusTooManyRequests, body: "Retry later\n"},
	noAccess: mockReply{
		status: http.StatusOK,
		body: `{"data": {"project": {"userPermissions": {"readMergeRequest": false},
			"mergeRequests": {"pageInfo": {"hasNextPage": false}, "nodes": []}}}}`,
	},
}

// mockAPI serves one repository's requests in a dialect.
type mockAPI struct {
	dialect
	t     *testing.T
	calls atomic.Int32
	// afterFirstPage, if it is set, is the reply to every later page.
	afterFirstPage *mockReply
}

func (m *mockAPI) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	m.calls.Add(1)
	reply := m.answer(request)
	if strings.HasPrefix(reply.body, "{") {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(reply.status)
	fmt.Fprint(w, reply.body)
}

func (m *mockAPI) answer(request *http.Request) mockReply {
	var asked struct {
		Query     string
		Variables map[string]string
	}
	err := json.NewDecoder(request.Body).Decode(&asked)
	if err != nil || strings.TrimSuffix(request.URL.Path, "/") != "/api/graphql" {
		m.t.Errorf("unexpected call: %s %s (%v)", request.Method, request.URL, err)
		return mockReply{status: http.StatusNotFound}
	}
	for name, want := range m.variables {
		if asked.Variables[name] != want {
			m.t.Errorf("the variable %s is %q; want %q", name, asked.Variables[name], want)
		}
	}
	if !strings.HasSuffix(request.Header.Get("Authorization")+request.Header.Get("Private-Token"), token) {
		return m.expired
	}

	var nodes []string
	for _, match := range m.numbers.FindAllStringSubmatch(asked.Query, -1) {
		number, _ := strconv.Atoi(match[1])
		state := m.open
		if number > openOnMock {
			state = m.closed
		}
		nodes = append(nodes, m.node(number, state))
	}
	if len(nodes) > 0 {
		return mockReply{status: http.StatusOK, body: m.lookUp(nodes)}
	}

	seen, _ := strconv.Atoi(asked.Variables["cursor"])
	if seen > 0 && m.afterFirstPage != nil {
		return *m.afterFirstPage
	}
	state, total := m.open, openOnMock
	if strings.Contains(asked.Query, ": "+m.merged) {
		state, total = m.merged, mergedOnMock
	}
	last := min(seen+pageSize, total)
	for number := seen + 1; number <= last; number++ {
		nodes = append(nodes, m.node(number, state))
	}
	pageInfo := fmt.Sprintf(`{"hasNextPage": %t, "endCursor": "%d"}`, last < total, last)
	return mockReply{status: http.StatusOK, body: m.list(nodes, pageInfo)}
}

// start serves the mock on loopback, and returns a source that asks it through the real program.
func (m *mockAPI) start(secret string) *Source {
	t := m.t
	t.Helper()
	testrepo.NeedProgram(t, m.program)
	server := httptest.NewTLSServer(m)
	t.Cleanup(server.Close)

	home := testrepo.TempDir(t)
	certificate := filepath.Join(home, "mock.pem")
	block := &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}
	is.New(t).NoErr(os.WriteFile(certificate, pem.EncodeToMemory(block), 0o644))
	env := append(forgetest.LoopbackOnly(t),
		"HOME="+home, "GH_CONFIG_DIR="+home+"/gh", "GLAB_CONFIG_DIR="+home+"/glab", "SSL_CERT_FILE="+certificate,
		"GH_TOKEN=", "GH_ENTERPRISE_TOKEN="+secret, "GITLAB_TOKEN="+secret,
		"GH_TELEMETRY=false", "GLAB_SEND_TELEMETRY=false", "DO_NOT_TRACK=1",
		// A user's own debugging must not get into an error.
		"GH_DEBUG=api", "GLAB_DEBUG_HTTP=true",
	)
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return sourceFor(t, m.program, server.URL+"/org/app.git")
}

func forEachProgram(t *testing.T, test func(*testing.T, *mockAPI)) {
	for _, d := range []dialect{gitHubDialect, gitLabDialect} {
		t.Run(d.program, func(t *testing.T) { test(t, &mockAPI{dialect: d, t: t}) })
	}
}

func TestProgramsReadEveryPage(t *testing.T) {
	forEachProgram(t, func(t *testing.T, mock *mockAPI) {
		is := is.New(t)
		source := mock.start(token)

		open, err := source.OpenRequests(t.Context())
		is.NoErr(err)
		is.Equal(len(open), openOnMock)
		is.Equal(mock.calls.Load(), int32(3))
		is.Equal(open[1], Request{
			Number: 2, State: ledger.PullOpen, Draft: true, Head: "topic-2", Base: "main", Commit: "c2", Author: "ada",
		})
		is.Equal(open[2].Fork, true)

		byNumber, err := source.LookUp(t.Context(), []int{999, 2})
		is.NoErr(err)
		is.Equal(byNumber[2].Checks, ledger.ChecksFailing)
		is.Equal(byNumber[999].State, ledger.PullClosed)
	})
}

func TestProgramsReadOnlyTheNewestMergedRequests(t *testing.T) {
	forEachProgram(t, func(t *testing.T, mock *mockAPI) {
		is := is.New(t)
		merged, err := sweepSource{source: mock.start(token)}.Merged(t.Context())
		is.NoErr(err)
		is.Equal(len(merged), 300)
		is.Equal(mock.calls.Load(), int32(3))
	})
}

func TestProgramsFailWholeAtARateLimit(t *testing.T) {
	forEachProgram(t, func(t *testing.T, mock *mockAPI) {
		mock.afterFirstPage = &mock.rateLimit
		open, err := mock.start(token).OpenRequests(t.Context())
		wantFailure(t, err, "try again when the rate limit has passed")
		is.New(t).Equal(len(open), 0)
	})
}

func TestProgramsNameAnExpiredToken(t *testing.T) {
	forEachProgram(t, func(t *testing.T, mock *mockAPI) {
		_, err := mock.start(token + "-expired").OpenRequests(t.Context())
		wantFailure(t, err, mock.program+" auth login")
	})
}

func TestProgramsDoNotTakeNoAccessForNoRequests(t *testing.T) {
	forEachProgram(t, func(t *testing.T, mock *mockAPI) {
		mock.afterFirstPage = &mock.noAccess
		_, err := mock.start(token).OpenRequests(t.Context())
		wantFailure(t, err, "org/app")
	})
}

func TestAMissingProgramIsNamed(t *testing.T) {
	source := sourceFor(t, "gh", "https://127.0.0.1:1/org/app")
	t.Setenv("PATH", testrepo.TempDir(t))
	_, err := source.OpenRequests(t.Context())
	wantFailure(t, err, "gh is not on PATH")
}
