# The dictionary of Shibahara et al.; docs/lexicon.md describes the settings.

languages: [ENG]
suppressed: false
hierarchy_without: [HGNC, OMIM, NCI, SNOMEDCT_US, PDQ, CHV, LNC]

labels:
  protein:
    roots: [C0033684]
    without_labels: [DNA, RNA]
    types: [T116, T087]
  DNA:
    roots: [C0012854, C0162326, {root: C0008633, without: [C0019652]}]
    types: [T028, T114, T086, T026]
  RNA:
    roots: [C0035668]
    types: [T114, T086]
  cell_type:
    # Cell lines have this type too, and would otherwise all be dropped as ambiguous.
    without_labels: [cell_line]
    types: [T025]
  cell_line:
    roots: [C0007600]
