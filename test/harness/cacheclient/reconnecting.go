package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"sync"

	"example.com/memcached-operator/test/harness/traffic"
)

// reconnectingTraffic holds its connections until a line of input closes them, as a restart of an application would.
func reconnectingTraffic(server string) error {
	servers, err := reach(func() (*traffic.Servers, error) { return traffic.List([]string{server}) })
	if err != nil {
		return err
	}
	var open sync.Map
	servers.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err == nil {
			open.Store(conn, nil)
		}
		return conn, err
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			for conn := range open.Range {
				_ = conn.(net.Conn).Close()
			}
		}
	}()
	report, err := traffic.Run(ctx, "reconnecting", servers, traffic.LightPace, func() { fmt.Println("started") }, traffic.Text, traffic.Text)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(report)
}
