-- Keeps a preview in step with its source buffer.

local server = require("schema-lsp.server")
local View = require("schema-lsp.view")

local M = {}

---@type table<integer, schema-lsp.View> by source buffer
local views = {}

local function request(client, source, on_result)
  local params = { textDocument = vim.lsp.util.make_text_document_params(source), asLines = true }
  client:request("schema-lsp/preview", params, function(failure, result)
    if failure then
      return server.notify("no preview: " .. failure.message, vim.log.levels.WARN)
    end
    on_result(result)
  end, source)
end

local function follow(source, view)
  local group = vim.api.nvim_create_augroup("schema-lsp.preview." .. source, {})
  local latest = 0
  -- The server publishes after every analysis, so this covers changes of config and settings too.
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = group,
    buffer = source,
    callback = function()
      local client = server.client(source)
      if not client then
        return
      end
      latest = latest + 1
      local this = latest
      request(client, source, function(result)
        if this == latest and views[source] == view then
          view:show(result)
        end
      end)
    end,
  })
  vim.api.nvim_create_autocmd("BufDelete", {
    group = group,
    buffer = source,
    callback = vim.schedule_wrap(function()
      view:close()
    end),
  })
  vim.api.nvim_create_autocmd("BufWipeout", {
    group = group,
    buffer = view.buffer,
    callback = function()
      views[source] = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

---@param source integer
---@param modifiers? table as in `:horizontal SchemaLspPreview`
function M.open(source, modifiers)
  local client = server.require_client(source)
  if not client then
    return
  end
  request(client, source, function(result)
    if not result then
      return server.notify("this buffer holds no schema")
    end
    if not views[source] then
      views[source] = View.new(source, client.offset_encoding)
      follow(source, views[source])
    end
    views[source]:open_window(modifiers and modifiers.horizontal and "below" or "right")
    views[source]:show(result)
  end)
end

return M
