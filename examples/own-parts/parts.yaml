# A catalogue file: new entries, and changes to built-in ones.
weft: 1
switches:
  our-leaf:
    description: An example 25.6T switch
    protocol: ethernet
    cages: {count: 32, form: OSFP, lanes: 8}
    modes: [1x800G, 2x400G]
    buffer: 80 MB
    latency: 600 ns
    estimated: [latency]
  sn5600: {latency: 650 ns}
servers:
  our-server: {like: dgx-h100, description: Eight GPUs on four NICs, nics: 4}
