"""Runs every query of the dashboard through Prometheus, and checks that deploy/ agrees with itself.

Usage: monitoring.py FOOTFALL GRPC HTTP WORK, where WORK holds compose.json.
"""

import itertools
import json
import math
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DEPLOY = Path("deploy")
CONFIG = (DEPLOY / "prometheus/prometheus.yml").read_text()
DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/footfall.json").read_text())
PANELS = [panel for panel in DASHBOARD["panels"] if panel["type"] != "row"]
TARGET = "footfall:7421"
# What Grafana would put in for each variable.
VARIABLES = {"$instance": ".*", "$__rate_interval": "1m", "$__range": "1h"}
LOAD = "--scenario players --cheats 0.2 --movers 200 --walkers 50 --seconds 10 --budget-ms 90000"


class Prometheus:
    """A Prometheus on loopback with the shipped files, scraping `http` every second."""

    def __init__(self, http: str, work: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"
        shutil.copy(DEPLOY / "prometheus/alerts.yml", work)
        config = work / "prometheus.yml"
        config.write_text(CONFIG.replace(TARGET, http).replace("15s", "1s"))
        self.process = subprocess.Popen(
            [
                "prometheus",
                f"--config.file={config}",
                f"--storage.tsdb.path={work / 'tsdb'}",
                f"--web.listen-address={self.address}",
                "--log.level=error",
            ]
        )

    def get(self, path: str, **parameters: str) -> Any:
        query = urllib.parse.urlencode(parameters)
        with urllib.request.urlopen(
            f"http://{self.address}/api/v1/{path}?{query}"
        ) as r:
            return json.load(r)["data"]

    def has_data(self, query: str) -> bool:
        series = self.get("query", query=query)["result"]
        return any(math.isfinite(float(one["value"][1])) for one in series)

    def wait_for(self, query: str) -> None:
        for _ in range(600):
            try:
                if self.has_data(query):
                    return
            except OSError:
                pass  # It is still starting.
            time.sleep(0.1)
        sys.exit(f"Prometheus never had {query}")


def faults_of_panels(prometheus: Prometheus) -> Iterator[str]:
    queries = [(p["title"], target["expr"]) for p in PANELS for target in p["targets"]]
    for title, query in queries:
        for name, value in VARIABLES.items():
            query = query.replace(name, value)
        try:
            if not prometheus.has_data(query):
                yield f"panel {title!r} has no data: {query}"
        except urllib.error.HTTPError as error:
            yield f"panel {title!r}: {error.read().decode()}"
    print(f"ran {len(queries)} queries of {len(PANELS)} panels")


def faults_of_rules(prometheus: Prometheus) -> Iterator[str]:
    tests = (DEPLOY / "prometheus/alerts.test.yml").read_text()
    fired = set(re.findall(r"alertname=\"(\w+)\", alertstate=\"firing\"", tests))
    rules = [rule for g in prometheus.get("rules")["groups"] for rule in g["rules"]]
    for rule in rules:
        name = rule["name"]
        if rule["health"] != "ok":
            yield f"{name} cannot be evaluated: {rule.get('lastError')}"
        if not rule["annotations"].get("action"):
            yield f"{name} does not say what to do"
        if name not in fired:
            yield f"no test makes {name} fire"
        for series in re.findall(r"(?:footfall|process)_\w+(?:{.*?})?", rule["query"]):
            if not prometheus.has_data(series):
                yield f"{name} reads {series}, which the server does not give"
    print(f"checked {len(rules)} alerts")


def faults_of_layout() -> Iterator[str]:
    boxes = [(panel["title"], panel["gridPos"]) for panel in DASHBOARD["panels"]]
    for (one, a), (other, b) in itertools.combinations(boxes, 2):
        spans = [("x", "w"), ("y", "h")]
        if all(a[at] < b[at] + b[n] and b[at] < a[at] + a[n] for at, n in spans):
            yield f"panels {one!r} and {other!r} overlap"
    if len({panel["id"] for panel in DASHBOARD["panels"]}) != len(boxes):
        yield "two panels have one id"
    for panel in PANELS:
        if not panel["targets"] or not panel["description"]:
            yield f"panel {panel['title']!r} lacks a query or a description"
        if panel["datasource"]["uid"] != "${datasource}":
            yield f"panel {panel['title']!r} ignores the choice of data source"


def faults_of_compose(services: dict[str, Any]) -> Iterator[str]:
    for name, service in services.items():
        for volume in service.get("volumes", []):
            if volume["type"] == "bind" and not Path(volume["source"]).exists():
                yield f"{name} mounts {volume['source']}, which does not exist"
    provisioning = "".join(p.read_text() for p in DEPLOY.glob("grafana/*/*/*.yml"))
    for address, text in [(TARGET, CONFIG), ("prometheus:9090", provisioning)]:
        host, port = address.split(":")
        ports = [entry["target"] for entry in services[host]["ports"]]
        if address not in text or int(port) not in ports:
            yield f"{address} is not both served and used"
    mounted = [volume["target"] for volume in services["grafana"]["volumes"]]
    if not any(f"path: {target}\n" in provisioning for target in mounted):
        yield "Grafana looks for dashboards where none are mounted"


def main(footfall: str, grpc: str, http: str, work: Path) -> None:
    prometheus = Prometheus(http, work)
    load = [footfall, "load", "--server", grpc, "--cases", str(work / "cases.jsonl")]
    try:
        prometheus.wait_for('up{job="footfall"} == 1')
        subprocess.run([*load, *LOAD.split(), "--timeout", "90"], check=True)
        faults = [*faults_of_panels(prometheus), *faults_of_rules(prometheus)]
    finally:
        prometheus.process.terminate()
        prometheus.process.wait()
    services = json.loads((work / "compose.json").read_text())["services"]
    faults += [*faults_of_layout(), *faults_of_compose(services)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], Path(sys.argv[4]))
