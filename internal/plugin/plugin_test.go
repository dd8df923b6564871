package plugin

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/report"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/plugin/cluster"
)

func text(t *testing.T, a answer) string {
	t.Helper()
	out, err := render(a, false)
	require.NoError(t, err)
	return out
}

func checkKeyStaysText(t *testing.T, key []byte) {
	found := rankKeys("c", []podSample{{member: string(key), Sample: keySample(1, tally(string(key), stats.Requests{Hits: 1}))}}, 1)
	asJSON, err := render(found, true)
	require.NoError(t, err)
	for _, out := range []string{text(t, found), asJSON} {
		require.True(t, utf8.ValidString(out))
		require.False(t, strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }), "%q", out)
	}
	require.Equal(t, 3, strings.Count(text(t, found), "\n"))

	var decoded HotKeys
	require.NoError(t, json.Unmarshal([]byte(asJSON), &decoded))
	require.Equal(t, string(key), string(decoded.Busiest[0].KeyBase64))
	shown := decoded.Busiest[0].Key
	require.True(t, strings.HasSuffix(text(t, found), shown+"\n"))
	if strings.HasPrefix(shown, `"`) {
		shown, err = strconv.Unquote(shown)
		require.NoError(t, err)
	}
	require.Equal(t, string(key), shown)
}

func checkItemStaysText(t *testing.T, data []byte) {
	list := keyList{items: map[keyPlace]listedItem{}}
	list.add("c-0", stats.Progress{Items: []stats.Item{{Key: data}}})
	got := Got{Key: keyText(data), KeyBase64: data, Items: []Item{itemOf(&admin.Value{Data: data}, "", "")}}
	for _, a := range []answer{got, list.result(stats.ItemsRequest{})} {
		asJSON, err := render(a, true)
		require.NoError(t, err)
		require.Equal(t, 2, strings.Count(text(t, a), "\n"))
		for _, out := range []string{text(t, a), asJSON} {
			require.True(t, utf8.ValidString(out))
			require.False(t, strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }), "%q", out)
		}
	}
	shown := got.Items[0].Value
	require.True(t, strings.HasSuffix(text(t, got), shown+"\n"))
	if strings.HasPrefix(shown, `"`) {
		shown, _ = strconv.Unquote(shown)
	}
	require.Equal(t, string(data), shown)
}

func TestAnyKeyIsPrintedAsTextAndCanBeReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "日", " ", `"`, `\`, "%s", "\t", "\n", "\r", "\x1b[2J", "\x7f", "\x9b", "\xff", "\u009b", "\u202e", "\ufffd", "\U000e0041"}
	for range 1000 {
		var key []byte
		for range 1 + random.IntN(6) {
			key = append(key, pieces[random.IntN(len(pieces))]...)
		}
		checkKeyStaysText(t, key)
		checkItemStaysText(t, key)
	}
	assert.Equal(t, "user:42/日本", keyText([]byte("user:42/日本")))
}

func FuzzKeyStaysText(f *testing.F) {
	f.Add([]byte("a\x1b]0;title\a\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		checkKeyStaysText(t, data)
		checkItemStaysText(t, data)
	})
}

func TestActivityGivesTheProgressOfAHandoverOrAMove(t *testing.T) {
	cache := &cachev1alpha1.Memcached{ObjectMeta: metav1.ObjectMeta{Name: "c"}}
	for want, serving := range map[string]cluster.Serving{
		"":                                      {},
		"handing over: 250 of 1000 items (25%)": {Successor: &report.Status{Items: 250, Listed: 1000}},
		"handing over: the new pod is starting": {Successor: &report.Status{}},
		"took over 7 items":                     {Report: report.Status{Outcome: report.Warm, Items: 7}},
		"serves 1024 slots":                     {Report: report.Status{Slots: &report.Slots{SlotStatus: slots.SlotStatus{Serving: slots.All()}}}},
		"taking slots from c-2: 5 of 10 items (50%)": {Report: report.Status{Slots: &report.Slots{Receiving: &report.Receiving{From: 2, Items: 5, Listed: 10}}}},
	} {
		assert.Equal(t, want, activity(cache, serving))
	}
}

func TestClientsAreSummedByWorkload(t *testing.T) {
	web := func(pod string) cluster.Origin {
		return cluster.Origin{Namespace: "shop", Pod: pod, Workload: "Deployment/web"}
	}
	assert.Equal(t, `NAMESPACE   WORKLOAD         POD         ADDRESS    CONNS
shop        Deployment/web   web-a       10.0.0.1   8
shop        Deployment/web   web-b       10.0.0.2   4
-           -                (node n1)   10.1.0.1   1

NAMESPACE   WORKLOAD         PODS   CONNS
shop        Deployment/web   2      12
`, text(t, Clients{Clients: []Client{
		{netip.MustParseAddr("10.0.0.1"), 8, web("web-a")},
		{netip.MustParseAddr("10.0.0.2"), 4, web("web-b")},
		{netip.MustParseAddr("10.1.0.1"), 1, cluster.Origin{Node: "n1"}},
	}}))
}

func TestOneCauseIsToldOnce(t *testing.T) {
	same := errors.New("no right")
	failures, err := failuresOf("flush", []error{same, nil, errors.New("no pod"), same}, strconv.Itoa)
	assert.Len(t, failures, 3)
	assert.EqualError(t, err, "could not flush 0, 3: no right\ncould not flush 2: no pod")
}

func TestBadArgumentsAreNamedBeforeAnyRequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a request for %s", r.URL) }))
	defer server.Close()
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent"))
	for args, want := range map[string]string{
		"flush":                             "flush needs the name of one cache",
		"status -o yaml":                    `--output must be json or left out, not "yaml"`,
		"status c -A":                       "--all-namespaces lists every cache",
		"status --sample 10ms":              "--sample must be from 1s to 60s, not 10ms",
		"hotkeys c --sample 2m":             "--sample must be from 1s to 60s, not 2m0s",
		"hotkeys c --top 101":               "--top must be from 1 to 100, not 101",
		"top c --top 0":                     "--top must be from 1 to 100, not 0",
		"slow c --limit 129":                "--limit must be from 1 to 128, not 129",
		"get c":                             "get needs the name of one cache, and one key",
		"get c ? --base64":                  "the key is not base64",
		"get c k --raw -o json":             "--raw and --output cannot be used together",
		"get c " + strings.Repeat("k", 251): "the key must have from 1 to 250 bytes, not 251",
		"delete c":                          "either one key or --prefix",
		"delete c k --prefix p":             "either one key or --prefix",
		"delete c --prefix= --yes":          "--prefix is empty, which would match every key",
		"delete c --prefix p --timeout 0":   "--timeout must be above 0",
		"keys c --limit -1":                 "--limit must be from 1 to 1000, or 0 for all, not -1",
		"keys c --idle -1s":                 "--idle must be 0 or more",
		"restart c --timeout -1s":           "--timeout must be 0 or more",
		"flush c --cache-key k":             "the key needs its certificate",
		"flush c --cache-cert usage.go":     "--cache-cert and --cache-key: tls: failed to find any PEM data",
	} {
		streams, _, out, errOut := genericiooptions.NewTestIOStreams()
		assert.Equal(t, 1, Run(t.Context(), append(strings.Fields("kubectl-memcached "+args), "--server", server.URL), streams), args)
		assert.Contains(t, errOut.String(), want, args)
		assert.Empty(t, out.String(), args)
	}
}
