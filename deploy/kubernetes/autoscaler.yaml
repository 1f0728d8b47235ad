# Keeps places for 40 more rooms: more than one node holds, so that those of a node that goes have somewhere to go.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: kerf
spec:
  fleetName: kerf
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 40
      minCapacity: 60
      maxCapacity: 3200
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
