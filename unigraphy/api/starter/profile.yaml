name: my-language
languages: [] # ISO 639 codes, such as [eu]
credits: ""

apostrophe: joiner # or letter, if one can end a word

reading: read # rule files that take every spelling to one symbol for each sound

targets:
  unigraphy: {rules: write} # the default spelling
  fold: {rules: fold} # for models and search
