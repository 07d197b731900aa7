package telemetry

// LatencyBuckets, in seconds, run from a cached decision to the apiserver's longest wait.
func LatencyBuckets() []float64 {
	return []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}
}
