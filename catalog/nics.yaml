# PCIe rates are a x16 slot's after line coding. The latency is what remains, at each end, of the
# same-leaf figures in "Insights into DeepSeek-V3" (ISCA 2025, table 5) once the switch and two
# links are taken away: 1.1 us for InfiniBand and 1.2 us for RoCE.
# The sources confirm each card's fastest mode and ConnectX-8's 2x400G. Other splits are assumed from
# its lanes, and may need another variant of the card.
weft: 1
nics:
  connectx-6:
    description: NVIDIA ConnectX-6, 200G
    infiniband: [1x200G, 1x100G]
    ethernet: [1x200G, 1x100G]
    pcie: 31.5 GB/s  # Gen4
    latency: 1.15 us
    estimated: [latency]
    source: NVIDIA's ConnectX-6 specifications, second-hand
  connectx-7:
    description: NVIDIA ConnectX-7, 400G
    infiniband: [1x400G, 2x200G, 1x100G]
    ethernet: [1x400G, 2x200G, 2x100G]
    pcie: 63 GB/s  # Gen5
    latency: 1.15 us
    estimated: [latency]
    source: docs.nvidia.com/networking/display/cableovpub/connectors+and+cages
  connectx-8:
    description: NVIDIA ConnectX-8 SuperNIC, 800G
    infiniband: [1x800G, 2x400G, 4x200G]
    ethernet: [2x400G, 4x200G, 8x100G]  # It has no single 800GbE port.
    pcie: 121 GB/s  # Gen6
    latency: 1.15 us
    estimated: [latency]
    source:
      - docs.nvidia.com/networking/display/connectx8supernic/supported-interfaces
      - arXiv:2605.21187, for four planes
  connectx-9:
    description: NVIDIA ConnectX-9 SuperNIC, 800G
    infiniband: [1x800G, 2x400G, 4x200G]
    ethernet: [1x800G, 2x400G, 4x200G]
    pcie: 121 GB/s  # Gen6
    latency: 1.15 us
    estimated: [pcie, latency]
    source: docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-rubinx86
  bluefield-3:
    description: NVIDIA BlueField-3, 400G
    infiniband: [1x400G, 2x200G]
    ethernet: [1x400G, 2x200G, 2x100G]
    pcie: 63 GB/s  # Gen5
    latency: 1.15 us
    estimated: [pcie, latency]
    source: docs.nvidia.com/networking/display/400g100gpam4ovpub/linkx-100g-pam4-product-line-overview
