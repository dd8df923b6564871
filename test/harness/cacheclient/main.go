// Command cacheclient is the application that the demo and the end-to-end tests run in a pod.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"example.com/memcached-operator/test/harness/traffic"
)

const usage = `usage: cacheclient COMMAND
  store N SERVER...   put N keys on each server
  read N SERVER...    count the keys that each server still has
  check N SERVER...   store, then read, and fail if a key is missing
  stats SERVER        print its statistics and settings as JSON
  ask SERVER COMMAND  print the first line of the reply
  tunnel SERVER       connect once, and pass standard input and output through
  crowd SERVER        open connections until one is refused, and hold them until standard input ends
  fill SERVER         make the server use as much memory as it can, until standard input ends
  flood SERVER        fill every connection with large requests and unread replies, for ten seconds
  stall SERVER        leave large replies unread on nearly every connection, until standard input ends
  watch-srv NAME      print the SRV targets whenever they change, until standard input ends
  traffic SERVER...   read, write and delete until standard input ends, then print a report as JSON
  traffic-srv NAME N  the same, finding N servers as Loki does
  traffic-mixed SERVER
                      the same, through one address, in the text, meta and binary protocols
  traffic-light SERVER
                      the same, with fewer requests
  traffic-moving SERVER
                      the same, in text, and each line of input moves a share of the requests to a cache's binding
  traffic-reconnecting SERVER
                      the same, and each line of input closes its connections
  stopwatch JSON      time the writes to each member through a router, and print all so far for each line of input
  skewed SERVER       fill a small cache with a skewed load; print its hit rate at a line of input, and again, with no writes, at the next
  neighbour SERVER    send odd requests until standard input ends, then print on how many connections
  witness SERVER NAME write through SERVER, and check what every way to that member and its SRV NAME returns
  multiget N SERVER   store N keys, and print how many one get returns
  slow-gets N SERVER  have N connections ask for 1,000 of those keys and read nothing, until standard input ends
  hot-set fill|check SERVER
                      fill a cache while reading a hot set; or write more, and print the hot set's share that is left
  hit-rates LABEL=SERVER,SERVER...|LABEL=SRV_NAME/N...
                      store keys in each cache, and print their hit rates side by side for ever
  availability LABEL=SERVER,SERVER...
                      the same, with the share of keys that take a write
  scrape URL [TOKEN]  print the HTTP status and the body, trusting any certificate`

const timeout = time.Minute

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "cacheclient:", err)
		os.Exit(1)
	}
}

// ofOneArgument has the commands that take nothing more.
var ofOneArgument = map[string]func(string) error{
	"stats":     printStats,
	"tunnel":    tunnel,
	"crowd":     crowd,
	"fill":      fill,
	"stall":     stall,
	"flood":     flood,
	"watch-srv": watchSRV,
	"stopwatch": stopwatch,
	"skewed":    skewed,
	"neighbour": neighbour,

	"traffic-reconnecting": reconnectingTraffic,
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New(usage)
	}
	if command, ok := ofOneArgument[args[0]]; ok {
		return command(args[1])
	}
	switch args[0] {
	case "store":
		return onEach(store, args[1], args[2:])
	case "read":
		return onEach(func(server string, keys int) error { _, err := read(server, keys); return err }, args[1], args[2:])
	case "check":
		if err := onEach(store, args[1], args[2:]); err != nil {
			return err
		}
		return onEach(readAll, args[1], args[2:])
	case "ask":
		return printReply(args[1], strings.Join(args[2:], " "))
	case "traffic":
		return trafficToList(args[1:])
	case "traffic-srv":
		return trafficToSRV(args[1], args[2:])
	case "traffic-mixed":
		return mixedTraffic(args[1], traffic.UsualPace)
	case "traffic-light":
		return mixedTraffic(args[1], traffic.LightPace)
	case "traffic-moving":
		return movingTraffic(args[1])
	case "witness":
		return runWitness(args[1], args[2:])
	case "multiget":
		return onEach(multiget, args[1], args[2:])
	case "slow-gets":
		return onEach(slowGets, args[1], args[2:])
	case "hot-set":
		return hotSet(args[1], strings.Join(args[2:], " "))
	case "hit-rates":
		return compareHitRates(args[1:])
	case "availability":
		return compareAvailability(args[1:])
	case "scrape":
		return scrape(args[1], args[2:])
	}
	return errors.New(usage)
}

func onEach(do func(server string, keys int) error, count string, servers []string) error {
	keys, err := strconv.Atoi(count)
	if err != nil || len(servers) == 0 {
		return errors.New(usage)
	}
	for _, server := range servers {
		if err := do(server, keys); err != nil {
			return fmt.Errorf("%s: %w", server, err)
		}
	}
	return nil
}

// retrying repeats a first contact, because DNS and kube-proxy learn of a pod after it turns ready.
func retrying[T any](try func() (T, error)) (T, error) {
	deadline := time.Now().Add(2 * timeout)
	for {
		result, err := try()
		if err == nil || time.Now().After(deadline) {
			return result, err
		}
		time.Sleep(200 * time.Millisecond)
	}
}
