package provider_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var record = flag.String("record", "", "a new folder in testdata, with a main.tf and a cluster.yaml, whose terraform.tfstate to write")

// Each folder holds a state as one release wrote it, and must never be edited. For a release that
// changes a schema, copy the last under a new name, give its objects new names, and run with -record.
func TestEveryReleasesStateOpensWholeWithAnEmptyPlan(t *testing.T) {
	releases, err := filepath.Glob("testdata/state-*")
	if len(releases) == 0 {
		t.Fatalf("there are no states: %v", err)
	}
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			stack := shared(t)
			config, stored := readFile(t, release, "main.tf"), filepath.Join(release, "terraform.tfstate")
			if filepath.Base(release) == *record {
				recordState(t, stack, config, readFile(t, release, "cluster.yaml"), stored)
			}
			given(t, stack, readFile(t, release, "cluster.yaml"))
			w := newWorkspace(t, stack, config)
			w.write("terraform.tfstate", readFile(t, stored))
			w.plan("-refresh=false").isEmpty()
			w.apply().isEmpty()

			now := attributesIn(t, w.path("terraform.tfstate"))
			for address, attributes := range attributesIn(t, stored) {
				for name, value := range attributes {
					same(t, address+"."+name, now[address][name], string(value))
				}
			}
		})
	}
}

func recordState(t *testing.T, stack *harness.Stack, config, cluster, file string) {
	objects, err := harness.Decode(cluster)
	local.Check(t, err)
	for _, object := range objects {
		if object.GetKind() == "Namespace" {
			given(t, stack, harness.Tenant(object.GetName(), ""))
		}
	}
	w := newWorkspace(t, stack, config)
	w.apply().succeeds()
	local.Check(t, os.WriteFile(file, []byte(readFile(t, w.path("terraform.tfstate"))), 0o644))
}

func attributesIn(t *testing.T, file string) map[string]map[string]json.RawMessage {
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []struct{ Attributes map[string]json.RawMessage }
		}
	}
	local.Check(t, json.Unmarshal([]byte(readFile(t, file)), &state))
	all := map[string]map[string]json.RawMessage{}
	for _, resource := range state.Resources {
		if resource.Mode == "managed" { // Data sources are read afresh, and their wording may change.
			all[resource.Type+"."+resource.Name] = resource.Instances[0].Attributes
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no resources", file)
	}
	return all
}
