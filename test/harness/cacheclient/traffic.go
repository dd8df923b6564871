package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"example.com/memcached-operator/test/harness/traffic"
)

func untilInputEnds() context.Context {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	return ctx
}

var textUsers = []traffic.Protocol{traffic.Text, traffic.Text, traffic.Noreply}

func trafficToList(names []string) error {
	return runTraffic("list", func() (*traffic.Servers, error) { return traffic.List(names) }, traffic.UsualPace, textUsers)
}

// mixedTraffic has keys of its own at each run, since several may share a cache.
func mixedTraffic(server string, pace time.Duration) error {
	return runTraffic(rand.Text(), func() (*traffic.Servers, error) { return traffic.List([]string{server}) }, pace,
		[]traffic.Protocol{traffic.Text, traffic.Meta, traffic.Binary, traffic.Noreply})
}

func trafficToSRV(name string, rest []string) error {
	members, err := strconv.Atoi(strings.Join(rest, " "))
	if err != nil {
		return errors.New(usage)
	}
	return runTraffic("srv", func() (*traffic.Servers, error) { return traffic.Discover(context.Background(), name, members) }, traffic.UsualPace, textUsers)
}

func runTraffic(prefix string, find func() (*traffic.Servers, error), pace time.Duration, users []traffic.Protocol) error {
	servers, err := reach(find)
	if err != nil {
		return err
	}
	report, err := traffic.Run(untilInputEnds(), prefix, servers, pace, func() { fmt.Println("started") }, users...)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(report)
}

func reach(find func() (*traffic.Servers, error)) (*traffic.Servers, error) {
	servers, err := retrying(find)
	if err != nil {
		return nil, err
	}
	return servers, servers.Await()
}

// runWitness takes the first line of its input as the sign that a lost node is about to return.
func runWitness(server string, srvName []string) error {
	if _, err := connect(server); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	returning := make(chan struct{})
	go func() {
		defer stop()
		_, _ = fmt.Scanln()
		close(returning)
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	observation, err := traffic.Witness(ctx, server, strings.Join(srvName, ""), returning, func() { fmt.Println("started") })
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(observation)
}
