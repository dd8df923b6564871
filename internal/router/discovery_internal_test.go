package router

import (
	"context"
	"errors"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDiscoveryFollowsTheServiceAndOutlastsDNS(t *testing.T) {
	var listed []netip.Addr
	s := service{host: "cache.shop.svc", port: 11211, lookUp: func(context.Context, string, string) ([]netip.Addr, error) {
		if listed == nil {
			return nil, errors.New("no answer")
		}
		return listed, nil
	}}
	discover := func(addresses ...string) string {
		listed = nil
		for _, address := range addresses {
			listed = append(listed, netip.MustParseAddr(address))
		}
		node, err := s.node(t.Context())
		require.NoError(t, err)
		return node.Address.String()
	}

	_, err := s.node(t.Context())
	assert.ErrorIs(t, err, errNoServiceAddress)
	assert.Equal(t, "[fd00::1]:11211", discover("fd00::1"))
	assert.Equal(t, "10.96.0.7:11211", discover("fd00::1", "::ffff:10.96.0.7"))
	assert.Equal(t, "10.96.0.7:11211", discover())
}
