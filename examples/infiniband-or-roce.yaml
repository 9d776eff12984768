# 1,024 GPUs: InfiniBand or RoCE?
weft: 1
name: hall-a
servers: {model: dgx-b200, count: 128}
fabrics:
  ndr: {technology: infiniband, switch: qm9700, speed: 400G}
  ethernet: {technology: roce, switch: sn5600, speed: 400G}
workloads:
  gradients: {collective: all-reduce, size: 64 MiB}
  shuffle: {traffic: permutation, size: 20 MB}
