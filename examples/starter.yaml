# A weft cluster file. `weft plan FILE` designs each fabric and races the workloads on them.
# `weft catalog` lists the parts, and `weft schema` every key.
weft: 1  # The format's version.
name: my-cluster

# Give one of count, gpus or (for rack-scale systems) racks. Unlike servers go in a list of groups.
servers: {model: dgx-b200, count: 64}

# Candidates for the compute network.
fabrics:
  ndr:
    technology: infiniband
    switch: qm9700
    speed: 400G
    # routing: static           # Adaptive by default.
    # managers: 2               # Reserves leaf ports for fabric managers.
  ethernet:
    technology: roce
    switch: sn5600
    speed: 400G
    # topology: fat-tree        # Or rail-only. Rail-optimized by default.
    # oversubscription: "2:1"
    # queue_pairs: 4            # Spreads each flow over more ECMP paths.

# Each is simulated on every fabric, packet by packet.
workloads:
  gradients: {collective: all-reduce, size: 64 MiB}
  shuffle: {traffic: permutation, size: 20 MB}
  # experts: {collective: all-to-all, size: 16 MiB, gpus: 64}

# catalog: [our-parts.yaml]     # Your own servers, switches and NICs.
