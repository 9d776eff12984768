# Scale-up bandwidth is for one direction; vendors print twice this. It comes from
# github.com/stas00/ml-engineering@744d01e1, network/README.md. Its efficiency is what NCCL 2.30
# counts of each link (20, 20.6 and 40.1 GB/s of 25, 25 and 50), and its latency is NCCL's figure
# for an NVLink hop of a ring (src/graph/tuning.cc).
weft: 1
servers:
  dgx-a100:
    description: NVIDIA DGX A100
    gpus: 8
    nic: connectx-6
    nics: 8
    cages: {count: 8, form: QSFP56, lanes: 4}
    scale_up: {bandwidth: 300 GB/s, efficiency: 0.8, latency: 0.6 us}
    source: github.com/netbox-community/devicetype-library, device-types/Nvidia/DGC-A100.yaml
  dgx-h100:
    description: NVIDIA DGX H100
    gpus: 8
    nic: connectx-7
    nics: 8
    cages: {count: 4, form: OSFP, lanes: 8}
    nic_slots: [8, 6, 5, 7, 2, 4, 3, 1]  # GPU 0 is on OSFP4P2.
    scale_up: {bandwidth: 450 GB/s, efficiency: 0.824, latency: 0.6 us}
    source: docs.nvidia.com/dgx-basepod/reference-architecture-infrastructure-foundation-enterprise-ai
  dgx-h200:
    like: dgx-h100
    description: NVIDIA DGX H200
  dgx-b200:
    like: dgx-h100
    description: NVIDIA DGX B200
    scale_up: {bandwidth: 900 GB/s, efficiency: 0.802}
    source: docs.nvidia.com/dgx/dgxb200-user-guide/introduction-to-dgxb200.html
  dgx-b300:
    description: NVIDIA DGX B300
    gpus: 8
    nic: connectx-8
    nics: 8
    cages: {count: 8, form: OSFP, lanes: 8}
    scale_up: {bandwidth: 900 GB/s, efficiency: 0.802, latency: 0.6 us}
    source: docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300-xdr
  gb200-nvl72:
    description: NVIDIA GB200 NVL72 compute tray
    gpus: 4
    trays_per_rack: 18
    nic: connectx-7
    nics: 4
    cages: {count: 4, form: OSFP, lanes: 4}
    scale_up: {bandwidth: 900 GB/s, efficiency: 0.802, latency: 0.6 us}
    source: docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-gb200
  gb300-nvl72:
    like: gb200-nvl72
    description: NVIDIA GB300 NVL72 compute tray
    nic: connectx-8
    cages: {lanes: 8}
    source: docs.nvidia.com/enterprise-reference-architectures/nvl72-ai-factory
  dgx-rubin-nvl8:
    description: NVIDIA DGX Rubin NVL8
    gpus: 8
    nic: connectx-9
    nics: 8
    cages: {count: 8, form: OSFP, lanes: 8}
    scale_up: {bandwidth: 1800 GB/s, efficiency: 0.802, latency: 0.6 us}  # Blackwell's efficiency.
    estimated: [scale_up]
    source: docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-rubinx86
  vera-rubin-nvl72:
    like: dgx-rubin-nvl8
    description: NVIDIA Vera Rubin NVL72 compute tray, with 800G of its possible 1.6T for each GPU
    gpus: 4
    trays_per_rack: 18
    nics: 4
    cages: {count: 4}
    estimated: [cages]
    source: "NADDOD, \"Building Lossless Network: NADDOD's Solutions for AI Inference Workloads\""
