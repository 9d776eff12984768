# Unlike servers in one hall: on one Ethernet fabric, or each group on a fabric of its own.
weft: 1
servers:
  - {name: train, model: gb300-nvl72, racks: 2}
  - {name: serve, model: dgx-h200, count: 16}
fabrics:
  hybrid:
    - {serves: [train], technology: infiniband, switch: q3400-ra, speed: 800G}
    - {serves: [serve], technology: roce, switch: sn5600, speed: 400G}
  ethernet: {technology: roce, switch: sn5600, speed: 400G, oversubscription: "2:1"}
chosen: hybrid
workloads:
  experts: {collective: all-to-all, size: 8 MiB, group: train}
  requests: {traffic: incast, size: 1 MB, senders: 16, group: serve}
