# NVIDIA's GB200 SuperPOD layout: a leaf for each rail of each rack, and pods of eight racks in
# which each rail has its own spines.
weft: 1
servers: {model: gb200-nvl72, racks: 16}
fabrics:
  ndr:
    technology: infiniband
    switch: qm9700
    layout: {unit_servers: 18, pod_servers: 144, spines_per_rail: true}
