package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"example.com/memcached-operator/internal/contract/stats"
	"example.com/memcached-operator/internal/dataplane/admin"
)

// scannedPerReport paces the progress of a dump.
const scannedPerReport = 1000

// Holders are the member's pods from which a client that shards can read. A warm member has one, and a plain one has two during a rollout.
func (m Member) Holders(ctx context.Context) ([]*Pod, error) {
	holders := slices.DeleteFunc(slices.Clone(m.Pods), (*Pod).handsOver)
	warm := Member{Pods: slices.DeleteFunc(slices.Clone(m.Pods), func(p *Pod) bool { return !p.handsOver() })}
	if len(holders) > 0 && len(warm.Pods) == 0 {
		return holders, nil
	}
	serving, err := warm.Serving(ctx)
	return append(holders, serving.Pod), err
}

// An itemConn is an admin.Conn or an admin.BinaryConn.
type itemConn interface {
	Get(key []byte) (*admin.Value, error)
	Delete(keys [][]byte) (int64, error)
}

// connFor speaks text where it can, since a plain cache may have the binary protocol turned off.
func (p *Pod) connFor(ctx context.Context, textKeys bool) (itemConn, error) {
	if textKeys {
		return p.asClient(ctx)
	}
	conn, err := p.dial(ctx)
	if err != nil {
		return nil, err
	}
	memcached := admin.NewBinaryConn(conn)
	if !p.needsLogin() {
		return memcached, nil
	}
	l, err := p.cache.login()
	if err != nil {
		return nil, err
	}
	return memcached, memcached.Login(l.username, l.password)
}

// Get reads an item as a client would. It returns nil for a miss.
func (p *Pod) Get(ctx context.Context, key []byte) (*admin.Value, error) {
	conn, err := p.connFor(ctx, admin.IsTextKey(key))
	if err != nil {
		return nil, err
	}
	return conn.Get(key)
}

// Delete deletes as a client would, and reports how many of the keys had an item.
func (p *Pod) Delete(ctx context.Context, keys [][]byte, report func(stats.Progress)) error {
	for _, text := range []bool{true, false} {
		some := slices.DeleteFunc(slices.Clone(keys), func(key []byte) bool { return admin.IsTextKey(key) != text })
		if len(some) == 0 {
			continue
		}
		conn, err := p.connFor(ctx, text)
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(some, admin.DeleteBatch) {
			deleted, err := conn.Delete(batch)
			report(stats.Progress{Deleted: deleted})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// MemberItems lists or deletes a prefix at a member that clients connect to. report must not wait.
//
// That holds through a warm handover too. The relay refuses a dump while it copies, so the copy begins
// after the dump: it has no key that the dump lacks, and is told of the deletes like any others.
func (p *Pod) MemberItems(ctx context.Context, request stats.ItemsRequest, report func(stats.Progress)) error {
	listing, totals := admin.Listing{Request: &request}, stats.Progress{}
	err := p.Again().dump(ctx, report, func(entry *admin.Entry, now int64) {
		if item, selected := admin.Select(&request, entry, now); selected {
			totals.Matched, totals.MatchedBytes = totals.Matched+1, totals.MatchedBytes+item.Bytes
			listing.Add(item)
		}
	})
	if err != nil {
		return err
	}
	totals.Items = listing.Items()
	if !request.Delete {
		report(totals)
		return nil
	}
	keys := make([][]byte, len(totals.Items))
	for i, item := range totals.Items {
		keys[i] = item.Key
	}
	return p.Delete(ctx, keys, report)
}

// dump ends its connection, since a handover would have to cut one that has carried a dump.
func (p *Pod) dump(ctx context.Context, report func(stats.Progress), visit func(entry *admin.Entry, now int64)) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	conn, err := p.asClient(ctx)
	if err != nil {
		return err
	}
	now, err := conn.Stat("stats", "time")
	if err != nil {
		return err
	}
	var scanned int64
	defer func() { report(stats.Progress{Scanned: scanned % scannedPerReport}) }()
	return conn.Dump(func(entry *admin.Entry) error {
		visit(entry, now)
		scanned++
		if scanned%scannedPerReport == 0 {
			report(stats.Progress{Scanned: scannedPerReport})
		}
		return nil
	})
}

// An UnfinishedError is a router's own word that it has given up, so there is no use in asking another.
type UnfinishedError struct{ Why string }

func (e *UnfinishedError) Error() string { return e.Why }

// RouterItems has a router list or delete a prefix in the whole cache.
func (p *Pod) RouterItems(ctx context.Context, request stats.ItemsRequest, report func(stats.Progress)) error {
	if err := p.checkCertificate(); err != nil {
		return err
	}
	port, as, err := p.privatePort(ctx, stats.ItemsPortPath)
	if err != nil {
		return err
	}
	scheme := "http"
	if p.needsCertificate() {
		scheme = "https"
	}
	body, _ := json.Marshal(request) // Every field can be marshalled.
	response, err := p.do(ctx, http.MethodPost, fmt.Sprint(scheme, "://127.0.0.1:", port, stats.ItemsPath), bytes.NewReader(body), as)
	if err != nil {
		return err
	}
	defer response.Close()
	for lines := json.NewDecoder(response); ; {
		var progress stats.Progress
		if err := lines.Decode(&progress); err != nil {
			return errors.New("the router hung up before it had finished")
		}
		switch {
		case progress.Done:
			return nil
		case progress.Error != "":
			return &UnfinishedError{progress.Error}
		}
		report(progress)
	}
}
