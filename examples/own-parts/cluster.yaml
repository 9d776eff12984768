weft: 1
catalog: [parts.yaml]
servers: {model: our-server, count: 32}
fabrics:
  ours: {technology: roce, switch: {leaf: our-leaf, spine: sn5600}, uplink_speed: 800G}
workloads:
  gradients: {collective: reduce-scatter, size: 64 MiB}
