package main

import (
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/cozystack/placement/services/placement/names"
)

// reviewKind is a row of the survey. Its objects are in the first tenant, which has class-0000 and
// lists class-0001, the class of its first application.
type reviewKind struct {
	name, path string
	operation  admissionv1.Operation
	// object is the usual one for a factor of 1.
	object func(factor int) string
	// code is that of the right answer, and says is in its patch or message.
	code int
	says string
}

const (
	creates, updates, deletes = admissionv1.Create, admissionv1.Update, admissionv1.Delete

	stamped   = `"labels":{"` + names.Class + `":"class-0001"},"annotations":{"` + names.Class + `":"class-0001"},`
	scheduled = `"schedulerName":"` + names.Scheduler + `",`
	// largeItems make 300 KB, so that ten times them is the most that Kubernetes stores.
	largeItems = 4800
)

var reviewKinds = []reviewKind{
	{"New pod", "/mutate", creates, func(f int) string { return pod("", "", 24*f) }, 200, "class-0001"},
	{"New pod, large", "/mutate", creates, func(f int) string { return pod("", "", largeItems*f) }, 200, "class-0001"},
	{"New pod that falls back", "/mutate", creates, func(f int) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"db","annotations":{%q:"typo"}},"spec":{%s}}`, names.Class, containers(24*f))
	}, 200, "class-0000"},
	{"New pod, inline, 3 / 30 node terms", "/mutate", creates, func(f int) string {
		return pod("", `"schedulerName":"hami-scheduler","affinity":{`+nodeAffinity(3*f)+`},`, 24)
	}, 200, "/spec/affinity/nodeAffinity"},
	{"New pod, HAMi chain of 2 / 20", "/mutate", creates, func(f int) string {
		return pod(fmt.Sprintf(`"annotations":{%q:%q},`, names.HamiGPUPolicy, list(2*f, func(int) string { return " numa" })), "", 24)
	}, 200, "numa,numa"},
	{"New pod, backstop", "/validate", creates, func(f int) string { return pod(stamped, scheduled, 24*f) }, 200, ""},
	{"New pod, backstop, inline, 3 / 30 node terms", "/validate", creates, func(f int) string {
		return pod(stamped, `"schedulerName":"hami-scheduler","affinity":{`+nodeAffinity(3*f)+`},`, 24)
	}, 403, "class-0001"},
	{"Pod update", "/validate", updates, func(f int) string { return pod(stamped, scheduled, 24*f) }, 200, ""},
	{"Pod update, large", "/validate", updates, func(f int) string { return pod(stamped, scheduled, largeItems*f) }, 200, ""},
	{"Application", "/validate", creates, func(f int) string { return application("class-0001", 24*f) }, 200, ""},
	{"Application, large", "/validate", creates, func(f int) string { return application("class-0001", largeItems*f) }, 200, ""},
	{"Application, refused", "/validate", creates, func(f int) string { return application("typo", 24*f) }, 403, "allowedSchedulingClasses"},
	{"Tenant, list of 10 / 100", "/validate", creates, func(f int) string {
		return fmt.Sprintf(`{"apiVersion":"apps.cozystack.io/v1alpha1","kind":"Tenant","metadata":{"name":"child"},"spec":{"allowedSchedulingClasses":[%s]}}`,
			list(10*f, func(i int) string { return `"` + fullWorld.class(i) + `"` }))
	}, 200, ""},
	{"Namespace, list of 10 / 100", "/validate", creates, func(f int) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"tenant-new","labels":{%q:"class-0000"},"annotations":{%q:%q}}}`,
			names.Class, names.Allowlist, list(10*f, fullWorld.class))
	}, 200, ""},
	{"Class that no node matches, 3 / 30 terms", "/validate", creates, func(f int) string { return class("new", 3*f) }, 200, ""},
	{"Class deletion, 3 / 30 terms", "/validate", deletes, func(f int) string { return class("class-0001", 3*f) }, 403, "tenant-0000"},
	{"WorkloadSpread, 5 / 50 subsets", "/validate", creates, func(f int) string { return spread(5*f, 2) }, 200, ""},
	{"WorkloadSpread, 50 subsets with 5 / 50 env values", "/validate", creates, func(f int) string { return spread(50, 5*f) }, 200, ""},
}

// pod takes members for its metadata and its spec, each with a comma at the end.
func pod(metadata, spec string, envValues int) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{%s"name":"db","ownerReferences":[`+
		`{"apiVersion":"apps/v1","kind":"ReplicaSet","name":%q,"uid":%q,"controller":true}]},"spec":{%s%s}}`,
		metadata, releaseName(0), ownerUID(0), spec, containers(envValues))
}

func containers(envValues int) string {
	return `"containers":[{"name":"main","image":"example.com/db:1","env":[` + settings(envValues) + `]}]`
}

// settings take 64 bytes each.
func settings(count int) string {
	return list(count, func(i int) string { return fmt.Sprintf(`{"name":"SETTING_%05d","value":"%028[1]d"}`, i) })
}

func application(class string, values int) string {
	return fmt.Sprintf(`{"apiVersion":"apps.cozystack.io/v1alpha1","kind":"Postgres","metadata":{"name":"new"},"spec":{"settings":[%s],"schedulingClass":%q}}`, settings(values), class)
}

func nodeTerm(i int) string {
	return fmt.Sprintf(`{"matchExpressions":[{"key":"example.com/rack","operator":"In","values":["new-rack-%d"]}]}`, i)
}

func nodeAffinity(terms int) string {
	return `"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[` + list(terms, nodeTerm) + `]}}`
}

func class(name string, terms int) string {
	return fmt.Sprintf(`{"apiVersion":"cozystack.io/v1alpha1","kind":"SchedulingClass","metadata":{"name":%q},"spec":{%s}}`, name, nodeAffinity(terms))
}

func spread(subsets, envValues int) string {
	return fmt.Sprintf(`{"apiVersion":"apps.kruise.io/v1alpha1","kind":"WorkloadSpread","metadata":{"name":"db"},`+
		`"spec":{"targetRef":{"apiVersion":"apps/v1","kind":"Deployment","name":%q},"subsets":[%s]}}`, releaseName(0), list(subsets, func(i int) string {
		return fmt.Sprintf(`{"name":"rack-%d","requiredNodeSelectorTerm":%s,"tolerations":[{"key":"spot","operator":"Exists"}],`+
			`"patch":{"metadata":{"labels":{"rack":"r%[1]d"}},"spec":{%[3]s}}}`, i, nodeTerm(i), containers(envValues))
	}))
}
