package operator_test

// A large cluster for the benchmarks: each tenant has a database and a cache, of five pods each.

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const (
	podsPerTenant = 10
	// driftedEvery says which tenants' databases have pods of the wrong class.
	driftedEvery = 100
	// narrowedEast takes a node from every tenant.
	narrowedEast = `{nodeSelector: {zone: east, disk: ssd}}`
	// podFields is what a controller and a kubelet leave in a pod's managedFields.
	podFields = `{"f:metadata":{"f:generateName":{},"f:labels":{".":{},"f:app":{}},"f:ownerReferences":{".":{},"k:{\"uid\":\"u\"}":{}}},` +
		`"f:spec":{"f:containers":{"k:{\"name\":\"main\"}":{".":{},"f:env":{".":{},"k:{\"name\":\"A\"}":{".":{},"f:name":{},"f:value":{}}},"f:image":{},` +
		`"f:imagePullPolicy":{},"f:name":{},"f:resources":{".":{},"f:requests":{".":{},"f:cpu":{}}},"f:terminationMessagePath":{},"f:terminationMessagePolicy":{}}},` +
		`"f:dnsPolicy":{},"f:enableServiceLinks":{},"f:restartPolicy":{},"f:schedulerName":{},"f:securityContext":{},"f:terminationGracePeriodSeconds":{}}}`
)

type object interface {
	runtime.Object
	metav1.Object
}

func fleetTenant(i int) string { return fmt.Sprintf("tenant-%05d", i) }

func drifted(tenants int) int { return (tenants + driftedEvery - 1) / driftedEvery * podsPerTenant / 2 }

// fleetBase is the part that does not grow with the tenants.
func fleetBase(nodes int) []string {
	base := []string{harness.Class("east", inEast), harness.Class("west", inWest)}
	for i := range nodes {
		base = append(base, harness.Node(fmt.Sprintf("node-%d", i), "zone: "+[]string{"east", "west"}[i%2], "disk: "+[]string{"ssd", "hdd"}[i/2%2]))
	}
	return base
}

func fleet(tenants, nodes int) iter.Seq[object] {
	return func(yield func(object) bool) {
		for i := range tenants {
			for _, o := range tenantObjects(i, nodes) {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// tenantObjects makes one tenant in ten a parent, from which the next nine inherit.
func tenantObjects(i, nodes int) []object {
	meta := func(namespace, name string, labels map[string]string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID("uid-" + namespace + name), Labels: labels}
	}
	name := fleetTenant(i)
	namespace := &corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: meta("", name, nil)}
	if parent := fleetTenant(i - i%10); parent == name {
		namespace.Labels, namespace.Annotations = map[string]string{names.Class: "east"}, map[string]string{names.Allowlist: "west"}
	} else {
		namespace.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Namespace", Name: parent, UID: types.UID("uid-" + parent)}}
	}
	objects := []object{namespace}
	for zone, app := range []struct{ kind, asks, class string }{{"Redis", "", "east"}, {"Postgres", "west", "west"}} {
		release := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "spec": map[string]any{"values": map[string]any{"schedulingClass": app.asks}},
		}}
		releaseName := harness.ReleaseName(app.kind, "main")
		release.SetNamespace(name)
		release.SetName(releaseName)
		release.SetLabels(map[string]string{names.ApplicationGroupLabel: names.ApplicationGroup, names.ApplicationKindLabel: app.kind, names.ApplicationNameLabel: "main"})
		set := &appsv1.StatefulSet{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}, ObjectMeta: meta(name, releaseName, map[string]string{names.FluxName: releaseName}),
			Spec: appsv1.StatefulSetSpec{Template: corev1.PodTemplateSpec{Spec: fleetPodSpec()}},
		}
		objects = append(objects, release, set)
		if i%driftedEvery == 0 {
			zone, app.class = 0, "east"
		}
		for replica := range podsPerTenant / 2 {
			p := &corev1.Pod{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
				ObjectMeta: meta(name, fmt.Sprintf("%s-%d", releaseName, replica), map[string]string{"app": releaseName, names.Class: app.class}),
				Spec:       fleetPodSpec(), Status: corev1.PodStatus{Phase: corev1.PodRunning},
			}
			p.Annotations = map[string]string{names.Class: app.class}
			p.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, set.GroupVersionKind())}
			p.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "kube-controller-manager", Operation: "Update", APIVersion: "v1", FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(podFields)}}
			p.Spec.SchedulerName, p.Spec.NodeName = names.Scheduler, fmt.Sprintf("node-%d", (i+replica)%(nodes/2)*2+zone)
			for _, condition := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
				p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue})
			}
			objects = append(objects, p)
		}
	}
	return objects
}

func fleetPodSpec() corev1.PodSpec {
	container := corev1.Container{
		Name: "main", Image: "example.com/app:1",
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m")}},
	}
	for i := range 10 {
		container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprintf("SETTING_%d", i), Value: strings.Repeat("v", 40)})
	}
	return corev1.PodSpec{Containers: []corev1.Container{container}, Tolerations: []corev1.Toleration{
		{Key: corev1.TaintNodeNotReady, Operator: "Exists", Effect: "NoExecute"}, {Key: corev1.TaintNodeUnreachable, Operator: "Exists", Effect: "NoExecute"},
	}}
}

// store writes objects straight into the cluster's etcd, as the apiserver would have. Through the
// apiserver, a hundred thousand pods take longer than all the measuring.
func store(ctx context.Context, cluster *harness.Cluster, objects iter.Seq[object]) error {
	const perTransaction = 128 // etcd's limit.
	type put struct {
		Put struct {
			Key   []byte `json:"key"`
			Value []byte `json:"value"`
		} `json:"requestPut"`
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	var puts []put
	commit := func() {
		body := toJSON(map[string]any{"success": puts})
		puts = nil
		group.Go(func() error { return post(ctx, cluster.Etcd+"/v3/kv/txn", body) })
	}
	for o := range objects {
		var value bytes.Buffer
		kind := o.GetObjectKind().GroupVersionKind()
		prefix, err := local.Plural(kind.Kind), error(nil)
		if _, custom := o.(*unstructured.Unstructured); custom {
			prefix, err = kind.Group+"/"+prefix, json.NewEncoder(&value).Encode(o)
		} else {
			err = protobuf.NewSerializer(nil, nil).Encode(o, &value)
		}
		if err != nil {
			return err
		}
		var p put
		p.Put.Key, p.Put.Value = []byte(strings.ReplaceAll("/registry/"+prefix+"/"+o.GetNamespace()+"/"+o.GetName(), "//", "/")), value.Bytes()
		if puts = append(puts, p); len(puts) == perTransaction {
			commit()
		}
	}
	commit()
	return group.Wait()
}

func post(ctx context.Context, url, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd answered %s: %s", response.Status, answer)
	}
	return err
}
