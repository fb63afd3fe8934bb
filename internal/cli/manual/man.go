package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/urfave/cli/v2"
)

// Install writes the man pages into dir's man1 folder, and returns how many there are.
func Install(app *cli.App, dir string) (int, error) {
	pages := map[string]string{"git-shepherd": frontPage(app)}
	for _, group := range groups(app) {
		for _, command := range group {
			pages["git-shepherd-"+command.Name] = commandPage(command)
		}
	}
	for name, page := range pages {
		heading := fmt.Sprintf("%% %s 1 \"\" git-shepherd \"Git Shepherd Manual\"\n\n", strings.ToUpper(name))
		// Troff reads Latin-1 unless it is told otherwise.
		roff := strings.ReplaceAll(string(md2man.Render([]byte(heading+page))), "…", `\&...`)
		if err := writePage(filepath.Join(dir, "man1", name+".1"), roff); err != nil {
			return 0, fmt.Errorf("cannot write the man pages (%w); "+
				"name a folder that you can write to, such as ~/.local/share/man", err)
		}
	}
	return len(pages), nil
}

func writePage(path, roff string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(roff), 0o644)
}

// UsualDir returns where man looks for the pages of the git-shepherd on PATH: for X/bin, in X/share/man.
func UsualDir() (string, error) {
	if program, err := exec.LookPath("git-shepherd"); err == nil && filepath.Base(filepath.Dir(program)) == "bin" {
		return filepath.Join(program, "..", "..", "share", "man"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "man"), err
}

func frontPage(app *cli.App) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# NAME\n\ngit-shepherd - %s\n\n", app.Usage)
	page.WriteString("# SYNOPSIS\n\n`git shepherd [COMMAND] [ARGUMENTS] [FLAGS]`\n\n")
	fmt.Fprintf(&page, "# DESCRIPTION\n\n%s\n\n", overview)
	page.WriteString("Each command has a page of its own, such as **git-shepherd-reap**(1). ")
	page.WriteString("Begin with `git shepherd clean` in an old clone, or `git shepherd start` for a new task.\n")
	for _, group := range groups(app) {
		fmt.Fprintf(&page, "\n# %s\n", strings.ToUpper(group[0].Category))
		for _, command := range group {
			fmt.Fprintf(&page, "\n**%s**\n: %s\n", command.Name, prose(command.Usage))
		}
	}
	return page.String()
}

func commandPage(top *cli.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# NAME\n\ngit-shepherd-%s - %s\n", top.Name, prose(top.Usage))
	walk(top, "", func(name string, command *cli.Command) {
		title := strings.ToUpper(name)
		if command == top {
			title = "DESCRIPTION"
		}
		fmt.Fprintf(&page, "\n# %s\n\n%s", title, describe(name, command))
		if command == top && len(flagsOf(command)) > 0 {
			page.WriteString("\n# OPTIONS\n")
		}
		for _, flag := range flagsOf(command) {
			fmt.Fprintf(&page, "\n`%s`\n: %s\n", flag.form, prose(flag.usage))
		}
	})
	return page.String() + "\n# SEE ALSO\n\n**git-shepherd**(1)\n"
}
