# Few vendors publish a latency. The estimates here come from the end-to-end figures in "Insights
# into DeepSeek-V3" (ISCA 2025, table 5): each further switch and cable costs 0.45 us on InfiniBand
# and 1.0 us on Ethernet, of which weft takes 0.25 us to be the link.
weft: 1
switches:
  qm8700:
    description: NVIDIA Quantum QM8700, HDR InfiniBand
    protocol: infiniband
    cages: {count: 40, form: QSFP56, lanes: 4}
    modes: [1x200G, 2x100G]
    latency: 130 ns
    estimated: [modes, latency]  # The source shows 1x200G only.
    source: github.com/netbox-community/devicetype-library, device-types/Mellanox/QM8790.yaml
  qm9700:
    description: NVIDIA Quantum-2 QM9700, NDR InfiniBand
    protocol: infiniband
    cages: {count: 32, form: OSFP, lanes: 8}
    modes: [2x400G, 4x200G]
    latency: 200 ns
    estimated: [latency]
    source: docs.nvidia.com/networking/display/QM97X0PUB/Interfaces
  q3400-ra:
    description: NVIDIA Quantum-X800 Q3400-RA, XDR InfiniBand
    protocol: infiniband
    cages: {count: 72, form: OSFP, lanes: 8}
    modes: [2x800G, 2x400G]
    manager_ports: 1
    latency: 200 ns
    estimated: [modes, latency]  # The sources show 2x800G only.
    source:
      - github.com/netbox-community/devicetype-library, device-types/Nvidia/Q3400-RA.yaml
      - docs.nvidia.com/networking/display/800g200gpam4list
  sn4700:
    description: NVIDIA Spectrum-3 SN4700, 12.8T Ethernet
    protocol: ethernet
    cages: {count: 32, form: QSFP-DD, lanes: 8}
    modes: [1x400G, 2x200G, 4x100G]
    buffer: 64 MB
    latency: 750 ns
    estimated: [buffer, latency]
    source:
      - github.com/sonic-net/sonic-buildimage@086b03bd, device/mellanox
      - github.com/CumulusNetworks/docs, cumulus-linux-515 Switch-Port-Attributes.md
  sn5400:
    description: NVIDIA Spectrum-4 SN5400, 25.6T Ethernet
    protocol: ethernet
    cages: {count: 64, form: QSFP-DD, lanes: 8}
    modes: [1x400G, 2x200G, 4x100G]
    buffer: 160 MB
    latency: 750 ns
    estimated: [buffer, latency]
    source: docs.nvidia.com/networking/display/sn5000/data+interfaces
  sn5600:
    description: NVIDIA Spectrum-4 SN5600, 51.2T Ethernet
    protocol: ethernet
    cages: {count: 64, form: OSFP, lanes: 8}
    modes: [1x800G, 2x400G, 4x200G, 4x100G]  # 8x100G would disable every other cage.
    buffer: 158229504 B  # SONiC's pool.
    latency: 750 ns
    estimated: [latency]
    source:
      - docs.nvidia.com/networking/display/sn5000/data+interfaces
      - github.com/sonic-net/sonic-buildimage@086b03bd, device/mellanox
  sn5610:
    like: sn5600
    description: NVIDIA Spectrum-4 SN5610, 51.2T Ethernet
    estimated: [buffer]
    source: github.com/netbox-community/devicetype-library, device-types/Nvidia/SN5610.yaml
  sn6600-ld:
    description: NVIDIA Spectrum-6 SN6600-LD, 102.4T Ethernet, liquid-cooled
    protocol: ethernet
    cages: {count: 64, form: OSFP, lanes: 8}
    modes: [2x800G, 4x400G, 8x200G]  # SONiC lists no 1x1.6T.
    buffer: 226492416 B  # SONiC's pool.
    latency: 750 ns
    estimated: [latency]
    source: github.com/sonic-net/sonic-buildimage@086b03bd, device/mellanox
  n9500-64oc:
    description: NADDOD N9500-64OC, 51.2T Ethernet (Tomahawk 5)
    protocol: ethernet
    cages: {count: 64, form: OSFP, lanes: 8}
    modes: [1x800G, 2x400G, 4x200G]
    buffer: 165 MB
    latency: 750 ns
    estimated: [modes, buffer, latency]  # The source shows 2x400G only.
    source: "NADDOD, \"Building Lossless Network: NADDOD's Solutions for AI Inference Workloads\""
  ds5000:
    description: Celestica DS5000, 51.2T Ethernet
    protocol: ethernet
    cages: {count: 64, form: OSFP, lanes: 8}
    modes: [1x800G, 2x400G, 4x200G]
    buffer: 165 MB  # As other Tomahawk 5 switches.
    latency: 750 ns
    estimated: [buffer, latency]
    source: github.com/opencomputeproject/OCP-OCDAI-training-fabric@de057e89
  sn2201:
    description: NVIDIA Spectrum SN2201, for management; its four QSFP28 uplinks are not listed
    protocol: ethernet
    cages: {count: 48, form: RJ45, lanes: 1}
    modes: [1x1G]
    buffer: 16 MB
    estimated: [buffer]
    source: github.com/sonic-net/sonic-buildimage@086b03bd, device/mellanox
