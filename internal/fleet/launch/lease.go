package launch

import (
	"context"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// holdByAgent records the program in the pane's foreground as the agent, and makes it the lease's holder.
func holdByAgent(ctx context.Context, s *fleet.Session, p pane.Pane) error {
	foreground, err := s.Server().Foreground(ctx, p)
	if err != nil {
		return err
	}
	s.Agent.Pane.SetShell(foreground.ShellPID)
	s.Agent.Pane.SetAgent(foreground.GroupPID)
	if err := s.Save(); err != nil {
		return err
	}
	// The server may see other pids than we do. Then the agent's folder keeps the session live.
	holder, _ := session.HolderOf(foreground.GroupPID)
	if err := takeLease(ctx, s, holder); err != nil {
		return err
	}
	if !s.Flags().Stopped {
		return nil
	}
	return s.ChangeFlags(ctx, "restarted", "", func(flags *ledger.Flags) { flags.Stopped = false })
}

// takeLease renews the lease for a holder, which may be nil, and takes it again if it was released.
func takeLease(ctx context.Context, s *fleet.Session, holder *ledger.Holder) error {
	store := s.Fleet.Ledger
	return s.Fleet.Sweeper.Exclusively(ctx, func() error {
		held, err := store.Update(ctx, s.ID(), "hold", func(lease *ledger.Lease) bool {
			lease.Holder = holder
			lease.Renewed = store.Now().UTC().Truncate(time.Second)
			return true
		})
		if err == nil && held.Released != nil {
			held, err = store.Retake(ctx, s.ID(), holder)
		}
		if err != nil {
			return err
		}
		*s.Session = held
		return nil
	})
}
