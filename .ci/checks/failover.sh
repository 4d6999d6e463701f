#!/usr/bin/env bash
exec tests/failover.sh
