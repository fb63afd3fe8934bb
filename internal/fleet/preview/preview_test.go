package preview_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/fleet/preview"
)

func TestFindCommand(t *testing.T) {
	const dev = "\uFEFF{\"scripts\":\r\n{\"dev\": \"vite\"}}"
	for name, c := range map[string]struct {
		files map[string]string
		want  preview.Command
		err   string
	}{
		"the root wins": {
			files: map[string]string{"package.json": dev, "ui/package.json": dev},
			want:  preview.Command{Line: "npm run dev"},
		},
		"bun before npm": {
			files: map[string]string{"package.json": dev, "bun.lock": "", "package-lock.json": ""},
			want:  preview.Command{Line: "bun run dev"},
		},
		"a usual folder": {
			files: map[string]string{"web/package.json": dev, "web/yarn.lock": ""},
			want:  preview.Command{Line: "yarn run dev", Dir: "web"},
		},
		"a workspace": {
			files: map[string]string{
				"package.json":           `{"workspaces":{"packages":["./apps/*"]}}`,
				"apps/site/package.json": dev,
				"pnpm-lock.yaml":         "",
			},
			want: preview.Command{Line: "pnpm run dev", Dir: "apps/site"},
		},
		"listed twice": {
			files: map[string]string{"package.json": `{"workspaces":["ui"]}`, "ui/package.json": dev},
			want:  preview.Command{Line: "npm run dev", Dir: "ui"},
		},
		"several": {files: map[string]string{"ui/package.json": dev, "app/package.json": dev}, err: "(ui, app)"},
		"none":    {files: map[string]string{"package.json": "{}"}, err: "no package.json has"},
		"broken":  {files: map[string]string{"package.json": "{"}, err: "can't be read"},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			dir := t.TempDir()
			files := fstest.MapFS{}
			for path, content := range c.files {
				files[path] = &fstest.MapFile{Data: []byte(content)}
			}
			is.NoErr(os.CopyFS(dir, files))
			got, err := preview.FindCommand(dir)
			is.Equal(got, c.want)
			is.Equal(err == nil, c.err == "")
			is.True(strings.Contains(fmt.Sprint(err), c.err))
		})
	}
}

func TestPickPort(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	portOf := func(l net.Listener) int { return l.Addr().(*net.TCPAddr).Port }
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	is.NoErr(err)
	defer silent.Close()
	web := portOf(server.Listener)
	database := portOf(silent)
	hint := func(port int) {
		is.NoErr(os.WriteFile(filepath.Join(dir, preview.HintFile), []byte(strconv.Itoa(port)+"\r\n"), 0o644))
	}

	// Well-known ports and debuggers are never probed.
	is.Equal(preview.PickPort(t.Context(), dir, []int{9229, database}), 0)
	is.Equal(preview.PickPort(t.Context(), dir, []int{9229, web}), web)
	is.Equal(preview.PickPort(t.Context(), dir, []int{web, 3000, 5173}), 5173)
	hint(web)
	is.Equal(preview.PickPort(t.Context(), dir, []int{web, 5173}), web)
	is.Equal(preview.PickPort(t.Context(), dir, []int{5173}), 5173) // a hint can't name another's port
}
