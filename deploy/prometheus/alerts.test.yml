# promtool test rules alerts.test.yml
#
# Each test has a faulty server and a sound one. After 20 minutes only the first may be alerting.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a server that does not answer
    interval: 1m
    input_series:
      - series: up{job="footfall", instance="faulty"}
        values: 0x30
      - series: up{job="footfall", instance="sound"}
        values: 1x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallDown", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a server that starts every minute
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="footfall", instance="faulty"}
        values: 0+60x30
      - series: process_start_time_seconds{job="footfall", instance="sound"}
        values: 0x10 600x20
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallRestarting", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: one command that panics
    interval: 1m
    input_series:
      - series: footfall_refusals_total{job="footfall", instance="faulty", reason="internal"}
        values: 0x14 1x15
      - series: footfall_refusals_total{job="footfall", instance="sound", reason="internal"}
        values: 3x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallInternalErrors", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: one tick that panics, and refuses nothing
    interval: 1m
    input_series:
      - series: footfall_panics_total{job="footfall", instance="faulty"}
        values: 0x14 1x15
      - series: footfall_panics_total{job="footfall", instance="sound"}
        values: 3x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallInternalErrors", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a tenth of batches waiting past a tick
    interval: 1m
    input_series:
      - series: footfall_queue_wait_seconds_bucket{job="footfall", instance="faulty", le="0.033"}
        values: 0+900x30
      - series: footfall_queue_wait_seconds_bucket{job="footfall", instance="faulty", le="0.1"}
        values: 0+1000x30
      - series: footfall_queue_wait_seconds_bucket{job="footfall", instance="faulty", le="+Inf"}
        values: 0+1000x30
      - series: footfall_queue_wait_seconds_bucket{job="footfall", instance="sound", le="0.033"}
        values: 0+995x30
      - series: footfall_queue_wait_seconds_bucket{job="footfall", instance="sound", le="0.1"}
        values: 0+1000x30
      - series: footfall_queue_wait_seconds_bucket{job="footfall", instance="sound", le="+Inf"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallFallingBehind", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: most landblocks loading slowly
    interval: 1m
    input_series:
      - series: footfall_landblock_load_duration_seconds_bucket{job="footfall", instance="faulty", le="0.1"}
        values: 0+2x30
      - series: footfall_landblock_load_duration_seconds_bucket{job="footfall", instance="faulty", le="0.5"}
        values: 0+10x30
      - series: footfall_landblock_load_duration_seconds_bucket{job="footfall", instance="faulty", le="+Inf"}
        values: 0+10x30
      - series: footfall_landblock_load_duration_seconds_bucket{job="footfall", instance="sound", le="0.1"}
        values: 0+9x30
      - series: footfall_landblock_load_duration_seconds_bucket{job="footfall", instance="sound", le="0.5"}
        values: 0+10x30
      - series: footfall_landblock_load_duration_seconds_bucket{job="footfall", instance="sound", le="+Inf"}
        values: 0+10x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallSlowLandblockLoads", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a move into a damaged record
    interval: 1m
    input_series:
      - series: footfall_refusals_total{job="footfall", instance="faulty", reason="hole"}
        values: 0x14 1x15
      - series: footfall_refusals_total{job="footfall", instance="sound", reason="hole"}
        values: 0x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallHolesInTheData", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a limit that is reached again and again
    interval: 1m
    input_series:
      - series: footfall_refusals_total{job="footfall", instance="faulty", reason="limit"}
        values: 0+1x30
      - series: footfall_refusals_total{job="footfall", instance="sound", reason="limit"}
        values: 0x17 1x12
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallLimitReached", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a tenth of commands refused
    interval: 1m
    input_series:
      - series: footfall_refusals_total{job="footfall", instance="faulty", reason="unknown_object"}
        values: 0+100x30
      - series: footfall_commands_total{job="footfall", instance="faulty"}
        values: 0+1000x30
      - series: footfall_refusals_total{job="footfall", instance="sound", reason="unknown_object"}
        values: 0+10x30
      - series: footfall_commands_total{job="footfall", instance="sound"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallManyRefusals", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a quarter of reports rejected
    interval: 1m
    input_series:
      - series: footfall_verdicts_total{job="footfall", instance="faulty", verdict="reject", check="speed"}
        values: 0+300x30
      - series: footfall_verdicts_total{job="footfall", instance="faulty", verdict="accept", check="none"}
        values: 0+1000x30
      - series: footfall_verdicts_total{job="footfall", instance="sound", verdict="reject", check="speed"}
        values: 0+10x30
      - series: footfall_verdicts_total{job="footfall", instance="sound", verdict="accept", check="none"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallManyRejects", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a quarter of reports unknown
    interval: 1m
    input_series:
      - series: footfall_verdicts_total{job="footfall", instance="faulty", verdict="unknown", check="data"}
        values: 0+300x30
      - series: footfall_verdicts_total{job="footfall", instance="faulty", verdict="accept", check="none"}
        values: 0+1000x30
      - series: footfall_verdicts_total{job="footfall", instance="sound", verdict="unknown", check="data"}
        values: 0+10x30
      - series: footfall_verdicts_total{job="footfall", instance="sound", verdict="accept", check="none"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallReportsNotJudged", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a third of ticks late
    interval: 1m
    input_series:
      - series: footfall_late_ticks_total{job="footfall", instance="faulty"}
        values: 0+600x30
      - series: footfall_late_ticks_total{job="footfall", instance="sound"}
        values: 0+6x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallTicksLate", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: connections past the limit
    interval: 1m
    input_series:
      - series: footfall_refused_connections_total{job="footfall", instance="faulty"}
        values: 0+5x30
      - series: footfall_refused_connections_total{job="footfall", instance="sound"}
        values: 3+0x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallRefusingConnections", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: one of two game servers leaves, and another restarts
    interval: 1m
    input_series:
      - series: footfall_game_servers{job="footfall", instance="faulty"}
        values: 2x14 1x15
      - series: footfall_game_servers{job="footfall", instance="sound"}
        values: 1x18 0 1x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallGameServerGone", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: reports that stop while the game server stays
    interval: 1m
    input_series:
      - series: footfall_game_servers{job="footfall", instance="faulty"}
        values: 1x30
      - series: footfall_verdicts_total{job="footfall", instance="faulty"}
        values: 0+600x8 4800x20
      - series: footfall_game_servers{job="footfall", instance="sound"}
        values: 1x30
      - series: footfall_verdicts_total{job="footfall", instance="sound"}
        values: 0+600x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallReportsStopped", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a place that is marked
    interval: 1m
    input_series:
      - series: footfall_marked_places_total{job="footfall", instance="faulty"}
        values: 0x14 1x15
      - series: footfall_marked_places_total{job="footfall", instance="sound"}
        values: 2x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallPlaceMarked", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]

  - name: a record that cannot be written
    interval: 1m
    input_series:
      - series: footfall_record_failing{job="footfall", instance="faulty"}
        values: 0x14 1x15
      - series: footfall_record_failing{job="footfall", instance="sound"}
        values: 0x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="FootfallRecordFailing", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="faulty"}', value: 1 }]
