# examples/compress, with GOMEMLIMIT taken from the container's memory limit.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: compress
spec:
  replicas: 2
  selector:
    matchLabels:
      app: compress
  template:
    metadata:
      labels:
        app: compress
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "6060"
    spec:
      containers:
        - name: compress
          image: compress:1 # your build of it
          args: ["-addr=:8080", "-admin=:6060"]
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 6060}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 512Mi}
          env:
            - name: MEMORY_LIMIT_MIB
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
            # As many megabytes as the limit has mebibytes: 95% of it. The rest is
            # for memory that the Go runtime does not count.
            - name: GOMEMLIMIT
              value: "$(MEMORY_LIMIT_MIB)000000"
          readinessProbe:
            httpGet: {path: /healthz, port: admin}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
---
# The admin port is left out: it has no access control.
apiVersion: v1
kind: Service
metadata:
  name: compress
spec:
  selector:
    app: compress
  ports:
    - {name: http, port: 80, targetPort: http}
