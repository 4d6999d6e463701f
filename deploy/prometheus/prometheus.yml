global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The alerts and the dashboard know the job by this name.
  - job_name: footfall
    static_configs:
      # Each server's --http address. Outside compose the default is 127.0.0.1:7421.
      - targets: ["footfall:7421"]
