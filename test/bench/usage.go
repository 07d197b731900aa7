package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cozystack/placement/test/harness/local"
)

// cpuTime adds up what the processes have used so far. /proc/PID/stat would round it to 10 ms.
func cpuTime(processes []*local.Process) (total time.Duration, err error) {
	for _, process := range processes {
		var used unix.Timespec
		clock := int32(^process.PID()<<3 | 2) // As clock_getcpuclockid(3) gives it.
		if err := unix.ClockGettime(clock, &used); err != nil {
			return 0, fmt.Errorf("reading the CPU time of %s: %w", process.Name, err)
		}
		total += time.Duration(used.Nano())
	}
	return total, nil
}

// memory is a process's resident set in MiB, with the pages of its binary.
type memory struct{ now, peak float64 }

func memoryOf(process *local.Process) (m memory, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	if err != nil {
		return m, err
	}
	for field, value := range map[string]*float64{"VmRSS:": &m.now, "VmHWM:": &m.peak} {
		_, rest, _ := strings.Cut(string(status), field)
		if _, err := fmt.Sscan(rest, value); err != nil {
			return m, fmt.Errorf("reading %s of %s: %w", field, process.Name, err)
		}
		*value /= 1024
	}
	return m, nil
}
