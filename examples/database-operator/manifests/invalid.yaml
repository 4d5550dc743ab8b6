apiVersion: example.com/v1
kind: Database
metadata:
  name: invoices
spec:
  engine: Postgres
  version: 17
  replicas: 0
  storage:
    sizeGib: 800
    maxSizeGib: 500
  users:
    - name: App_User
      passwordSecret: invoices-app
    - name: reporting
      password: hunter2
    - name: reporting
      passwordSecret: invoices-reporting
  backup:
    interval: 5m
    retentionDays: 3
    bucket: invoices-backups
