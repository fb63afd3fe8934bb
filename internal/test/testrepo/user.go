package testrepo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// nobody is the ID of the user and group that stand in for an ordinary user when the tests run as root.
const nobody = 65534

// AsOrdinaryUser returns the same repository, where commands have no rights beyond what the files' modes allow.
// Root may write anywhere, so under root they run as nobody, who also owns what Write makes.
func (r *Repo) AsOrdinaryUser() *Repo {
	r.T.Helper()
	if os.Geteuid() != 0 {
		return r
	}
	home := TempDir(r.T)
	changed := r.With("GIT_CONFIG_GLOBAL="+anyOwnerConfig(), "HOME="+home)
	changed.user = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	changed.Own(home)
	return changed
}

// Own gives folders, and all that is in them, to the user who runs the repository's commands.
func (r *Repo) Own(dirs ...string) {
	r.T.Helper()
	owner := fmt.Sprintf("%d:%d", os.Geteuid(), os.Getegid())
	if r.user != nil {
		owner = fmt.Sprintf("%d:%[1]d", nobody)
	}
	self := &Repo{T: r.T, Dir: "/"}
	self.must(self.Command("chown", append([]string{"-R", owner}, dirs...)...))
}

// ownWritten does the same for one file, and for the folders between it and Dir.
func (r *Repo) ownWritten(path string) error {
	for ; r.user != nil && strings.HasPrefix(path, r.Dir); path = filepath.Dir(path) {
		if err := os.Lchown(path, nobody, nobody); err != nil {
			return err
		}
	}
	return nil
}
