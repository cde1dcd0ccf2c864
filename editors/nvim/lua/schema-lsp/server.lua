local M = { name = "schema-lsp" }

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = M.name, bufnr = buffer })[1]
end

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify(M.name .. ": " .. message, level)
end

--- Like `client`, for commands: says what to do if there is none.
---@param buffer integer
---@return vim.lsp.Client?
function M.require_client(buffer)
  local client = M.client(buffer)
  if not client then
    M.notify("not attached to this buffer, see :checkhealth schema-lsp", vim.log.levels.WARN)
  end
  return client
end

return M
