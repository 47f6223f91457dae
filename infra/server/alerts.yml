# Example alert rules for Prometheus. They expect the scrape job to be named `ringback`.
groups:
  - name: ringback
    rules:
      - alert: RingbackDown
        expr: up{job="ringback"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Ringback does not answer, or refuses the key that Prometheus sends.
          description: >-
            Look at the log of the service. While it is stopped no call is made, and what comes due waits.

      - alert: RingbackStorageNotWritable
        expr: ringback_storage_writable == 0 or increase(ringback_storage_write_failures_total[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: Ringback cannot write to its data folder.
          description: >-
            Changes are refused with 503, and calls wait. Free some space, and it goes on by itself. If the
            log says that a sync failed, check the disk and restart the machine.

      - alert: RingbackDiskLow
        expr: ringback_disk_free_bytes < 1e9 or ringback_disk_free_bytes < ringback_database_bytes / 5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The disk of the data folder is nearly full.
          description: >-
            Add space. A lower retentionDays helps only later, as it applies to what finishes from then on.

      - alert: RingbackTicksMissing
        expr: increase(ringback_ticks_total[10m]) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The minute tick has not succeeded for a quarter of an hour.
          description: >-
            Jobs that were scheduled more than three minutes ahead are not being called. The log says why the
            ticks fail.

      - alert: RingbackLate
        expr: histogram_quantile(0.99, rate(ringback_lateness_seconds_bucket[10m])) > 30
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: More than one call in a hundred starts over 30 s late.
          description: >-
            If ringback_calls_waiting is above 0, see RingbackCallsWaiting. Otherwise the processor or the
            disk is too busy.

      - alert: RingbackCallsWaiting
        expr: ringback_longest_wait_seconds > 60
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Deliveries have waited over a minute for room for their calls.
          description: >-
            If receivers hang, turn on the outage policy, which holds their calls. If they are only slow,
            raise --memory and the limit on open files.

      - alert: RingbackDeadLetters
        expr: increase(ringback_dead_letters_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: Jobs have failed for good.
          description: >-
            Each has a line "dead letter" in the log. Replay them once their receiver works.

      - alert: RingbackReceiverDown
        expr: increase(ringback_receiver_down_checks_total[10m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A receiver is down, and its deliveries are being held.
          description: >-
            GET /deployment/outages says which it is.

      - alert: RingbackApiErrors
        expr: increase(ringback_api_requests_total{status="5xx"}[5m]) > 5
        labels:
          severity: warning
        annotations:
          summary: The API is answering with errors of its own.
          description: >-
            Each has a line in the log, with its requestId and its cause.

      - alert: RingbackLogLinesDropped
        expr: increase(ringback_log_lines_dropped_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: Log lines are being dropped.
          description: >-
            Whatever reads the log has stopped or is too slow. Calls are not affected.
