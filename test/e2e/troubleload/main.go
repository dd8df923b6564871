//go:build e2e

// Command troubleload is an application that does one thing, right or wrong, until its standard input ends.
//
//	troubleload HABIT SERVER...
package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
)

const keys = 100

func key(n int) string { return "user:" + strconv.Itoa(n%keys) }

func main() {
	habit, servers := os.Args[1], os.Args[2:]
	client := memcache.New(servers...)
	client.Timeout = 10 * time.Second
	var step func(n int)
	switch habit {
	case "read":
		// It stores its keys once, so those that the cache loses stay lost.
		for n := 0; n < keys; {
			if err := client.Set(&memcache.Item{Key: key(n), Value: []byte("x")}); err != nil {
				time.Sleep(time.Second)
				client, n = memcache.New(servers...), 0
				continue
			}
			n++
		}
		step = func(n int) {
			var some []string
			for i := range 7 {
				some = append(some, key(7*n+i))
			}
			_, _ = client.GetMulti(some)
		}
	case "miss":
		step = func(n int) { _, _ = client.GetMulti([]string{"v2:" + key(n), "v2:" + key(n+1), "v2:" + key(n+2)}) }
	case "oversize":
		step = func(n int) {
			if n%10 == 0 {
				_ = client.Set(&memcache.Item{Key: "report", Value: make([]byte, 1<<20+1)})
			}
		}
	case "flood":
		step = func(int) { flood(servers[0]) }
	case "wrong-password":
		step = func(int) { logIn(servers[0]) }
	default:
		log.Fatalf("no such habit: %s", habit)
	}
	fmt.Println("started")
	go func() {
		for n := 0; ; n++ {
			step(n)
			time.Sleep(50 * time.Millisecond)
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// flood sends requests as fast as the server takes them.
func flood(server string) {
	conn, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	defer conn.Close()
	go func() { _, _ = io.Copy(io.Discard, conn) }()
	for requests := strings.Repeat("get "+key(0)+"\r\n", 1000); err == nil; {
		_, err = io.WriteString(conn, requests)
	}
}

// logIn verifies the server as an application does, with the CA in /tmp/ca.crt.
func logIn(server string) {
	authority, _ := os.ReadFile("/tmp/ca.crt")
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(authority)
	time.Sleep(150 * time.Millisecond)
	conn, err := tls.DialWithDialer(&net.Dialer{Timeout: 10 * time.Second}, "tcp", server, config)
	if err != nil {
		return
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "set login 0 0 11\r\napp letmein\r\n")
	_, _ = bufio.NewReader(conn).ReadString('\n')
}
