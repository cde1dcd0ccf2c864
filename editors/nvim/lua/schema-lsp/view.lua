-- The preview's buffer and window.

local Anchors = require("schema-lsp.anchors")

---@class schema-lsp.View
---@field buffer integer
---@field schema string? the id of the only schema to show
---@field ids string[] the source's ids when that one was last among them
---@field requests integer counts them, so that only the last is shown
---@field anchors schema-lsp.Anchors
---@field private source integer
---@field private encoding string
---@field private has_schema boolean
local View = {}
View.__index = View

local WINDOW_OPTIONS = {
  wrap = true,
  linebreak = true,
  breakindent = true,
  cursorline = true,
  number = false,
  relativenumber = false,
  spell = false,
  signcolumn = "no",
}

local function one_line(text)
  return (text:gsub("%c", " "))
end

--- A winbar evaluates `%{…}`, and text from a schema must stay text.
local function winbar_text(text)
  return (one_line(text):gsub("%%", "%%%%"))
end

---@param source integer
---@param encoding string
function View.new(source, encoding)
  local buffer = vim.api.nvim_create_buf(false, true)
  local view = setmetatable({ buffer = buffer, source = source, encoding = encoding, ids = {}, requests = 0 }, View)
  view.anchors = Anchors.new(source, encoding)
  vim.api.nvim_buf_set_name(buffer, ("schema-lsp://preview/%d"):format(source))
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].undolevels = -1
  vim.keymap.set("n", "<CR>", function()
    view:jump()
  end, { buffer = buffer, desc = "Jump to the source of this line" })
  vim.keymap.set("n", "q", function()
    view:close()
  end, { buffer = buffer, nowait = true, desc = "Close the preview" })
  return view
end

---@param schema string?
---@param ids string[]
function View:choose(schema, ids)
  -- One schema's content must not stand in for another's.
  self.has_schema = self.has_schema and schema == self.schema
  self.schema, self.ids = schema, ids
end

---@param side "right"|"below"
function View:open_window(side)
  if vim.fn.bufwinid(self.buffer) ~= -1 then
    return
  end
  local window = vim.api.nvim_open_win(self.buffer, false, { split = side })
  for name, value in pairs(WINDOW_OPTIONS) do
    vim.wo[window][0][name] = value
  end
  -- Last, so that a user's FileType autocommand can override the options.
  vim.bo[self.buffer].filetype = "schema-lsp-preview"
end

---@param result table? the answer to `schema-lsp/preview`
function View:show(result)
  result = result or { profile = "", errors = {}, lines = { { text = "This buffer holds no schema." } } }
  local is_broken = #result.errors > 0 and #result.lines == #result.errors
  local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(self.source), ":t")
  local winbar = winbar_text(name) .. "  %#Comment#" .. result.profile .. "%=<CR> source  q close "
  -- Text is broken for most of the time that someone types in it.
  if is_broken and self.has_schema then
    winbar = "%#DiagnosticError#Out of date: " .. winbar_text(result.errors[1].text) .. "%<"
  else
    self:set_lines(result.lines)
    self.has_schema = not is_broken
  end
  for _, window in ipairs(vim.fn.win_findbuf(self.buffer)) do
    vim.wo[window][0].winbar = winbar
  end
end

---@private
function View:set_lines(lines)
  self.anchors:set(lines)
  local texts = vim.tbl_map(function(line)
    return one_line(line.text)
  end, lines)
  vim.bo[self.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, texts)
  vim.bo[self.buffer].modifiable = false
end

function View:jump()
  local location = self.anchors:get(vim.fn.line("."))
  if not location then
    return
  end
  -- The jump must not take over the preview's own window.
  if vim.fn.win_gotoid(vim.fn.bufwinid(self.source)) == 0 then
    vim.api.nvim_open_win(self.source, true, { split = "left" })
  end
  vim.lsp.util.show_document(location, self.encoding, { focus = true })
end

function View:close()
  if vim.api.nvim_buf_is_valid(self.buffer) then
    vim.api.nvim_buf_delete(self.buffer, { force = true })
  end
end

return View
