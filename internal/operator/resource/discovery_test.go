package resource

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRoutersTellOfTheHostThatTheBindingHas(t *testing.T) {
	cache := cacheOf(t, "router: {enabled: true}")
	args := strings.Join(RouterTemplate(cache, Defaults{}).Spec.Containers[0].Args, " ") + " "

	assert.Contains(t, strings.ReplaceAll(args, "$(POD_NAMESPACE)", cache.Namespace), "--service-host="+RouterHost(cache)+" ")
}
