version: 1
topics:
  - Law
  - Space exploration
  - name: Kitchen
    categories: [Cooking]
    keywords: [air fryer, meal prep]
    exclude:
      keywords: [cooking the books]
block:
  phrases: [terms of service]
