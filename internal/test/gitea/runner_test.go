package gitea

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	sdk "gitea.dev/sdk"
	"go.yaml.in/yaml/v3"

	"github.com/gitshepherd/git-shepherd/internal/test/forgetest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// runner stands in for Gitea's own runner, which needs containers. It takes real jobs from
// the server, with their real tokens and variables, and runs their steps with sh.
type runner struct {
	p *project
	// uuid and token are the runner's login.
	uuid  string
	token string
}

// task is a job, as the server hands it out.
type task struct {
	WorkflowPayload []byte
	Secrets         map[string]string
	Vars            map[string]string
	Context         struct {
		Token      string
		Repository string
		ServerURL  string `json:"server_url"`
	}
}

// step is a step of a workflow.
type step struct {
	Env map[string]string
	Run string
}

func (p *project) newRunner() *runner {
	p.t.Helper()
	registration, _, err := ada.API.Actions.CreateRepoRunnerRegistrationToken(p.t.Context(), ada.Login, p.name)
	p.is.NoErr(err)
	r := &runner{p: p}
	var reply struct{ Runner struct{ UUID, Token string } }
	body := `{"name": "test", "labels": ["ubuntu-latest", "docker"], "token": "` + registration.Token + `"}`
	r.call("Register", body, &reply)
	r.uuid = reply.Runner.UUID
	r.token = reply.Runner.Token
	return r
}

// call makes one call of the runners' protocol, in its JSON form.
func (r *runner) call(method, body string, reply any) {
	r.p.t.Helper()
	url := server.URL + "/api/actions/runner.v1.RunnerService/" + method
	request, err := http.NewRequestWithContext(r.p.t.Context(), http.MethodPost, url, bytes.NewBufferString(body))
	r.p.is.NoErr(err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Runner-Uuid", r.uuid)
	request.Header.Set("X-Runner-Token", r.token)
	response, err := http.DefaultClient.Do(request)
	r.p.is.NoErr(err)
	defer response.Body.Close()
	r.p.is.Equal(response.StatusCode, http.StatusOK)
	r.p.is.NoErr(json.NewDecoder(response.Body).Decode(reply))
}

// run starts a workflow by hand, runs its steps in an empty folder, and returns their output.
func (r *runner) run(workflow string, env ...string) string {
	p := r.p
	p.t.Helper()
	_, _, err := ada.API.Actions.DispatchRepoWorkflow(p.t.Context(), ada.Login, p.name, workflow,
		sdk.CreateActionsWorkflowDispatchOption{Ref: "main"}, false)
	p.is.NoErr(err)
	var job *task
	testrepo.Eventually(p.t, "the server hands out the job", func() bool {
		var reply struct{ Task *task }
		r.call("FetchTask", "{}", &reply)
		job = reply.Task
		return job != nil
	})
	var parsed struct {
		Jobs map[string]struct{ Steps []step }
	}
	p.is.NoErr(yaml.Unmarshal(job.WorkflowPayload, &parsed))

	workspace := (&testrepo.Repo{T: p.t, Dir: testrepo.TempDir(p.t)}).
		With(forgetest.LoopbackOnly(p.t)...).
		With("GITHUB_SERVER_URL=" + strings.TrimSuffix(job.Context.ServerURL, "/")).
		With("GITHUB_REPOSITORY=" + job.Context.Repository).
		With(env...)
	var log strings.Builder
	for _, step := range parsed.Jobs["reap"].Steps {
		folder := workspace
		for name, value := range step.Env {
			folder = folder.With(name + "=" + job.expand(value))
		}
		log.WriteString(folder.Sh("exec 2>&1\n" + step.Run))
	}
	p.is.Equal(strings.Contains(log.String(), job.Context.Token), false)
	return log.String()
}

// expression matches the forms that the recipes use: ${{ KIND.NAME }} and ${{ KIND.NAME || 'DEFAULT' }}.
var expression = regexp.MustCompile(`^\$\{\{ (\w+)\.(\w+)(?: \|\| '(.*)')? \}\}$`)

func (job *task) expand(value string) string {
	match := expression.FindStringSubmatch(value)
	if match == nil {
		return value
	}
	contexts := map[string]map[string]string{
		"vars": job.Vars, "secrets": job.Secrets, "github": {"token": job.Context.Token},
	}
	if found := contexts[match[1]][match[2]]; found != "" {
		return found
	}
	return match[3]
}
