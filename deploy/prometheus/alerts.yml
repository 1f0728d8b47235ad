# For any job named kerf. docs/operations.md and docs/fleet.md list the metrics.
groups:
  - name: kerf
    rules:
      - alert: KerfNodeDown
        expr: up{job="kerf"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: KerfDirectoryDown
        expr: kerf_directory_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} can't reach the directory, so no room opens or moves"

      - alert: KerfRoomsWithoutNode
        expr: max(kerf_fleet_waiting_rooms) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} rooms wait for a node"

      - alert: KerfRoomStalled
        expr: kerf_stalled_rooms > 0
        labels: {severity: critical}
        annotations:
          summary: "A room on {{ $labels.instance }} is stuck in one tick"

      - alert: KerfRecordingFailed
        expr: kerf_failed_recordings > 0
        labels: {severity: critical}
        annotations:
          summary: "A room on {{ $labels.instance }} is no longer recorded, and would not survive a crash"

      - alert: KerfRoomsOverloaded
        expr: kerf_overloaded_rooms > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Rooms on {{ $labels.instance }} can't keep their tick rate"

      - alert: KerfTicksLate
        expr: histogram_quantile(0.99, rate(kerf_tick_lateness_seconds_bucket[5m])) > 0.016
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the ticks on {{ $labels.instance }} begin 16 ms late"

      - alert: KerfTurningClientsAway
        expr: increase(kerf_dropped_connections_total{reason="full"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is at its limit of connections"
