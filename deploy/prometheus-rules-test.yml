rule_files: [prometheus-rules.yml]
evaluation_interval: 1m

tests:
  - name: a hit rate is the fleet's, and matters only under load
    interval: 1m
    input_series:
      - {series: 'repool_gets_total{job="api", instance="a", pool="poor"}', values: 0+6000x30}
      - {series: 'repool_misses_total{job="api", instance="a", pool="poor"}', values: 0+1920x30}
      - {series: 'repool_gets_total{job="api", instance="b", pool="poor"}', values: 0+6000x30}
      - {series: 'repool_misses_total{job="api", instance="b", pool="poor"}', values: 0+0x30}
      - {series: 'repool_gets_total{job="api", instance="a", pool="fair"}', values: 0+6000x30}
      - {series: 'repool_misses_total{job="api", instance="a", pool="fair"}', values: 0+840x30}
      - {series: 'repool_gets_total{job="api", instance="a", pool="quiet"}', values: 0+60x30}
      - {series: 'repool_misses_total{job="api", instance="a", pool="quiet"}', values: 0+60x30}
      - {series: 'repool_gets_total{job="api", instance="a", pool="unused"}', values: 5+0x30}
      - {series: 'repool_misses_total{job="api", instance="a", pool="unused"}', values: 5+0x30}
      - {series: 'repool_idle_bytes{job="api", instance="a", pool="poor"}', values: 100+0x30}
      - {series: 'repool_idle_bytes{job="api", instance="b", pool="poor"}', values: 20+0x30}
    promql_expr_test:
      - expr: pool:repool_hits_per_get:ratio_rate5m{pool="unused"}
        eval_time: 10m
        exp_samples: []
      - expr: pool:repool_idle_bytes:sum
        eval_time: 10m
        exp_samples:
          - {labels: 'pool:repool_idle_bytes:sum{job="api", pool="poor"}', value: 120}
    alert_rule_test:
      - {alertname: RepoolLowHitRate, eval_time: 10m, exp_alerts: []}
      - alertname: RepoolLowHitRate
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: api, pool: poor}
            exp_annotations:
              summary: Pool poor of api has a hit rate of 84%.
              description: See whether its values are dropped by a limit, rejected by Keep, evicted by age, or never put back.

  - name: a leak is a floor that keeps rising
    interval: 1m
    input_series:
      - {series: 'repool_in_use_values{instance="a", pool="leaking"}', values: 0+10x120}
      - {series: 'repool_in_use_values{instance="a", pool="poolio/gzip.Writer"}', values: 0+10x120}
      - {series: 'repool_in_use_values{instance="a", pool="grpc"}', values: 0+10x120}
      - {series: 'repool_in_use_values{instance="a", pool="held in Locals"}', values: 5000+0x120}
      - {series: 'repool_in_use_values{instance="a", pool="one step up"}', values: 0+0x30 5000+0x89}
      - series: 'repool_in_use_values{instance="a", pool="rising peaks"}'
        values: 0+100x13 0+200x13 0+300x13 0+400x13 0+500x13 0+600x13 0+700x13 0+800x13 0+900x13
    alert_rule_test:
      - {alertname: RepoolLeak, eval_time: 60m, exp_alerts: []}
      - alertname: RepoolLeak
        eval_time: 110m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, pool: leaking}
            exp_annotations:
              summary: Pool leaking on a loses 150 values in 15 minutes.
              description: Look for a path without Put, or a Local without Flush.

  - name: a full Budget is reported for the pool that drops
    interval: 1m
    input_series:
      - {series: 'repool_budget_used_bytes{instance="a", pool="starved"}', values: 950+0x60}
      - {series: 'repool_budget_limit_bytes{instance="a", pool="starved"}', values: 1000+0x60}
      - {series: 'repool_dropped_total{instance="a", pool="starved"}', values: 0+50x60}
      - {series: 'repool_budget_used_bytes{instance="a", pool="its sharer"}', values: 950+0x60}
      - {series: 'repool_budget_limit_bytes{instance="a", pool="its sharer"}', values: 1000+0x60}
      - {series: 'repool_dropped_total{instance="a", pool="its sharer"}', values: 0+0x60}
      - {series: 'repool_budget_used_bytes{instance="a", pool="held by MaxIdle"}', values: 500+0x60}
      - {series: 'repool_budget_limit_bytes{instance="a", pool="held by MaxIdle"}', values: 1000+0x60}
      - {series: 'repool_dropped_total{instance="a", pool="held by MaxIdle"}', values: 0+50x60}
      - {series: 'repool_budget_used_bytes{instance="a", pool="switched off"}', values: 0+0x60}
      - {series: 'repool_budget_limit_bytes{instance="a", pool="switched off"}', values: 0+0x60}
      - {series: 'repool_dropped_total{instance="a", pool="switched off"}', values: 0+50x60}
    alert_rule_test:
      - {alertname: RepoolBudgetFull, eval_time: 20m, exp_alerts: []}
      - alertname: RepoolBudgetFull
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, pool: starved}
            exp_annotations:
              summary: The Budget of pool starved on a stays 95% full.
              description: Puts are being dropped. Raise the Budget if the pool also misses.
