package routed

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
	"example.com/memcached-operator/internal/dataplane/uplink"
	"example.com/memcached-operator/internal/relay/keylog"
	"example.com/memcached-operator/internal/relay/memcached"
)

// itemsPerReply keeps a reply small.
const itemsPerReply = 200

// list covers only served slots, so a replica's items and those that a move has left behind are not listed. It finishes all or none.
func (s *sweep) list(ctx context.Context) (result uplink.SweepResult, totals stats.Progress, _ error) {
	some, request := s.request.Slots.Intersect(s.began.Serving), &s.request.ItemsRequest
	now, err := s.serverTime(ctx)
	if err != nil {
		return result, totals, err
	}
	limited, all := admin.Listing{Request: request}, itemSpool{keylog.New(s.spoolDir, sweepSpoolLimit)}
	defer all.Close()
	err = s.scan(ctx, some, func(entry *memcached.Entry) error {
		item, selected := admin.Select(request, entry, now)
		if !selected {
			return nil
		}
		totals.Matched, totals.MatchedBytes = totals.Matched+1, totals.MatchedBytes+item.Bytes
		if request.Limit == 0 {
			return all.add(item)
		}
		limited.Add(item)
		return nil
	})
	if err == nil && s.stillServed(some) != some {
		err = errors.New("they changed hands while it listed them")
	}
	send := func(items []stats.Item) error {
		return s.reporter.send(uplink.SweepReply{Progress: stats.Progress{Items: items}})
	}
	if err == nil {
		err = all.inBatches(send)
	}
	for items := range slices.Chunk(limited.Items(), itemsPerReply) {
		if err == nil {
			err = send(items)
		}
	}
	if err != nil {
		return result, stats.Progress{}, err
	}
	return uplink.SweepResult{Served: some}, totals, nil
}

func (s *sweep) serverTime(ctx context.Context) (int64, error) {
	conn, err := s.backend.Open(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	return conn.Stat("stats", "time")
}

// An itemSpool keeps each item as two of a log's keys: its figures, and then its key.
type itemSpool struct{ *keylog.Log }

func (s itemSpool) add(item stats.Item) error {
	figures := make([]byte, 0, 3*8)
	for _, figure := range [...]int64{item.Bytes, item.IdleSeconds, item.TTLSeconds} {
		figures = binary.BigEndian.AppendUint64(figures, uint64(figure))
	}
	return errors.Join(s.Add(figures), s.Add(item.Key))
}

func (s itemSpool) inBatches(send func([]stats.Item) error) error {
	var items []stats.Item
	isKey := true
	err := s.Range(0, s.Len())(func(data []byte) error {
		isKey = !isKey
		if !isKey {
			figure := func(i int) int64 { return int64(binary.BigEndian.Uint64(data[8*i:])) }
			items = append(items, stats.Item{Bytes: figure(0), IdleSeconds: figure(1), TTLSeconds: figure(2)})
			return nil
		}
		items[len(items)-1].Key = slices.Clone(data)
		if len(items) < itemsPerReply {
			return nil
		}
		full := items
		items = nil
		return send(full)
	})
	if err != nil || len(items) == 0 {
		return err
	}
	return send(items)
}
