// Command go uses a cache with TLS and a password, through gomemcache. It stores its second
// argument under its first, and prints what it reads back. MEMCACHED_BINDING is where the binding Secret is mounted.
package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bradfitz/gomemcache/memcache"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("give a key and a value")
	}
	binding, err := readBinding()
	if err != nil {
		log.Fatal(err)
	}
	var servers memcache.ServerList
	if err := servers.SetServers(binding["servers"]); err != nil {
		log.Fatal(err)
	}
	cache := memcache.NewFromSelector(&servers)
	cache.DialContext, cache.Timeout = dial, 5*time.Second

	if err := cache.Set(&memcache.Item{Key: os.Args[1], Value: []byte(os.Args[2])}); err != nil {
		log.Fatal(err)
	}
	item, err := cache.Get(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(item.Value))
}

func readBinding() (map[string]string, error) {
	binding := map[string]string{}
	for _, key := range []string{"servers", "host", "username", "password", "ca.crt"} {
		content, err := os.ReadFile(filepath.Join(os.Getenv("MEMCACHED_BINDING"), key))
		if err != nil {
			return nil, err
		}
		binding[key] = string(content)
	}
	return binding, nil
}

// dial reads the binding for each connection, and so follows a new password or CA.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	binding, err := readBinding()
	if err != nil {
		return nil, err
	}
	// gomemcache has resolved the address, and the certificate is for the name.
	config := &tls.Config{ServerName: binding["host"], RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM([]byte(binding["ca.crt"])) {
		return nil, errors.New("ca.crt holds no certificate")
	}
	conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	deadline, _ := ctx.Deadline()
	if err := logIn(conn, binding["username"]+" "+binding["password"], deadline); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// logIn is a set, which must be a connection's first request.
func logIn(conn net.Conn, login string, deadline time.Time) error {
	if err := conn.SetDeadline(deadline); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(conn, "set login 0 0 %d\r\n%s\r\n", len(login), login); err != nil {
		return err
	}
	reply, err := bufio.NewReader(conn).ReadString('\n')
	if err == nil && reply != "STORED\r\n" {
		return fmt.Errorf("logging in: %s", strings.TrimSpace(reply))
	}
	return err
}
