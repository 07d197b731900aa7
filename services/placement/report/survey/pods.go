package survey

import (
	"context"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// listsPerScan weighs a list of one namespace against the list of all: past one namespace in
// this many, the requests cost more than the pods that they leave out.
const listsPerScan = 10

// podsPerTurn take about half a millisecond. Left alone, a report would keep admission waiting for ten.
const podsPerTurn = 32

// Pod reads one pod, and fails if there is none.
func (s *Survey) Pod(namespace, name string) (*Pod, error) {
	data, err := s.Read(source.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: name})
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fault.ObjectNotFound.Errorf("pod %.253q does not exist in %s", name, namespace)
	}
	pod, err := ParsePod(data)
	if err != nil {
		return nil, fault.ReadFailed.Errorf("decoding pod %s: %w", name, err)
	}
	return pod, nil
}

// Pods pages through the live pods of some tenants that have all of some labels, and keeps none.
// progress, if not nil, is called for every pod that is read, whether or not it is one of those.
func (s *Survey) Pods(tenants []Tenant, labels map[string]string, progress func() error, each func(*Tenant, *Pod) error) error {
	wanted := make(map[string]*Tenant, len(tenants))
	var lists []string
	for i, tenant := range tenants {
		if !s.IsExempt(tenant.Own) {
			wanted[tenant.Namespace], lists = &tenants[i], append(lists, tenant.Namespace)
		}
	}
	if len(lists) > max(1, s.Store.Len(state.Namespaces)/listsPerScan) {
		lists = []string{""}
	}
	for _, namespace := range lists {
		err := s.list(namespace, labels, func(pod *Pod) error {
			if tenant := wanted[pod.Namespace]; tenant != nil && pod.Live() {
				if err := each(tenant, pod); err != nil {
					return err
				}
			}
			if progress == nil {
				return nil
			}
			return progress()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Survey) list(namespace string, labels map[string]string, each func(*Pod) error) error {
	ctx, stop := context.WithCancel(s.ctx)
	defer stop()
	s.follow(&scan{ctx, namespace})
	defer s.follow(nil)

	// The reader takes any error for one of its own, and would word it so.
	var stopped error
	read := 0
	err := s.Reader.List(ctx, source.Query{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Labels: labels}, func(in *jsontext.Decoder) error {
		var object podObject
		if err := json.UnmarshalDecode(in, &object); err != nil {
			return err
		}
		if read++; read%podsPerTurn == 0 {
			runtime.Gosched()
		}
		stopped = each(object.pod())
		return stopped
	})
	if stopped != nil {
		return stopped
	}
	return err
}

func (s *Survey) follow(scan *scan) {
	s.owners.follow(scan)
	s.templates.follow(scan)
}
