apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders
spec:
  serviceName: orders
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: orders
  template:
    metadata:
      labels:
        app.kubernetes.io/name: orders
    spec:
      containers:
        - name: postgres
          image: postgres:17
          ports:
            - name: sql
              containerPort: 5432
          envFrom:
            - secretRef:
                name: orders
          volumeMounts:
            - name: data
              mountPath: /var/lib/postgresql
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 100Gi
---
apiVersion: v1
kind: Service
metadata:
  name: orders
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: orders
  ports:
    - port: 5432
      targetPort: sql
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders-pooler
  labels:
    app.kubernetes.io/name: orders-pooler
    app.kubernetes.io/part-of: orders
  annotations:
    example.com/owner: payments
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: orders-pooler
  template:
    metadata:
      labels:
        app.kubernetes.io/name: orders-pooler
        app.kubernetes.io/part-of: orders
    spec:
      serviceAccountName: orders
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
      containers:
        - name: pooler
          image: example.com/pooler:1.24
          args: [--config, /etc/pooler/pooler.ini]
          ports:
            - name: sql
              containerPort: 6432
          env:
            - name: DATABASE_HOST
              value: orders
            - name: DATABASE_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: orders
                  key: password
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
            limits:
              memory: 128Mi
          readinessProbe:
            tcpSocket:
              port: sql
          volumeMounts:
            - name: settings
              mountPath: /etc/pooler
      volumes:
        - name: settings
          configMap:
            name: orders-pooler
