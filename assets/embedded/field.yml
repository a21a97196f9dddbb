# The field file of the embedded pipeline, for molecular biology.
# The lists are model-written, and were corrected against errors on GENIA's development split.

head_words:
  protein: >
    protein polypeptide glycoprotein phosphoprotein oncoprotein lipoprotein receptor factor kinase enzyme
    phosphatase antibody mAb MoAb antigen autoantigen subunit complex dimer homodimer heterodimer tetramer
    heteromer isoform isozyme isoenzyme domain molecule cytokine chemokine lymphokine interleukin interferon
    ligand chain family member activator transactivator coactivator corepressor repressor cofactor product
    integrin immunoglobulin channel transporter terminus finger zipper homeodomain precursor marker tail
    superfamily toxin homolog homologue subfamily Ab Ag antiport antiporter exchanger chimera trimer
    multimer oligomer heterocomplex holoenzyme adaptor superantigen epitope mitogen lectin coreceptor
    acid-sequence finger-motif finger-region zipper-motif zipper-region ankyrin-repeat ankyrin-motif
    terminal-region terminal-half terminal-portion terminal-part terminal-sequence terminal-fragment
    terminal-end hydrophobic-region phosphorylation-site signal-sequence localization-signal
    localization-sequence activation-region transactivation-region basic-region cytoplasmic-region
    transmembrane-region homology-region PEST-sequence catalytic-site active-site receptor-site
  DNA: >
    gene oncogene protooncogene proto-oncogene transgene pseudogene promoter promotor enhancer silencer
    element site sequence motif region locus allele exon intron box cDNA DNA construct plasmid vector
    reporter LTR repeat chromosome genome probe fragment segment library cassette minigene isogene
    microsatellite cDNA-clone DNA-clone genomic-clone gene-family gene-cluster untranslated-region
  RNA: mRNA RNA transcript message miRNA siRNA shRNA microRNA rRNA tRNA
  cell_type: >
    cell lymphocyte monocyte macrophage neutrophil thymocyte leukocyte leucocyte fibroblast progenitor blast
    granulocyte eosinophil basophil platelet erythrocyte keratinocyte hepatocyte splenocyte phagocyte
    lymphoblast erythroblast megakaryocyte astrocyte neuron lineage subset subpopulation
    cell-population lymphocyte-population cell-precursor lymphoid-precursor erythroid-precursor
    myeloid-precursor hematopoietic-precursor cell-progenitor
  cell_line: line clone hybridoma transfectant subclone subline cell-culture lymphocyte-culture primary-culture cell-hybrid

never_modifiers: cell lymphocyte monocyte macrophage neutrophil leukocyte granulocyte platelet DNA RNA protein gene
modified_names: [protein, DNA, RNA, cell_type, cell_line]
never_inner: [cell_line, cell_type, DNA]

relabel:
  cell_type:
    cell_line: transfected transformed immortalized cultured resistant cotransfected leukemia lymphoma Th1 Th2 -stimulated -treated -activated -induced -expressing -differentiated -secreting

generic_modifiers: >
  additional adjacent aforementioned alternative amplified analogous apparent appropriate available bona
  called candidate certain characterized classic classical cloned common comparable conserved containing
  corresponding critical crucial decreased defined derived described designated detectable different
  distinct diverse effective efficient eight elevated encoding enhanced entire essential every examined
  excess expressing few fide five following four functional further given high higher low identical identified
  important increased increasing independent individual induced initial intact interesting involving
  isolated key known large latter main major many multiple named new nine novel numerous one only other own
  particular possible potent potential powerful predicted predominant present previous principal prominent
  putative reduced related relevant remaining representing respective resultant resulting same second
  separate seven several significant similar single six -called specific strong such ten termed third
  three total two typical unidentified unique unknown unrelated untreated useful various weak
  -characterized well-known whole adding studying bypassing inhibiting blocking inducing directing determining
  migrating occurring located reported encoded translated selected overlapping neighboring extensive considerable
  optimal select co-expressing lacking carrying bearing affecting suggesting implicating isolating mediating protecting augmenting
  obtaining assaying influencing fusing transfecting forming producing regulating order extent little role plus
  as above similarly widely commonly properly abundant rare unusual authentic genuine unrecognized undefined
  recovered diminished impaired maximal shared direct associated

units: base bp kb kD kDa kilobase kilodalton
class_words: []
