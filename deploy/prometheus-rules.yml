# Rules for the metrics of contrib/repoolprom. After a change, run
#   promtool test rules deploy/prometheus-rules-test.yml
groups:
  - name: repool.records
    rules:
      - record: pool:repool_gets:rate5m
        expr: sum without (instance, pod) (rate(repool_gets_total[5m]))
      - record: pool:repool_misses:rate5m
        expr: sum without (instance, pod) (rate(repool_misses_total[5m]))
      - record: pool:repool_hits_per_get:ratio_rate5m
        expr: 1 - pool:repool_misses:rate5m / (pool:repool_gets:rate5m > 0)
      - record: pool:repool_idle_bytes:sum
        expr: sum without (instance, pod) (repool_idle_bytes)
      - record: instance_pool:repool_budget_used_per_limit:ratio
        expr: repool_budget_used_bytes / (repool_budget_limit_bytes > 0)

  - name: repool.alerts
    rules:
      # A pool that is hardly used misses because its values age, and that costs nothing.
      - alert: RepoolLowHitRate
        expr: pool:repool_hits_per_get:ratio_rate5m < 0.85 and pool:repool_gets:rate5m > 10
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.pool }} of {{ $labels.job }} has a hit rate of {{ $value | humanizePercentage }}.
          description: See whether its values are dropped by a limit, rejected by Keep, evicted by age, or never put back.

      # Load raises the peaks of what is in use. Only a leak keeps raising the floor.
      # What poolio and gRPC do not give back is only garbage, so their pools are exempt.
      - alert: RepoolLeak
        expr: >
          min_over_time(repool_in_use_values{pool!~"(poolio|grpc)(/.*)?"}[15m])
          - min_over_time(repool_in_use_values[15m] offset 15m) > 100
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.pool }} on {{ $labels.instance }} loses {{ $value | humanize }} values in 15 minutes.
          description: Look for a path without Put, or a Local without Flush.

      # Of the pools that share a full Budget, this names those that suffer.
      - alert: RepoolBudgetFull
        expr: avg_over_time(instance_pool:repool_budget_used_per_limit:ratio[10m]) > 0.9 and rate(repool_dropped_total[10m]) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The Budget of pool {{ $labels.pool }} on {{ $labels.instance }} stays {{ $value | humanizePercentage }} full.
          description: Puts are being dropped. Raise the Budget if the pool also misses.
