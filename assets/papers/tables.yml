# The rows of the two papers' tables: the pipeline that produces each, and the published figures.

- title: Shibahara et al.
  columns: {P: p, R: r, F1: f, inner predictions: inner_predicted, inner recall: inner_r, outer recall: outer_r,
            head-word F1: head_word_f}
  rows:
    - {system: dictionary match, model: 1_dictionary, score: nested,
       published: [24.78, 25.08, 24.93, 1464, 23.66, 24.35]}
    - {system: chunker + end match, model: 1_end_match, score: nested,
       published: [59.07, 29.38, 39.24, 10, 26.00, 29.57]}
    - {system: gold spans + end match, model: 1_end_match, given: entities, score: nested,
       published: [87.92, 46.54, 60.87, 241, 43.49, 46.39]}
    - {system: classifier on chunker + end match labels, model: 1_classifier/model-last, score: nested,
       published: [24.27, 62.38, 34.95, 20449, 60.46, 65.74]}
    - {system: "the same, + chunker", model: 1_classifier_chunker/model-last, score: nested,
       published: [54.65, 43.29, 48.31, 383, 40.71, 46.63]}
    - {system: classifier on gold labels, model: 1_gold/model-last, score: nested,
       published: [76.64, 74.97, 75.79, 936, 72.99, 75.33]}

- title: Sawada et al.
  columns: {P: p, R: r, F1: f}
  rows:
    - {system: "all entities: recogniser", model: 2_tuned, without: coord_splitter, score: all,
       published: [75.6, 63.6, 69.1]}
    - {system: "all entities: recogniser + splitter", model: 2_tuned, score: all,
       published: [76.4, 65.2, 70.3]}
    - {system: "coordinated: recogniser + splitter", model: 2_tuned, score: coordinated,
       published: [32.5, 44.1, 37.4]}
    - {system: "coordinated: every gold contiguous span + splitter", model: 2_tuned, given: all,
       score: coordinated, published: [62.5, 67.8, 65.0]}
