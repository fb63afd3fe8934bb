package safety

import (
	"os"
	"syscall"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestUnwritableFolder(t *testing.T) {
	for name, command := range crashables {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, testrepo.TempDir(t))
			command.prepare(s)
			s.save()
			anyOwner := s.At(testrepo.TempDir(t))
			anyOwner.Write("config", "[safe]\n\tdirectory = *\n")
			failures := 0
			for _, folders := range []string{
				"../repo.worktrees", "../repo.worktrees/*", ".git", ".git/worktrees", ".git/refs/heads .git/refs/heads/*", ".git/shepherd .git/shepherd/*", ".git/objects .git/objects/*", "../origin/refs",
			} {
				s.reset()
				cmd := s.With("GIT_CONFIG_GLOBAL="+anyOwner.Path("config")).Command(testrepo.Binary(t), command.args...)
				owner := "$(id -u)"
				if os.Geteuid() == 0 { // root may write anywhere
					owner, cmd.SysProcAttr = "65534", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
				}
				s.Sh(`chown -R ` + owner + ` ..; for f in ` + folders + `; do [ ! -d "$f" ] || chmod u-w "$f"; done`)
				if testrepo.Run(t, cmd).Code != 0 {
					failures++
				}
				s.Sh(`find .. -type d -exec chmod u+w {} +; chown -R "$(id -u)" ..`)
				s.checkNothingIsLost(folders)
				command.finish(s, folders, true)
			}
			if failures == 0 {
				t.Error("no folder stopped the command")
			}
		})
	}
}
