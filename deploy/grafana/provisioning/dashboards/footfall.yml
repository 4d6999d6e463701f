apiVersion: 1
providers:
  - name: footfall
    type: file
    options:
      path: /etc/grafana/dashboards
