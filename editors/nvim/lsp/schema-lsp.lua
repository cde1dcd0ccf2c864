---@type vim.lsp.Config
return {
  cmd = { "schema-lsp", "--stdio" },
  filetypes = { "json", "jsonc", "jsonl", "yaml" },
  root_markers = { "schema-lsp.toml", ".git" },
  commands = {
    -- The server's own preview is a static file, meant for editors that have no better one.
    ["schema-lsp.openPreview"] = function(command)
      require("schema-lsp.preview").open(vim.uri_to_bufnr(command.arguments[1]))
    end,
  },
}
