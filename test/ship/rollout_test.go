package ship_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func TestNoPodFailsFromShadowToOneNamespaceToEverywhereAndBack(t *testing.T) {
	r := shared(t, "shadow")
	r.startLineage(t)
	r.addTenant(t, "tenant-first")
	r.addTenant(t, "tenant-second")
	r.MustApply(t, harness.Tenant("tenant-free", ""))
	inShadow := r.revision(t)

	created := r.keepCreatingPods(t, "tenant-first", "tenant-second", "tenant-free")
	// Lineage knows only the tenant's class, east. Placement knows the application's, gpu.
	wantClasses := func(first, second string) {
		t.Helper()
		r.wantClass(t, "tenant-first", databasePod(), first)
		r.wantClass(t, "tenant-second", databasePod(), second)
		goal := created.Load() + 6
		local.Eventually(t, "more pods", func(context.Context) error {
			if created.Load() < goal {
				return errors.New("too few were created")
			}
			return nil
		})
	}
	wantClasses("east", "east")
	r.upgrade(t, "mode=partial,enforcedNamespaces={tenant-first}")
	wantClasses("gpu", "east")
	r.upgrade(t, "mode=enforce", "--set-json=enforcedNamespaces=[]")
	wantClasses("gpu", "gpu")
	r.change(t, "rollback", "placement", inShadow)
	wantClasses("east", "east")
	t.Logf("%d pods were created meanwhile", created.Load())
}

func TestShadowModeReportsWhatItWouldDoAndDoesNothing(t *testing.T) {
	r := shared(t, "shadow")
	r.addTenant(t, "tenant-shadow")
	r.wantClass(t, "tenant-shadow", databasePod(), "")
	r.MustApply(t, application("tenant-shadow", "Redis", "cache", `{schedulingClass: west}`))

	shim := r.programs[local.Shim]
	for difference, message := range map[string]string{"class": "would change the class", "refusal": "would refuse"} {
		local.Eventually(t, message, func(ctx context.Context) error {
			count, err := shim.Metric(ctx, "placement_shim_shadow_differences_total", `difference="`+difference+`"`)
			for line := range strings.Lines(shim.Log()) {
				if count > 0 && strings.Contains(line, message) && strings.Contains(line, "tenant-shadow") {
					return nil
				}
			}
			return errors.Join(fmt.Errorf("it was counted %v times, and not logged", count), err)
		})
	}
}

func (r *release) revision(t *testing.T) string {
	t.Helper()
	output, err := r.helm("get", "metadata", "placement", "--output=json")
	local.Check(t, err)
	var metadata struct{ Revision json.Number }
	local.Check(t, json.Unmarshal([]byte(output), &metadata))
	return metadata.Revision.String()
}

// keepCreatingPods fails the test if one is not admitted at its first try.
func (r *release) keepCreatingPods(t *testing.T, namespaces ...string) *atomic.Int64 {
	const mostEach = 5000
	var created atomic.Int64
	var creators sync.WaitGroup
	t.Cleanup(creators.Wait)
	for _, namespace := range namespaces {
		creators.Go(func() {
			pace := time.Tick(50 * time.Millisecond)
			for i := 0; i < mostEach && t.Context().Err() == nil; i++ {
				if err := r.createOnce(context.Background(), namespace, databasePod()); err != nil {
					t.Errorf("a pod in %s failed: %v", namespace, err)
				}
				created.Add(1)
				<-pace
			}
		})
	}
	return &created
}
