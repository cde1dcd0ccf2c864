- id: schema-lsp
  name: schema-lsp
  description: Check JSON Schemas and Pydantic and Zod models against OpenAI's strict mode
  # pip builds the wheel. The rust language cannot install from a workspace's root.
  language: python
  entry: schema-lsp --check
  # A named file is checked whatever it holds, so the walk picks the schemas. It also catches a
  # schema that broke because a file it refers to has changed.
  pass_filenames: false
  files: '\.(json[cl]?|ya?ml|py|ipynb|[cm]?[jt]s|[jt]sx)$|(^|/)schema-lsp\.toml$'
