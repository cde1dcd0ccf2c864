-- Writes provider files.

local server = require("schema-lsp.server")

local M = {}

--- The server refuses while a file that is involved is unsaved, but it never sees the config's buffer.
local function has_unsaved_config(buffer)
  local file = vim.api.nvim_buf_get_name(buffer)
  return vim.iter(vim.fn.getbufinfo({ bufmodified = 1 })):any(function(other)
    return vim.fs.basename(other.name) == "schema-lsp.toml" and vim.fs.relpath(vim.fs.dirname(other.name), file) ~= nil
  end)
end

---@param buffer integer
function M.run(buffer)
  local client = server.require_client(buffer)
  if not client then
    return
  end
  if has_unsaved_config(buffer) then
    return server.notify("nothing was generated: write schema-lsp.toml first", vim.log.levels.WARN)
  end
  local command = { command = "schema-lsp.generate", arguments = { vim.uri_from_bufnr(buffer) } }
  client:request("workspace/executeCommand", command, function(failure)
    if failure then
      return server.notify("nothing was generated: " .. failure.message, vim.log.levels.WARN)
    end
    -- A provider file or the config may be open.
    vim.cmd("silent! checktime")
  end, buffer)
end

return M
