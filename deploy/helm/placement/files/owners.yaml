# The resources, by API group, that stand between a pod and its application, or that a
# WorkloadSpread targets. They are named one by one, as some groups also hold credentials.

# Kubernetes
"": [persistentvolumeclaims, replicationcontrollers, services]
apps: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
batch: [cronjobs, jobs]

# Cozystack, whose kinds come and go
apps.cozystack.io: ["*"]

# Databases and queues
apps.foundationdb.org: [foundationdbbackups, foundationdbclusters]
clickhouse-keeper.altinity.com: [clickhousekeeperinstallations]
clickhouse.altinity.com: [clickhouseinstallations]
core.strimzi.io: [strimzipodsets]
databases.spotahome.com: [redisfailovers]
etcd.aenix.io: [etcdclusters]
k8s.mariadb.com: [backups, mariadbs, maxscales, physicalbackups, restores, sqljobs]
kafka.strimzi.io: [kafkabridges, kafkaconnects, kafkamirrormaker2s, kafkanodepools, kafkas]
opensearch.opster.io: [opensearchclusters]
postgresql.cnpg.io: [clusters, poolers]
psmdb.percona.com: [perconaservermongodbs]
rabbitmq.com: [rabbitmqclusters]

# Virtual machines
cdi.kubevirt.io: [dataimportcrons, datavolumes]
export.kubevirt.io: [virtualmachineexports]
kubevirt.io: [virtualmachineinstancereplicasets, virtualmachineinstances, virtualmachines]
pool.kubevirt.io: [virtualmachinepools]

# Managed Kubernetes
cluster.x-k8s.io: [clusters, machinedeployments, machinepools, machines, machinesets]
controlplane.cluster.x-k8s.io: [kamajicontrolplanes]
infrastructure.cluster.x-k8s.io: [kubevirtclusters, kubevirtmachines]
kamaji.clastix.io: [tenantcontrolplanes]

# Monitoring
grafana.integreatly.org: [grafanas]
operator.victoriametrics.com: [vlagents, vlclusters, vlogs, vlsingles, vmagents, vmalertmanagers, vmalerts, vmauths, vmclusters, vmsingles]

# From the pod that answers an ACME challenge up to what asked for the certificate
acme.cert-manager.io: [challenges, orders]
cert-manager.io: [certificaterequests, certificates]
gateway.networking.k8s.io: [gateways]
networking.k8s.io: [ingresses]

# OpenKruise
apps.kruise.io: [advancedcronjobs, broadcastjobs, clonesets, daemonsets, statefulsets, uniteddeployments]
