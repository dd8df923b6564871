package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"

	"example.com/memcached-operator/test/harness/traffic"
)

func stopwatch(configJSON string) error {
	var config traffic.StopwatchConfig
	if err := json.Unmarshal([]byte(configJSON), &config); err != nil {
		return err
	}
	running := traffic.StartStopwatch(context.Background(), config)
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		if input.Text() == "lap" {
			running.Lap()
		}
		if err := json.NewEncoder(os.Stdout).Encode(running.Timings()); err != nil {
			return err
		}
	}
	return nil
}
