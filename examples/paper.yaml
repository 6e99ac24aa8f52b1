# The grid of Guzmán-Landa et al., "A symbolic Perl algorithm for the unification of Nahuatl word
# spellings", for those who have the π-YALLI files. Put the corpus's texts in pi-yalli/texts, and the
# two tasks beside them as tables of block, reference, candidate, rank and annotator.
version: 1
name: Unigraphy on π-YALLI
to: paper

sources:
  - name: pi-yalli
    path: pi-yalli/texts

duplicates:
  remove: exact

models:
  # Table 3: the corpus as written.
  - &grid
    model: [fasttext, word2vec, glove]
    arch: [cbow, skipgram]
    dim: [50, 100, 150, 200, 300]
    epochs: 20
    window: 5
    recipe: plain
    form: none
    with_duplicates: true

  # Table 4: the same in unified spelling.
  - &unified
    <<: *grid
    form: paper

  # Tables 5, 7 and 8, "enhanced": without duplicates, and without two stop words or four.
  - <<: *unified
    dim: 300
    with_duplicates: false
    stop_words: [[iwan, in], [iwan, in, tlen, ipan]]

  # Figure 3 and Table 7: LSA on the words of the sentence task alone. A sentence is the sum of its words,
  # or their weighted sum (WLSE). The paper does not give the weights. Ours are a / (a + p), where
  # a = 0.001 and p is the word's relative frequency.
  - &lsa
    model: lsa
    task: sentences
    dim: [10, 25, 50, 100, 136, 139, 165]
    pooling: [sum, weighted]
    recipe: plain
    form: [none, paper]

  # Figure 4: without the four stop words. Raw text has them in several spellings.
  - <<: *lsa
    form: paper
    stop_words: [iwan, in, tlen, ipan]
  - <<: *lsa
    form: none
    stop_words: [iwan, ihuan, iuan, yhuan, in, yn, tlen, ipan, ypan]

benchmarks:
  - {name: words, path: pi-yalli/words.tsv}
  - {name: sentences, path: pi-yalli/sentences.tsv}

# Tables 2 and 7 rank these beside the models. Each needs its provider's key; see docs/llms.md.
# llms:
#   - {model: gemini/gemini-2.5-flash, protocol: paper}
#   - {model: mistral/mistral-large-latest, protocol: paper}

output: paper
