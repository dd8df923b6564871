package controller

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

func TestInformersShareEqualLabelsAndMixUpNone(t *testing.T) {
	s := newSlimmer()
	s.maps.room, s.words.room = 4, 4
	stored := func(value string) map[string]string {
		service := &corev1.Service{}
		service.Labels = map[string]string{"key": value}
		_, err := s.slim(service)
		require.NoError(t, err)
		return service.Labels
	}

	for i := range 20 {
		first, second := stored(fmt.Sprint(i)), stored(fmt.Sprint(i))

		assert.Equal(t, map[string]string{"key": fmt.Sprint(i)}, second)
		assert.Equal(t, reflect.ValueOf(first).Pointer(), reflect.ValueOf(second).Pointer())
	}
	assert.LessOrEqual(t, len(s.maps.known), 4)
}
