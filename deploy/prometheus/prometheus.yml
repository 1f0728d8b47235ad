# Watches the nodes of compose.yaml.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: kerf
    static_configs:
      - targets: ["node-1:7777", "node-2:7777"]
