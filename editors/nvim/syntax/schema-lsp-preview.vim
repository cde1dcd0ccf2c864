if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'schema-lsp-preview'

syntax region schemaLspJson start=/^  {/ end=/^$/ contains=schemaLspString,schemaLspKey,schemaLspConstant
syntax match schemaLspConstant /-\=\d[0-9.eE+-]*\|true\|false\|null/ contained
syntax match schemaLspString /"\%([^"\\]\|\\.\)*"/ contained
syntax match schemaLspKey /"\%([^"\\]\|\\.\)*"\ze:/ contained
syntax match schemaLspHeading /^\S.*/
syntax match schemaLspError /^Cannot convert:.*/
syntax match schemaLspPointer /^  \S.*\%(  \|, \)line \d\+$/ contains=schemaLspLine
syntax match schemaLspLine /line \d\+$/ contained
syntax sync fromstart

highlight default link schemaLspConstant Constant
highlight default link schemaLspString String
highlight default link schemaLspKey Identifier
highlight default link schemaLspHeading Title
highlight default link schemaLspError DiagnosticError
highlight default link schemaLspPointer Directory
highlight default link schemaLspLine Comment
