apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
spec:
  engine: Postgres
  version: 17
  replicas: 3
  storage:
    sizeGib: 100
    maxSizeGib: 500
    className: fast-ssd
  users:
    - name: app
      passwordSecret: orders-app
    - name: reporting
      passwordSecret: orders-reporting
  extensions: [pgcrypto, postgis]
  backup:
    interval: 6h
    retentionDays: 30
    bucket: orders-backups
