local M = {
  name = "schema-lsp",
  data_filetypes = { "json", "jsonc", "jsonl", "yaml" },
  code_filetypes = { "python", "typescript", "typescriptreact", "javascript", "javascriptreact" },
}

---@param buffer integer
---@return boolean
function M.is_code(buffer)
  return vim.api.nvim_buf_is_valid(buffer) and vim.list_contains(M.code_filetypes, vim.bo[buffer].filetype)
end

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
