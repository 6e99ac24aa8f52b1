# A unigraphy job. Start it with: unigraphy run job.yaml
# Paths start at this file's folder.
version: 1

profile: nahuatl # or `none` for any language, or the folder of your own profile
to: unigraphy # the spelling of the corpus's `normalized` column
# words: words.txt # words to leave alone, and exceptions

# Where sources repeat each other, the earlier one wins.
sources:
  - path: texts # a file, a folder, a glob such as texts/**/*.csv, or a URI
    # name: stories
    # licence: CC BY 4.0
    # credit: Who wrote and gathered the texts.
    # variety: nhi
    # keys: verses # sources with the same name here share the keys of their `key` columns
    # spelling: sep # ack, colonial, ilv, inali, practical or sep; otherwise it is inferred
    # encoding: cp1252 # if it is not detected
    # columns: {text: nahuatl, translation: español} # for tables
    # tier: tx@* # for ELAN files
    # sentences: true # split long paragraphs
    # normalizer: my-spelling # from `unigraphy normalizer learn`; `tagger` and `lid` name taggers

duplicates:
  remove: near # or exact, or none
  threshold: 0.8 # the share of five-letter runs that a near copy has in common with its original

# Every list is an axis of the grid: `dim: [100, 300]` beside `seed: [1, 2, 3]` is six models.
models:
  - model: fasttext # [word2vec, fasttext, glove, lsa]
    dim: 300 # [100, 300]
    # seed: [1, 2, 3] # the report takes a model's seeds together
    # arch: [skipgram, cbow]
    # recipe: plain # the textbook model; the default, `best`, scores higher
    # stop_words: [iwan, in, tlen, ipan]

# Files of rankings, rated pairs or parallel texts. Their texts are kept out of training.
benchmarks: []

# With translations or keys, a share of the corpus's own rows can be the benchmark.
# hold_out: 0.05

# Others' models, to score beside these: files, folders or Hub ids.
# pretrained: [sentence-transformers/LaBSE]

output: output

# For `unigraphy schedule`.
# schedule: {cron: 0 3 * * mon, timezone: America/Mexico_City}

# LLMs to rank the benchmarks beside the models. Their keys come from the environment.
# llms: [ollama/llama3]
