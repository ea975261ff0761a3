version: 1
topics:
  - Music
  - name: Pets
    categories: [Animals]
    articles: [Leash]
    keywords: [chew toy]
    exclude:
      categories: [Fish]
      keywords: [hot dog]
block:
  phrases: [cat video]
