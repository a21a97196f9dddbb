# The recipe of the open lexicon. The word lists are model-written.

# A MeSH descriptor takes the label of the first entry here that is a prefix of one of its tree numbers.
mesh_trees:
  - [cell_line, [A11.251.210, A11.251.860]]
  - [RNA, [D13.444.735]]
  - [DNA, [A11.284.187, D13.444.308, G05.360.340, G05.360.080, G05.360.600, G02.111.570.080]]
  - [null, [A11.284]]
  - [cell_type, [A11]]
  - [protein, [D12.776, D08.811, D12.644.276, D12.644.360, D12.644.548,
               D23.050.301.264, D23.050.301.350, D23.050.301.500]]

# Terms that name a whole class, and names that nearly always mean something else in text.
exclude: [
  allele, antibody, antigen, base pairing, base sequence, cDNA, cell, cell line, chromatin, clone, codon, DNA,
  enzyme, gene, genome, genotype, kinase, line, locus, mAb, mRNA, peptide, plasmid, protein, receptor,
  RNA, sequence, transgene, class I, class II, cells in vitro, protein 1,
  Ala, Arg, Asn, Asp, Cys, Gln, Glu, Gly, His, Ile, Leu, Lys, Phe, Pro, Ser, Thr, Trp, Tyr, Val,
  Barr, Ca2, ChIP, CpG, mol, pre-B, TATA, Th1, Th2, Th17,
  Mac, cap, net, hairy, kDa, science, Ch-en, exp, Inc, Delta, NF, APMA, EC50, antiserum, flux,
  FK506, FK-506, pro-B, MAP, kappaB, ring, mer, Med, NIH, PAF, proline-rich, cysteine-rich, Kruppel-like,
  1beta, ATG, IL, AP, LTB4, Th0, MHC, polymerase chain, family members
]

# Terms that the sources have only in longer forms.
include:
  DNA: [promoter, enhancer, silencer, long terminal repeat]
  protein: [heterodimer, homodimer, Tax, zinc finger, leucine zipper, helix-loop-helix, Ig, E1A, Ets,
            Fc gamma RI, Fc gamma RII, Fc gamma RIII, Fc epsilon RI, Fc epsilon RII, MHC class I, MHC class II,
            p59fyn, pp90rsk, E1B, SEA]
  cell_line: [CEM, HEL, H9, COS, 3T3]
