# Each alert says in `action` what to do. alerts.test.yml makes each one fire.
groups:
  - name: footfall
    rules:
      - alert: FootfallDown
        expr: >-
          up{job="footfall"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: footfall at {{ $labels.instance }} does not answer
          action: >-
            Start it, or read its log for why it stopped. If it is running, check that Prometheus
            can reach its --http address.

      - alert: FootfallRestarting
        expr: >-
          changes(process_start_time_seconds{job="footfall"}[30m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: footfall at {{ $labels.instance }} keeps restarting
          action: >-
            Read the end of each run's log, and look for the system's out-of-memory killer. Every
            restart makes callers send their objects again.

      - alert: FootfallInternalErrors
        expr: >-
          sum by (instance) (increase(footfall_refusals_total{reason="internal"}[15m])) > 0
          or sum by (instance) (increase(footfall_panics_total[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: Commands or ticks have failed inside footfall at {{ $labels.instance }}
          action: >-
            This is a bug. Search the log for "panicked", and report what it shows.

      - alert: FootfallFallingBehind
        expr: >-
          histogram_quantile(0.99, sum by (instance, le) (rate(footfall_queue_wait_seconds_bucket[5m]))) > 0.033
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Batches wait for more than a tick at {{ $labels.instance }}
          action: >-
            If its CPU is full, give it more cores or move worlds to another server. If it is not,
            one connection is carrying too much, since each is served by one thread; have the
            caller open more.

      - alert: FootfallSlowLandblockLoads
        expr: >-
          histogram_quantile(0.5, sum by (instance, le) (rate(footfall_landblock_load_duration_seconds_bucket[15m]))) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Landblocks take over 100 ms to load at {{ $labels.instance }}
          action: >-
            Put the DAT files on a local disk, and leave enough free memory to cache them. Raising
            geometry_idle_seconds makes loads rarer.

      - alert: FootfallHolesInTheData
        expr: >-
          sum by (instance) (increase(footfall_refusals_total{reason="hole"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Commands at {{ $labels.instance }} have met missing or damaged records
          action: >-
            Run footfall check on its DAT folder to name them, and replace the files with the game
            server's own.

      - alert: FootfallLimitReached
        expr: >-
          sum by (instance) (increase(footfall_refusals_total{reason="limit"}[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Callers keep reaching a limit at {{ $labels.instance }}
          action: >-
            The refusal that the caller gets names the limit. Raise it under [limits], unless
            objects or worlds only ever grow, which means that a caller is not removing its own.

      - alert: FootfallManyRefusals
        expr: >-
          sum by (instance) (rate(footfall_refusals_total[5m]))
          / sum by (instance) (rate(footfall_commands_total[5m]) > 1) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of commands are refused at {{ $labels.instance }}
          action: >-
            Look at the refusals by reason. For unknown_object the caller has missed a restart,
            and must send its objects again. For invalid its log will name the field.

      - alert: FootfallManyRejects
        expr: >-
          sum by (instance) (rate(footfall_verdicts_total{verdict="reject"}[10m]))
          / (sum by (instance) (rate(footfall_verdicts_total[10m])) > 5) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 10% of players' reports are rejected at {{ $labels.instance }}
          action: >-
            See in the log whether a few players or many are rejected. A few are cheats. If many
            are, stop enforcing that check, and make sure that footfall has the game server's own
            DAT files and each player's limits.

      - alert: FootfallReportsNotJudged
        expr: >-
          sum by (instance) (rate(footfall_verdicts_total{verdict="unknown"}[10m]))
          / (sum by (instance) (rate(footfall_verdicts_total[10m])) > 5) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 10% of players' reports go unjudged at {{ $labels.instance }}
          action: >-
            Cheats are passing. If the check is data, the game server has not finished sending its
            objects or its players' limits; look in its log. Otherwise searches are running out of
            budget.

      - alert: FootfallTicksLate
        expr: >-
          rate(footfall_late_ticks_total[5m]) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The simulation runs slow at {{ $labels.instance }}
          action: >-
            Walkers and falling bodies are losing time. If many walkers are waiting for routes,
            lower limits.planning_moves; otherwise give the server more CPU, or move worlds to
            another.

      - alert: FootfallRefusingConnections
        expr: >-
          increase(footfall_refused_connections_total[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: New connections are being closed at {{ $labels.instance }}
          action: >-
            Raise limits.connections, and the system's limit on open files with it. If there are
            more connections than callers, the log names the first address that was turned away.

      - alert: FootfallGameServerGone
        expr: >-
          footfall_game_servers < quantile_over_time(0.9, footfall_game_servers[1h])
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A game server has disconnected from {{ $labels.instance }}
          action: >-
            Nothing of it is being judged. If it is running, type /footfall status in the game,
            which says why it cannot connect.

      - alert: FootfallReportsStopped
        expr: >-
          sum by (instance) (increase(footfall_verdicts_total[10m])) == 0
          and sum by (instance) (increase(footfall_verdicts_total[30m])) > 600
          and on (instance) footfall_game_servers > 0
        labels: { severity: warning }
        annotations:
          summary: A game server has stopped sending reports to {{ $labels.instance }}
          action: >-
            If players are online, they are not being judged. Type /footfall status in the game,
            and look for the mod's warnings in the game server's log.

      - alert: FootfallPlaceMarked
        expr: >-
          increase(footfall_marked_places_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: Several players fail at one place, on {{ $labels.instance }}
          action: >-
            Open Places in the console. Honest players are probably being rejected there, so
            exempt that landblock until the data or the door is mended.

      - alert: FootfallRecordFailing
        expr: >-
          footfall_record_failing == 1 or increase(footfall_record_lost_total[15m]) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The record is not being written at {{ $labels.instance }}
          action: >-
            Judging goes on. The console and the log say why; most often the disk is full or the
            folder cannot be written.
