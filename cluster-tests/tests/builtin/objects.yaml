# Valid objects that between them use most fields that have rules.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, example.com/tier: front}
  annotations: {Example.com/Owner: shop}
  finalizers: [example.com/cleanup, orphan]
  ownerReferences:
    - {apiVersion: example.com/v1, kind: Shop, name: a, uid: "1", controller: true}
    - {apiVersion: v1, kind: ConfigMap, name: b, uid: "2"}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front, edge]}, {key: old, operator: DoesNotExist}]
  template:
    metadata:
      labels: {app: web, tier: front}
      annotations: {controller.kubernetes.io/pod-deletion-cost: "10"}
    spec:
      terminationGracePeriodSeconds: 40
      initContainers:
        - {name: setup, image: setup:1, volumeMounts: [{name: scratch, mountPath: /work}]}
        - name: proxy
          image: proxy:1
          restartPolicy: Always
          ports: [{containerPort: 15000, hostPort: 80}]
          startupProbe: {grpc: {port: 15000}, failureThreshold: 30}
      containers:
        - name: web
          image: example.com/web:1.2
          imagePullPolicy: IfNotPresent
          ports:
            - {name: http, containerPort: 8080, hostPort: 80, protocol: TCP}
            - {name: quic, containerPort: 8080, hostPort: 80, protocol: UDP}
          env:
            - {name: MODE, value: fast}
            - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
            - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
            - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
            - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: log.level}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: login, key: token}}}
          envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: login}}]
          resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "1", memory: 1Gi}}
          resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
          volumeMounts:
            - {name: scratch, mountPath: /tmp, subPath: web, mountPropagation: HostToContainer}
            - {name: settings, mountPath: /etc/web, readOnly: true, recursiveReadOnly: IfPossible}
          livenessProbe:
            httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: a}]}
            successThreshold: 1
            terminationGracePeriodSeconds: 5
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 2, successThreshold: 2}
          lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 31}}}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
        - {name: settings, configMap: {name: settings, defaultMode: 256, items: [{key: a, path: a/b, mode: 292}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {generateName: placed-}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: placed}}
  template:
    metadata: {labels: {app: placed}}
    spec:
      containers: [{name: main, image: main}]
      nodeSelector: {disk: ssd}
      priorityClassName: high
      preemptionPolicy: Never
      runtimeClassName: sandbox
      overhead: {cpu: 100m}
      schedulingGates: [{name: example.com/quota}]
      readinessGates: [{conditionType: example.com/ready}]
      tolerations:
        - {key: dedicated, operator: Equal, value: db, effect: NoSchedule}
        - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 2
          topologyKey: zone
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: {matchLabels: {app: placed}}
          matchLabelKeys: [hash]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
                matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {matchExpressions: [{key: gpu, operator: Exists}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: zone
              namespaces: [shop]
              labelSelector: {matchLabels: {app: cache}}
              matchLabelKeys: [hash]
              mismatchLabelKeys: [tenant]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, podAffinityTerm: {topologyKey: host, namespaceSelector: {}, labelSelector: {}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: confined
  labels: {app: confined}
  annotations: {container.apparmor.security.beta.kubernetes.io/web: runtime/default}
spec:
  os: {name: linux}
  hostUsers: false
  restartPolicy: Never
  activeDeadlineSeconds: 600
  hostname: one
  subdomain: pods
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.example.com]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [example.com.], options: [{name: ndots, value: "2"}]}
  securityContext:
    runAsUser: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shmmax, value: "1"}]
    seccompProfile: {type: Localhost, localhostProfile: profiles/a.json}
  resources: {requests: {cpu: "2", memory: 1Gi}, limits: {cpu: "4", memory: 2Gi}}
  resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: nic}]
  containers:
    - name: web
      image: web:1
      resources:
        claims: [{name: gpu, request: big}, {name: nic}]
        requests: {cpu: "1", example.com/gpu: "1", hugepages-2Mi: 4Mi}
        limits: {memory: 1Gi, example.com/gpu: "1", hugepages-2Mi: 4Mi}
    - name: tools
      image: tools:1
      securityContext:
        allowPrivilegeEscalation: false
        procMount: Unmasked
        runAsGroup: 1000
        capabilities: {add: [NET_ADMIN], drop: [ALL]}
        appArmorProfile: {type: Localhost, localhostProfile: tools}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      os: {name: windows}
      hostNetwork: true
      securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
      containers:
        - name: agent
          image: agent:1
          ports: [{containerPort: 9100, hostPort: 9100}]
          securityContext: {windowsOptions: {gmsaCredentialSpecName: agent, gmsaCredentialSpec: "{}"}}
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  containers:
    - {name: main, image: main, volumeDevices: [{name: claim, devicePath: /dev/a}], volumeMounts: [{name: host, mountPath: /host}]}
  volumes:
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: claim, persistentVolumeClaim: {claimName: data}}
    - {name: login, secret: {secretName: login, items: [{key: token, path: token}]}}
    - name: info
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: memory, resourceFieldRef: {containerName: main, resource: limits.memory, divisor: 1Mi}}
    - name: all
      projected:
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 600}
          - secret: {name: login, items: [{key: a, path: a}]}
          - configMap: {name: settings, items: [{key: b, path: b}]}
          - downwardAPI: {items: [{path: c, fieldRef: {fieldPath: metadata.name}}]}
    - name: temp
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: files}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: drivers}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers: [{name: main, image: main}]
      volumes:
        - {name: a, csi: {driver: disk.example.com, nodePublishSecretRef: {name: login}}}
        - {name: b, nfs: {server: nas, path: /export}}
        - {name: c, iscsi: {targetPortal: "san:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0, initiatorName: eui.0123456789ABCDEF}}
        - {name: d, fc: {targetWWNs: ["50"], lun: 1}}
        - {name: e, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
        - {name: f, gcePersistentDisk: {pdName: disk}}
        - {name: g, azureDisk: {diskName: disk, diskURI: "https://example.com/disk"}}
        - {name: h, azureFile: {secretName: login, shareName: share}}
        - {name: i, cephfs: {monitors: [mon]}}
        - {name: j, cinder: {volumeID: vol-1, secretRef: {name: login}}}
        - {name: k, flexVolume: {driver: example/flex, options: {a: b}}}
        - {name: l, flocker: {datasetName: set}}
        - {name: m, gitRepo: {repository: repo, directory: src}}
        - {name: nn, glusterfs: {endpoints: gluster, path: volume}}
        - {name: o, photonPersistentDisk: {pdID: disk}}
        - {name: p, portworxVolume: {volumeID: vol-1}}
        - {name: q, quobyte: {registry: "registry:7861", volume: volume}}
        - {name: r, rbd: {monitors: [mon], image: disk}}
        - {name: s, scaleIO: {gateway: gateway, system: system, volumeName: volume, secretRef: {name: login}}}
        - {name: t, storageos: {volumeName: volume, volumeNamespace: shop}}
        - {name: u, vsphereVolume: {volumePath: disk}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  replicas: 3
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db:16, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOncePod], storageClassName: fast, resources: {requests: {storage: 1024Mi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards}
spec:
  suspend: true
  completionMode: Indexed
  completions: 5
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  managedBy: example.com/queue
  podReplacementPolicy: Failed
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec:
      restartPolicy: Never
      hostNetwork: false
      serviceAccountName: worker
      containers:
        - name: work
          image: work:latest
          ports: [{containerPort: 80}]
          resources: {requests: {cpu: "0.5"}}
          livenessProbe: {httpGet: {port: 80}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  selector: {matchLabels: {app: manual}}
  template:
    metadata: {labels: {app: manual}}
    spec: {restartPolicy: Never, containers: [{name: work, image: "work:1"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 0 3 * * mon-fri
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  jobTemplate:
    spec:
      backoffLimit: 2
      template: {spec: {restartPolicy: OnFailure, containers: [{name: backup, image: "backup:1"}]}}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec:
  type: LoadBalancer
  selector: {app: web}
  loadBalancerClass: example.com/balancer
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  ports:
    - {name: dns, port: 53, targetPort: dns, nodePort: 30053}
    - {name: dns-udp, port: 53, protocol: UDP, nodePort: 30053, appProtocol: example.com/dns}
---
apiVersion: v1
kind: Service
metadata: {name: fixed}
spec:
  clusterIP: 10.0.0.200
  clusterIPs: [10.0.0.200]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  externalIPs: [192.0.2.7]
  trafficDistribution: PreferClose
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, selector: {app: db}}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.example.com.}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: fast
  volumeMode: Block
  selector: {matchLabels: {disk: ssd}}
  resources: {requests: {storage: 1Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
immutable: true
data: {log.level: info}
binaryData: {a: YQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
immutable: true
data: {tls.crt: YQ==}
stringData: {tls.key: b}
---
apiVersion: v1
kind: Secret
metadata: {name: pull}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: worker}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: a}
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: YQ==}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: worker}
imagePullSecrets: [{name: pull}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: public
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: pages}}
  tls: [{hosts: ["*.example.com"], secretName: tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
          - {pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: proxy}}}]
      ports: [{port: http, protocol: TCP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 80, endPort: 100}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 1k}}}
    - {type: External, external: {metric: {name: queue, selector: {matchLabels: {a: b}}}, target: {type: Value, value: "30"}}}
    - type: Object
      object:
        describedObject: {apiVersion: v1, kind: Service, name: web}
        metric: {name: hits}
        target: {type: Value, value: 2k}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects: [{kind: ServiceAccount, name: worker}, {kind: Group, name: readers, apiGroup: rbac.authorization.k8s.io}]
