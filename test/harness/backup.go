package harness

import (
	"errors"
	"os"
	"syscall"
)

// Backup copies etcd's data. Its restore takes the cluster back to that moment, revision and all,
// and returns once the apiserver is ready again.
func (c *Cluster) Backup() (restore func() error, err error) {
	data, backup := c.Path("etcd"), c.Path("etcd-backup")
	err = errors.Join(c.etcd.Signal(syscall.SIGSTOP), os.CopyFS(backup, os.DirFS(data)), c.etcd.Signal(syscall.SIGCONT))
	return func() error {
		c.APIServer.Kill()
		c.etcd.Kill()
		if err := errors.Join(os.RemoveAll(data), os.Rename(backup, data), c.etcd.Restart()); err != nil {
			return err
		}
		return c.RestartAPIServer()
	}, err
}
