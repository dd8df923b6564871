package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/memcached-operator/internal/contract/naming"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/pause"
	"example.com/memcached-operator/internal/plugin/cluster"
)

const rotationPoll = 2 * time.Second

// Rotated is a step of a password's rotation.
type Rotated struct {
	Message string `json:"message"`
	// Outdated are the clients that still use the old password.
	Outdated []OutdatedClient `json:"outdated,omitempty"`
}

func (r Rotated) writeText(p *page) {
	p.line(r.Message)
	writeOutdated(p, r.Outdated)
}

type rotateOptions struct {
	finish, force bool
	timeout       time.Duration
}

func (s *session) rotateCommand() *cobra.Command {
	var options rotateOptions
	command := &cobra.Command{
		Use: "rotate-password NAME", Short: "Give the cache a new password, with no client refused", Args: oneName,
		Long: "Make a new password, wait until every pod accepts it and the binding has it, and list who still uses the old one.\n" +
			"The old one works until --finish, and until then this command makes no further password.\n" +
			"The operator does the work, so the rotation goes on if this command is interrupted.",
		RunE: func(command *cobra.Command, args []string) error {
			return s.rotate(command.Context(), args[0], options)
		},
	}
	command.Flags().BoolVar(&options.finish, "finish", false, "End the old password, unless a client still uses it")
	command.Flags().BoolVar(&options.force, "force", false, "With --finish, end it whoever uses it")
	command.Flags().DurationVar(&options.timeout, "timeout", 10*time.Minute, "How long to wait for the pods")
	return command
}

func (o rotateOptions) check(cache *cluster.Cache) error {
	switch {
	case o.force && !o.finish:
		return errors.New("--force needs --finish")
	case o.timeout <= 0:
		return fmt.Errorf("--timeout must be more than 0, not %s", o.timeout)
	case cache.Spec.Auth == nil:
		return fmt.Errorf("cache %s has no password: set spec.auth to {}", cache.Name)
	case !cache.Spec.MakesLogin():
		return fmt.Errorf("the password of cache %s is your own: in Secret %s, set the new one, and the old one as previous-password", cache.Name, cache.AuthSecretName())
	case cache.Spec.Paused:
		return fmt.Errorf("cache %s is paused, so its binding would not change: remove spec.paused first", cache.Name)
	}
	return nil
}

func (s *session) rotate(ctx context.Context, name string, options rotateOptions) error {
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err
	}
	if err := options.check(cache); err != nil {
		return err
	}
	rotation, err := cache.Rotation(ctx)
	if err != nil {
		return err
	}
	if options.finish {
		return s.finishRotation(ctx, cache, rotation, options.force)
	}
	message := "an earlier rotation has not been finished, so no further password was made"
	if !rotation.Begun {
		if err := rotation.Begin(ctx); err != nil {
			return err
		}
		message = "made a new password; the kubelets take a minute or two to give it to the pods"
	}
	if err := s.print(Rotated{Message: message}); err != nil {
		return err
	}
	if err := s.awaitPublished(ctx, cache, options.timeout); err != nil {
		return err
	}
	clients, err := s.oldPasswordClients(ctx, name)
	message = "the binding has the new password. When your clients have read it, end the old one with --finish"
	return errors.Join(s.print(Rotated{message, clients}), err)
}

func (s *session) awaitPublished(ctx context.Context, cache *cluster.Cache, timeout time.Duration) error {
	for deadline := time.Now().Add(timeout); ; {
		rotation, err := cache.Rotation(ctx)
		switch {
		case err != nil || rotation.Published:
			return err
		case time.Now().After(deadline):
			return fmt.Errorf("the binding still has the old password after %s, and the rotation goes on: %s", timeout, s.holdUp(ctx, cache.Name, rotation))
		case !pause.For(ctx, rotationPoll):
			return ctx.Err()
		}
	}
}

// holdUp says what a rotation waits for.
func (s *session) holdUp(ctx context.Context, name string, rotation cluster.Rotation) string {
	cache, err := s.cache(ctx, name)
	if err != nil {
		return err.Error()
	}
	pods := cache.ClientFacing()
	errs := askEach(ctx, len(pods), answerTimeout, func(ctx context.Context, i int) error {
		loaded, err := rotation.LoadedBy(ctx, pods[i])
		if err == nil && !loaded {
			return errors.New("its kubelet has not updated the Secret")
		}
		return err
	})
	if _, err := failuresOf("find the new password in pod", errs, func(i int) string { return pods[i].Name }); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("every running pod has it, so see that none is stuck starting, and that the operator runs and reaches port %d", naming.RelayStatusPort)
}

func (s *session) finishRotation(ctx context.Context, cache *cluster.Cache, rotation cluster.Rotation, force bool) error {
	if !rotation.Begun {
		return s.print(Rotated{Message: "the cache has no old password"})
	}
	if !force {
		if !rotation.Published {
			return errors.New("the binding still has the old password, so it stays: run this command without --finish to wait for the new one")
		}
		clients, err := s.oldPasswordClients(ctx, cache.Name)
		if err != nil {
			return fmt.Errorf("%w\nthe old password stays, since it may be in use: pass --force to end it regardless", err)
		}
		if len(clients) > 0 {
			return errors.Join(s.print(Rotated{"these clients would be refused", clients}), errors.New("the old password stays: restart those clients, or pass --force"))
		}
	}
	if err := rotation.Finish(ctx); err != nil {
		return err
	}
	return s.print(Rotated{Message: "removed the old password; the pods refuse it in a minute or two, and open connections stay logged in"})
}

// oldPasswordClients reads the cache again, since its pods may have changed during a wait.
func (s *session) oldPasswordClients(ctx context.Context, name string) ([]OutdatedClient, error) {
	cache, err := s.cache(ctx, name)
	if err != nil {
		return nil, err
	}
	pods := cache.ClientFacing()
	byPod := make([][]stats.Outdated, len(pods))
	errs := askEach(ctx, len(pods), answerTimeout, func(ctx context.Context, i int) (err error) {
		byPod[i], err = pods[i].Outdated(ctx)
		return err
	})
	_, err = failuresOf("ask pod", errs, func(i int) string { return pods[i].Name })
	seen := slices.DeleteFunc(slices.Concat(byPod...), func(o stats.Outdated) bool { return o.Reason != stats.OldPassword })
	return outdatedClients(seen, s.origins(ctx, cache, addressesOf(seen))), err
}
