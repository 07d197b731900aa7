// Package ctl tests the built placementctl: against a real cluster, on the output of real tools,
// and on the examples in its documentation.
package ctl

//go:generate go test . -run TestTheDocsShowRealOutput -update
