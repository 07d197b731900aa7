package placement

import "github.com/spf13/pflag"

// AddFlags adds the flags with which every program finds the service.
func (c *Config) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Server, "server", c.Server, "placementd's host:port, or several between commas; a name may stand for many replicas")
	flags.BoolVar(&c.Insecure, "insecure", false, "call placementd without TLS or credentials; loopback only")
	flags.StringVar(&c.TLS.CA, "server-ca-file", c.TLS.CA, "CAs that sign placementd's certificate; the system's if unset")
	flags.StringVar(&c.ServerName, "server-name", c.ServerName, "name to expect in placementd's certificate, if not that of its address")
}
