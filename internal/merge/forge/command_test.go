package forge

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/ledger"
)

func TestACommandPrintsRequests(t *testing.T) {
	is := is.New(t)
	t.Setenv("PAGES", "\ufeff"+`[{"number": 9, "head": "refs/heads/fix", "base": "main", "draft": true,`+"\r\n"+
		`"author": "ada", "checks": "FAILURE"}]`+"\r\n\r\n"+
		`[{"number": 4, "head": "fix", "base": "main", "fork": true}, {"number": 2, "state": "merged"}]`)
	source := sourceFor(t, `![ "$GIT_SHEPHERD_REMOTE" = origin ] && printf %s "$PAGES"`, "/no/forge")
	fix := Request{Number: 9, State: ledger.PullOpen, Draft: true, Head: "fix", Base: "main", Author: "ada"}

	open, err := source.OpenRequests(t.Context())
	is.NoErr(err)
	is.Equal(open, []Request{{Number: 4, State: ledger.PullOpen, Head: "fix", Base: "main", Fork: true}, fix})
	found, _ := From(open, "fix")
	is.Equal(found, fix)
	_, fromFork := From(open[:1], "fix")
	is.Equal(fromFork, false)

	byNumber, err := source.LookUp(t.Context(), []int{9, 2, 3})
	is.NoErr(err)
	is.Equal(byNumber[9].Checks, ledger.ChecksFailing)
	is.Equal(byNumber[2].State, ledger.PullMerged)
	is.Equal(byNumber[3].State, ledger.PullClosed)
}

func TestADoubtfulCommandFails(t *testing.T) {
	t.Setenv("FORGE_TOKEN", token)
	for line, want := range map[string]string{
		`false | cat`:                       "printed nothing",
		`echo null`:                         "printed null",
		`echo '[]'; exit 3`:                 "exit status 3",
		`echo '{"message": "Bad token"}'`:   "JSON array",
		`echo '[{"number": 1, "head": "a"'`: "JSON array",

		`echo '[{"number": 1, "headRefName": "a", "baseRefName": "b"}]'`:      "without a head or a base",
		`echo '[{"id": 1, "head": "a", "base": "b"}]'`:                        "without a number",
		`echo '[{"number": 1, "head": "a", "base": "b", "state": "active"}]'`: `the state "active"`,
		`echo '[{"number": 1, "head": "ada:fix", "base": "b"}]'`:              `the head "ada:fix"`,
		`printf %s '[{"number": 1, "head": "a", "base": "b\r"}]'`:             `the base "b\r"`,
		`echo "sent $FORGE_TOKEN" >&2; false`:                                 "sent ***",
		`echo "https://me:hunter2@host/" >&2; false`:                          "https://***@host/",
		`echo "Authorization: Bearer abc" >&2; false`:                         "Authorization: Bearer ***",
	} {
		open, err := sourceFor(t, "!"+line, "/no/forge").OpenRequests(t.Context())
		wantFailure(t, err, want)
		is.New(t).Equal(len(open), 0)
	}
}
