package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"
)

// internal/test/gitea tries this source on a real Gitea. The mock here makes the faults that Gitea won't on demand.

// mockGitea lists open requests two to a page, and calls betweenPages after each page.
func mockGitea(t *testing.T, open *[]int, betweenPages func()) string {
	t.Setenv("GITEA_TOKEN", "")
	t.Setenv("FORGEJO_TOKEN", "")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, password, _ := request.BasicAuth()
		if password != token || request.URL.Path != "/git/api/v1/repos/org/app/pulls" {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"message": "%s is no token"}`, password)
			return
		}
		page, _ := strconv.Atoi(request.URL.Query().Get("page"))
		var pulls []string
		for _, number := range (*open)[min(2*page-2, len(*open)):min(2*page, len(*open))] {
			pulls = append(pulls, fmt.Sprintf(
				`{"number": %d, "state": "open", "head": {"ref": "topic"}, "base": {"ref": "main"}}`, number))
		}
		w.Header().Set("X-Total-Count", strconv.Itoa(len(*open)))
		fmt.Fprintf(w, "[%s]", strings.Join(pulls, ","))
		betweenPages()
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String() + "/git/org/app.git"
}

func TestGiteaMissesNoRequestWhenAnotherClosesBetweenPages(t *testing.T) {
	is := is.New(t)
	open := []int{5, 4, 3, 2, 1}
	address := mockGitea(t, &open, func() { open = slices.DeleteFunc(open, func(n int) bool { return n == 5 }) })

	requests, err := sourceFor(t, "gitea", "http://me:"+token+"@"+address).OpenRequests(t.Context())
	is.NoErr(err)
	var numbers []int
	for _, request := range requests {
		numbers = append(numbers, request.Number)
	}
	is.Equal(numbers, []int{1, 2, 3, 4})
}

func TestGiteaTakesGitsOwnLogin(t *testing.T) {
	is := is.New(t)
	address := mockGitea(t, &[]int{1}, func() {})
	helper := func(password string) string { return "!f() { echo username=me; echo password=" + password + "; }; f" }

	source := sourceFor(t, "forgejo", "http://"+address, "credential.helper", helper(token))
	requests, err := source.OpenRequests(t.Context())
	is.NoErr(err)
	is.Equal(len(requests), 1)

	source = sourceFor(t, "forgejo", "http://"+address, "credential.helper", helper(token+"-expired"))
	_, err = source.OpenRequests(t.Context())
	wantFailure(t, err, "*** is no token", "GITEA_TOKEN")
}
