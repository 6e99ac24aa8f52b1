from unigraphy.cli import main

main()
