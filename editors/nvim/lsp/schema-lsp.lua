local server = require("schema-lsp.server")

local NAVIGATION = { "textDocument/definition", "textDocument/references" }

--- Neovim waits for every client that offers a jump, and in code the jumps belong to the language's own server.
---@param client vim.lsp.Client
local function leave_navigation_in_code(client)
  local supports_method = client.supports_method
  function client.supports_method(self, method, buffer, ...)
    if vim.list_contains(NAVIGATION, method) and server.is_code(type(buffer) == "number" and buffer or 0) then
      return false
    end
    return supports_method(self, method, buffer, ...)
  end
end

---@type vim.lsp.Config
return {
  cmd = { "schema-lsp", "--stdio" },
  filetypes = vim.iter({ server.data_filetypes, server.code_filetypes }):flatten():totable(),
  root_markers = { "schema-lsp.toml", ".git" },
  -- As most servers do. Neovim warns when the clients of one buffer count columns differently.
  capabilities = { general = { positionEncodings = { "utf-16" } } },
  on_init = leave_navigation_in_code,
  commands = {
    -- The server's own preview is a static file, meant for editors that have no better one.
    ["schema-lsp.openPreview"] = function(command)
      require("schema-lsp.preview").open(vim.uri_to_bufnr(command.arguments[1]), { schema = command.arguments[2] })
    end,
    ["schema-lsp.generate"] = function(command)
      require("schema-lsp.generate").run(vim.uri_to_bufnr(command.arguments[1]))
    end,
  },
}
