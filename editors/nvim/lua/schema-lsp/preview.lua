-- Keeps a preview in step with its source buffer.

local server = require("schema-lsp.server")
local View = require("schema-lsp.view")

local M = {}

---@type table<integer, schema-lsp.View> by source buffer
local views = {}

---@param schema string? the id of the only schema to show
local function request(client, source, schema, on_result)
  local params = { textDocument = vim.lsp.util.make_text_document_params(source), asLines = true, schema = schema }
  client:request("schema-lsp/preview", params, function(failure, result)
    if failure then
      return server.notify("no preview: " .. failure.message, vim.log.levels.WARN)
    end
    on_result(result)
  end, source)
end

local function ids_of(result)
  return vim.tbl_map(function(schema)
    return schema.id
  end, result and result.list or {})
end

--- If only one id has changed, that is the same schema under a new name.
---@return string?
local function renamed(id, before, now)
  if #before ~= #now then
    return nil
  end
  local new_id
  for index, old in ipairs(before) do
    if old ~= now[index] then
      if old ~= id then
        return nil
      end
      new_id = now[index]
    end
  end
  return new_id
end

local function refresh(source, view)
  local client, schema = server.client(source), view.schema
  if not client then
    return
  end
  view.requests = view.requests + 1
  local this = view.requests
  request(client, source, schema, function(result)
    if this ~= view.requests or views[source] ~= view or schema ~= view.schema then
      return
    end
    local ids = ids_of(result)
    local new_id = schema and renamed(schema, view.ids, ids)
    if new_id or vim.list_contains(ids, schema) then
      view.ids = ids
    end
    if new_id then
      view.schema = new_id
      return refresh(source, view)
    end
    view:show(result)
  end)
end

local function follow(source, view)
  local group = vim.api.nvim_create_augroup("schema-lsp.preview." .. source, {})
  -- The server publishes after every analysis, so this covers changes of config and settings too.
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = group,
    buffer = source,
    callback = function()
      refresh(source, view)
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
      view.anchors:clear()
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

---@param source integer
---@param options { below: boolean?, schema: string? } without a schema's id, it shows them all
function M.open(source, options)
  local client = server.require_client(source)
  if not client then
    return
  end
  request(client, source, options.schema, function(result)
    if not result then
      return server.notify("this buffer holds no schema")
    end
    if not views[source] then
      views[source] = View.new(source, client.offset_encoding)
      follow(source, views[source])
    end
    local view = views[source]
    view:choose(options.schema, ids_of(result))
    view:open_window(options.below and "below" or "right")
    view:show(result)
  end)
end

--- The current buffer, or its source if it is a preview.
---@return integer
function M.current_source()
  local current = vim.api.nvim_get_current_buf()
  for source, view in pairs(views) do
    if view.buffer == current then
      return source
    end
  end
  return current
end

return M
