package resource

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
	"example.com/memcached-operator/internal/contract/slots"
	"example.com/memcached-operator/internal/kube/fault"
	"example.com/memcached-operator/internal/operator/failover"
)

const (
	recordField    = "record"
	checksumField  = "checksum"
	failoversField = "failovers"
)

// EmptyRecord is the ConfigMap for a cache's record, before it has one. It is created first, to learn its UID.
func EmptyRecord(cache *cachev1alpha1.Memcached) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: Meta(cache, RecordName(cache))}
}

// Record stores a record in the ConfigMap that has the given UID. The checksum ties the two
// together, so that a copy from a backup, which gets another UID, is known for one.
func Record(cache *cachev1alpha1.Memcached, uid types.UID, record slots.Record) *corev1.ConfigMap {
	object, text := EmptyRecord(cache), string(record.Marshal())
	object.Data = map[string]string{recordField: text, checksumField: checksum(uid, text)}
	return object
}

// WithFailovers adds the log of failovers to a Record.
func WithFailovers(object *corev1.ConfigMap, log failover.Log) *corev1.ConfigMap {
	if text := log.Marshal(); text != "" {
		object.Data[failoversField] = text
	}
	return object
}

// FailoversIn reads the log of failovers in a ConfigMap, which may be nil.
func FailoversIn(live *corev1.ConfigMap) failover.Log {
	if live == nil {
		return failover.Log{}
	}
	return failover.ParseLog(live.Data[failoversField])
}

// RecordIn reads the record in a ConfigMap, which may be nil. If there is none to trust, lost says why.
// It stalls on the record of a later operator, which is not this one's to replace.
func RecordIn(live *corev1.ConfigMap) (record slots.Record, lost string, err error) {
	if live == nil || live.Data[recordField] == "" {
		return record, "it is missing", nil
	}
	text := live.Data[recordField]
	record, err = slots.Parse([]byte(text))
	switch {
	case errors.Is(err, slots.ErrNewerFormat):
		return record, "", fault.Stalling(cachev1alpha1.ReasonRecordUnreadable,
			fmt.Errorf("ConfigMap %s cannot be read (%w): upgrade the operator, or delete it, which empties the cache", live.Name, err))
	case err != nil:
		return slots.Record{}, err.Error(), nil //nolint:nilerr // A damaged record is a lost one, and is replaced.
	case live.Data[checksumField] != checksum(live.UID, text):
		return slots.Record{}, "it was edited, or restored from a backup", nil
	}
	return record, "", nil
}

func checksum(uid types.UID, text string) string {
	sum := sha256.Sum256([]byte(string(uid) + "\n" + text))
	return hex.EncodeToString(sum[:16])
}
