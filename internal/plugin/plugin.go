// Package plugin is `kubectl memcached`. Each command gathers a typed answer, which it prints as text or as JSON.
package plugin

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/plugin/cluster"
	"example.com/memcached-operator/internal/version"
)

// completer is the name under which kubectl looks for this plugin's completions.
const completer = "kubectl_complete-memcached"

// A session has what all commands share.
type session struct {
	genericiooptions.IOStreams

	kubectl           *genericclioptions.ConfigFlags
	format            string
	certFile, keyFile string

	// connect sets these.
	cluster   *cluster.Cluster
	namespace string
}

// Run runs a command line, whose first word is the program, and returns its exit code.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	// The libraries log what they also return, and would write it between the rows of a table.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	root := (&session{IOStreams: streams, kubectl: genericclioptions.NewConfigFlags(true)}).command()
	root.SetArgs(args[1:])
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == completer {
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, args[1:]...))
	}
	switch err := root.ExecuteContext(ctx); {
	case ctx.Err() != nil:
		return 130
	case err != nil:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(streams.ErrOut, "error:", printable(line))
		}
		return 1
	}
	return 0
}

func (s *session) command() *cobra.Command {
	root := &cobra.Command{
		Use: "kubectl-memcached", Short: "See how Memcached caches are doing, who uses them and which keys are hot", Version: version.Version,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl memcached"},
		SilenceErrors: true, SilenceUsage: true,
		// kubectl's own script completes its plugins.
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetIn(s.In)
	root.SetOut(s.Out)
	root.SetErr(s.ErrOut)
	// Until cobra knows this flag, it takes the word after it for its value.
	root.InitDefaultHelpFlag()
	flags := root.PersistentFlags()
	s.kubectl.AddFlags(flags)
	flags.StringVarP(&s.format, "output", "o", "", "Output format: json, or text by default")
	flags.StringVar(&s.certFile, "cache-cert", "", "Client certificate, in PEM, for a cache with spec.tls.clientCASecretName")
	flags.StringVar(&s.keyFile, "cache-key", "", "Its private key, if that is in another file")
	cobra.CheckErr(errors.Join(
		root.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveNoFileComp)),
		root.RegisterFlagCompletionFunc("context", s.completeContext),
		root.RegisterFlagCompletionFunc("namespace", s.completeNamespace),
	))
	for _, command := range []*cobra.Command{
		s.statusCommand(), s.clientsCommand(), s.topCommand(), s.slowCommand(), s.hotkeysCommand(),
		s.keysCommand(), s.getCommand(), s.deleteCommand(), s.flushCommand(), s.restartCommand(), s.rotateCommand(),
	} {
		command.ValidArgsFunction = s.completeName
		command.PreRunE = func(*cobra.Command, []string) error { return s.connect() }
		root.AddCommand(command)
	}
	return root
}

func (s *session) connect() error {
	if s.format != "" && s.format != "json" {
		return fmt.Errorf("--output must be json or left out, not %q", s.format)
	}
	certificates, err := s.certificates()
	if err != nil {
		return fmt.Errorf("--cache-cert and --cache-key: %w", err)
	}
	config, err := s.kubectl.ToRESTConfig()
	if err != nil {
		return err
	}
	s.namespace, _, err = s.kubectl.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return err
	}
	s.cluster, err = cluster.New(config, certificates...)
	return err
}

func (s *session) certificates() ([]tls.Certificate, error) {
	if s.certFile == "" && s.keyFile == "" {
		return nil, nil
	}
	if s.certFile == "" {
		return nil, errors.New("the key needs its certificate")
	}
	certificate, err := os.ReadFile(s.certFile)
	key := certificate
	if err == nil && s.keyFile != "" {
		key, err = os.ReadFile(s.keyFile)
	}
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(credentials.Text(certificate), credentials.Text(key))
	return []tls.Certificate{pair}, err
}

// cache takes a name as kubectl prints it too.
func (s *session) cache(ctx context.Context, name string) (*cluster.Cache, error) {
	resource, bare, qualified := strings.Cut(name, "/")
	if kind, _, _ := strings.Cut(strings.ToLower(resource), "."); qualified && slices.Contains([]string{"mc", "memcached", "memcacheds"}, kind) {
		name = bare
	}
	return s.cluster.Cache(ctx, s.namespace, name)
}

func oneName(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s needs the name of one cache: `kubectl memcached status` lists them", command.Name())
	}
	return nil
}

func checkSample(duration time.Duration) error {
	if duration < time.Second || duration > stats.LongestSample {
		return fmt.Errorf("--sample must be from 1s to %.0fs, not %s", stats.LongestSample.Seconds(), duration)
	}
	return nil
}
