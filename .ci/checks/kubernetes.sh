#!/usr/bin/env bash
# Applies the manifests to a real API server, which holds them to the restricted pod security
# standard. There is no kubelet, so no pod runs.
set -euo pipefail

work=$(mktemp -d)
started=()
trap 'kill -KILL "${started[@]}" 2>/dev/null; wait 2>/dev/null; rm -rf "$work"' EXIT

read -r store peers api < <(python3 -c '
import socket
print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >"$work/tokens.csv"
openssl genrsa -out "$work/accounts.key" 2048

etcd --data-dir "$work/etcd" --unsafe-no-fsync --listen-peer-urls "http://127.0.0.1:$peers" \
  --listen-client-urls "http://127.0.0.1:$store" --advertise-client-urls "http://127.0.0.1:$store" \
  >"$work/etcd.log" 2>&1 &
started+=($!)
kube-apiserver --etcd-servers "http://127.0.0.1:$store" --cert-dir "$work" \
  --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$api" \
  --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
  --token-auth-file "$work/tokens.csv" --service-account-issuer footfall-ci \
  --service-account-key-file "$work/accounts.key" \
  --service-account-signing-key-file "$work/accounts.key" >"$work/api.log" 2>&1 &
started+=($!)

kube() {
  kubectl --kubeconfig /dev/null --cache-dir "$work/cache" --server "https://127.0.0.1:$api" \
    --certificate-authority "$work/apiserver.crt" --token "$token" --warnings-as-errors "$@"
}
until kube get --raw /readyz >/dev/null 2>&1; do
  ((SECONDS < 180)) || { tail "$work"/*.log >&2 && exit 1; }
  sleep 1
done

kube create namespace footfall
kube label namespace footfall pod-security.kubernetes.io/warn=restricted
kustomize build deploy | kube apply --namespace footfall --server-side --validate=strict -f -

NODES_DNS=footfall-nodes.footfall.svc.cluster.local haproxy -c -q -f deploy/haproxy.cfg
