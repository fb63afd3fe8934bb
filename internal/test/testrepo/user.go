package testrepo

import (
	"os"
	"syscall"
)

// Nobody is the ID of the user and group that stand in for an ordinary user when the tests run as root.
const Nobody = 65534

// AsOrdinaryUser returns the same repository, where commands have no rights beyond what the files' modes allow.
// Root may write anywhere, so under root they run as Nobody.
func (r *Repo) AsOrdinaryUser() *Repo {
	if os.Geteuid() != 0 {
		return r
	}
	changed := r.With("GIT_CONFIG_GLOBAL=" + anyOwnerConfig())
	changed.user = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: Nobody, Gid: Nobody}}
	return changed
}
