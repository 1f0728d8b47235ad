# Finds a node for one more room, and counts that room. It is a request, so the kustomization leaves it out:
#   kubectl create -f allocation.yaml -o jsonpath='{.status.address}:{.status.ports[0].port}'
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  priorities:
    - {type: Counter, key: rooms, order: Ascending} # the fewest free places first
  selectors:
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: kerf}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: kerf}
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
