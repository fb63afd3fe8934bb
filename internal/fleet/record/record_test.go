package record_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
)

// A release that knows only herdr reads the key "pane", and would call herdr on any socket there.
func TestOnlyAPaneOfHerdrIsStoredWhereEarlierReleasesLook(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	for _, program := range []pane.Program{pane.Herdr, pane.Tmux, pane.Herdr} {
		address := pane.Address{Program: program, Socket: "/socket"}
		written := record.Record{Pane: &record.Pane{Server: address, TerminalID: "terminal"}}
		is.NoErr(written.Write(dir))

		data, err := os.ReadFile(filepath.Join(dir, "agent.json"))
		is.NoErr(err)
		is.Equal(gjson.GetBytes(data, "pane").Exists(), program == pane.Herdr)
		read, err := record.Read(dir)
		is.NoErr(err)
		is.Equal(read.Pane, written.Pane)
	}
}
