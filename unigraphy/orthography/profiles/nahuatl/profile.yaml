name: nahuatl
languages: [nah]
varieties: [nahuatl, náhuatl, nawatl, nahua, mexicano, azd, azn, azz, naz, nch, nci, ncj, ncl, ncx, ngu, nhc, nhe, nhg,
  nhi, nhk, nhm, nhn, nhp, nhq, nht, nhv, nhw, nhx, nhy, nhz, nlv, npl, nsu, nuz, ppl]
credits: >-
  The paper and unigraphy targets follow Table 1 of Guzmán-Landa et al., "A symbolic Perl algorithm
  for the unification of Nahuatl word spellings". The list of Spanish words is computed from the
  parallel corpora of the elotl package, chiefly Axolotl (Gutierrez-Vasques, Sierra and Pompa).

apostrophe: letter # the saltillo
colon: joiner # a:tl
stop_words: [iwan, in, tlen, ipan]
contrasts: [tl] # tletl "fire" is not tetl "stone", though some varieties say t for every tl

duplicates:
  rules: same-sound
  long_rows: same-word
  particles: [auh] # not "in", which in the Huasteca is also the prefix for "you"

reading: [marks, read]

# Where signs.txt cannot tell two of these apart, the earlier is taken.
spellings:
  ack: [marks, read]
  inali: [marks, read]
  sep: [marks, read-jota, read]
  practical: [marks, read-jota, read] # c, qu, hu, s and j, as in many Bibles
  ilv: [marks, read-ilv, read]
  colonial: [read-colonial, marks, read, read-colonial-vowels]

targets:
  unigraphy: {rules: [unify, write-unigraphy]}
  inali: {rules: write-inali}
  sep: {rules: write-sep}
  ack: {rules: write-ack}
  ilv: {rules: write-ilv}
  fold: {rules: [unify, fold]}
  paper: {rules: paper, as_printed: true}
