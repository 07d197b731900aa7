package chaos_test

import (
	"net/http"
	"syscall"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// victim is a replica, with its way to the apiserver.
type victim struct {
	*local.Server
	proxy *harness.Proxy
}

func victims(stack *harness.Stack) (all []victim) {
	for i, replica := range stack.Replicas {
		all = append(all, victim{replica, stack.Proxies[i]})
	}
	return all
}

// fault is something that can befall one replica.
type fault struct {
	name       string
	begin, end func(victim) error
	// complaint is in /readyz once the replica is stale. It is empty if the process cannot answer.
	complaint string
}

var (
	killed = fault{name: "killed", end: victim.Restart, begin: func(v victim) error {
		v.Kill()
		return nil
	}}
	stopped = fault{name: "restarted in a roll", begin: victim.Stop, end: victim.Restart}
	frozen  = fault{
		name:  "frozen",
		begin: func(v victim) error { return v.Signal(syscall.SIGSTOP) },
		end:   func(v victim) error { return v.Signal(syscall.SIGCONT) },
	}
	cutOff = fault{"cut off from the apiserver", onProxy((*harness.Proxy).Cut), onProxy((*harness.Proxy).Restore), "cache is stale"}
	// The old connections stay frozen, so the replica has to give up on them itself.
	silenced = fault{"on a link that has gone silent", onProxy((*harness.Proxy).Freeze), onProxy((*harness.Proxy).Strand), "cache is stale"}
	// Lists still work, so the replica can tell that there is news, and cannot get it.
	unwatched = fault{"with watches that keep failing", failWhere(isWatch), failWhere(nil), "Namespace cache is stale"}

	faults = []fault{killed, frozen, cutOff, silenced, unwatched}
)

func onProxy(do func(*harness.Proxy)) func(victim) error {
	return func(v victim) error {
		do(v.proxy)
		return nil
	}
}

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

func failWhere(matches func(*http.Request) bool) func(victim) error {
	return onProxy(func(proxy *harness.Proxy) {
		proxy.SetFault(func(r *http.Request) int {
			if matches != nil && matches(r) {
				return http.StatusInternalServerError
			}
			return 0
		})
	})
}
