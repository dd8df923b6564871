package failover_test

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/memcached-operator/internal/operator/failover"
)

func TestWhichRoutersAreInTheService(t *testing.T) {
	const out, unready = 'o', 'u'
	for name, test := range map[string]struct {
		// routers has for each whether it is in, out or unready, and heard the routers that each member hears, or "dead".
		// A last "cut" is for the link between the members 0 and 2.
		routers string
		heard   []string
		want    string
	}{
		"all are heard":                       {"ii", []string{"01", "01", "01"}, ""},
		"one dies":                            {"ii", []string{"0", "0", "0"}, "remove 1 after 1s"},
		"one dies with a member":              {"ii", []string{"1", "1", "dead"}, "remove 0 after 1s"},
		"one dies with one of two members":    {"ii", []string{"1", "dead"}, "remove 0 after 1s"},
		"one loses a member":                  {"ii", []string{"01", "01", "0"}, "remove 1 after 3s"},
		"one loses a member with its link":    {"ii", []string{"01", "01", "0", "cut"}, "remove 1 after 3s"},
		"and with its link to the first":      {"ii", []string{"0", "01", "01", "cut"}, "remove 1 after 3s"},
		"we have lost that member too":        {"io", []string{"01", "01", "dead"}, ""},
		"each loses a member":                 {"ii", []string{"01", "1", "0"}, ""},
		"none is heard":                       {"ii", []string{"", "", ""}, ""},
		"the last dies":                       {"io", []string{"", "", ""}, ""},
		"the other is not ready":              {"ui", []string{"0", "0", "0"}, ""},
		"we are cut off with a minority":      {"ii", []string{"0", "dead", "dead"}, ""},
		"one is heard again":                  {"io", []string{"01", "01", "01"}, "restore 1 after 0s"},
		"one is heard again by some":          {"io", []string{"01", "01", "0"}, ""},
		"only the one that is out is heard":   {"io", []string{"1", "1", "1"}, "restore 1 after 0s"},
		"the Service would have no other one": {"uo", []string{"dead", "dead", "dead"}, "restore 1 after 0s"},
	} {
		t.Run(name, func(t *testing.T) {
			members := slices.DeleteFunc(slices.Clone(test.heard), func(heard string) bool { return heard == "cut" })
			c := healthy(len(members))
			if len(members) < len(test.heard) {
				c.cut([]int{0}, []int{2})
			}
			var routers []failover.Router
			for i, state := range test.routers {
				// Members may hear a router by its second family.
				addresses := [2]netip.Addr{netip.MustParseAddr(fmt.Sprint("2001:db8::", i)), addressOf(100 + i)}
				routers = append(routers, failover.Router{Name: fmt.Sprint(i), Addresses: addresses, Ready: state != unready, InService: state != out})
			}
			for i, heard := range members {
				if heard == "dead" {
					c.kill(i)
					continue
				}
				c.says(i).Routers = nil
				for _, digit := range heard {
					c.says(i).Routers = append(c.says(i).Routers, addressOf(100+int(digit-'0')))
				}
			}

			var did string
			for after := time.Duration(0); did == "" && after < time.Minute; after += time.Second / 2 {
				plan := c.history.DecideRouters(c.record, failover.Poll{At: c.now.Add(after), Pods: c.pods}, routers)
				for _, router := range plan.Remove {
					did += fmt.Sprint("remove ", router.Name, " after ", after)
				}
				for _, router := range plan.Restore {
					did += fmt.Sprint("restore ", router.Name, " after ", after)
				}
			}

			assert.Equal(t, test.want, did)
		})
	}
}
