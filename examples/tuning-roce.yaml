# One mechanism at a time, on the same hardware: what narrows RoCE's gap on a permutation?
weft: 1
servers: {model: dgx-h100, count: 32}
fabrics:
  defaults: &roce {technology: roce, switch: sn5600}
  pfc-only: {<<: *roce, congestion_control: none}
  queue-pairs: {<<: *roce, congestion_control: none, queue_pairs: 16}
  adaptive: {<<: *roce, routing: adaptive}
workloads:
  shuffle: {traffic: permutation, size: 20 MB}
