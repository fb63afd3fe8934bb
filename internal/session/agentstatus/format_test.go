package agentstatus

import (
	"os"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"
)

func TestAStatusKeepsTheFieldsOfALaterRelease(t *testing.T) {
	is := is.New(t)
	store := Store{dir: t.TempDir()}
	stored := `{"version":1,"conversation":"talk","status":"done","model":"large"}`
	is.NoErr(os.WriteFile(store.path("talk"), []byte(stored), 0o600))

	is.NoErr(store.MarkSeen("talk"))

	rewritten, err := os.ReadFile(store.path("talk"))
	is.NoErr(err)
	is.Equal(gjson.GetBytes(rewritten, "status").Str, string(Idle))
	is.Equal(gjson.GetBytes(rewritten, "model").Str, "large")
}
