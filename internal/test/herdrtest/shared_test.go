package herdrtest_test

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/standin"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// Every test's answers are validated when it ends. This shows that the check can fail.
func TestSchema(t *testing.T) {
	is := is.New(t)
	testrepo.Shared(t, herdrtest.SchemaFile)
	list := []string{"pane", "list"}
	is.NoErr(
		herdrtest.Validate(standin.Call{Args: list, Stdout: `{"id":"x","result":{"type":"pane_list","panes":[]}}`}),
	)
	is.True(
		herdrtest.Validate(
			standin.Call{Args: list, Stdout: `{"id":"x","result":{"type":"pane_list","panes":[{"pane_id":"w1:p1"}]}}`},
		) != nil,
	)
	is.True(herdrtest.Validate(standin.Call{Args: list, Code: 1, Stderr: `{"error":{"code":"x"}}`}) != nil)
}
