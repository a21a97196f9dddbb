# What the labeller used. To change it, edit a copy and pass that as the field file.
head_words:
  "DNA": >
    gene promoter cDNA-clone
  "cell_type": >
    cell lymphocyte
  "cell_line": >
    line
generic_modifiers: >
  novel several -like
modified_names: >
  protein
class_words: null
never_modifiers: >
  cell
relabel:
  "cell_type":
    "cell_line": >
      transfected -treated
never_inner: >
  cell_type
units: >
  kDa bp
