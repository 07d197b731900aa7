# The same decision as webhook/, for OPA, which answers a POST to / with data.system.main.
package system

key := "scheduler.cozystack.io/scheduling-class"

metadata := input.request.object.metadata

tenant := data.tenants[input.request.namespace]

accepted(class) if class == tenant.class

accepted(class) if class in tenant.allowed

usable(class) := class if {
	data.classes[class]
	accepted(class)
}

class := usable(data.owners[metadata.ownerReferences[0].uid]) if {
	true
} else := usable(metadata.annotations[key]) if {
	true
} else := usable(tenant.class)

set_class(field) := {"op": "add", "path": concat("/", ["/metadata", field, "scheduler.cozystack.io~1scheduling-class"]), "value": class} if {
	metadata[field]
} else := {"op": "add", "path": concat("/", ["/metadata", field]), "value": {key: class}}

response := {
	"uid": input.request.uid,
	"allowed": true,
	"patchType": "JSONPatch",
	"patch": base64.encode(json.marshal([
		set_class("annotations"),
		set_class("labels"),
		{"op": "add", "path": "/spec/schedulerName", "value": "cozystack-scheduler"},
	])),
} if {
	class
} else := {"uid": input.request.uid, "allowed": true}

main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
